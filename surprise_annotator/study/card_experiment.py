"""A card-game experiment as it is stored: its games, its conditions and its players."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from surprise_annotator.study.cards import Game, Level

MAX_PLAYERS = 2000


class GamePart(StrEnum):
    PRACTICE = "practice"
    MAIN = "main"
    EXTRA = "extra"  # played only by those who take the offer


class Offer(StrEnum):
    """The bonus for one more game."""

    HALF = "half"
    NONE = "none"


@dataclass(frozen=True)
class Preset:
    title: str
    summary: str
    offers: tuple[Offer, ...]
    bonus: int
    between_rules: bool = False


PRESETS = {
    1: Preset(
        "Experiment 1: high against low suspense",
        "Bust at 10, five draws. A practice game, then three games of high or of low suspense, one or two of them "
        "won. One more is offered for half the bonus.",
        (Offer.HALF,),
        60,
    ),
    2: Preset(
        "Experiment 2: two rules on the same cards",
        "Bust at 7 against no-bust at 3, three draws. Two practice games, then two games on which the rules disagree "
        "about suspense and a calm one, in every order.",
        (),
        30,
        between_rules=True,
    ),
    3: Preset(
        "Experiment 3: one more game?",
        "As Experiment 1, but half the players in each condition are offered the extra game for no bonus.",
        (Offer.HALF, Offer.NONE),
        60,
    ),
}


@dataclass(frozen=True)
class PlannedGame:
    game: Game
    part: GamePart
    rated: tuple[int, ...]  # the draws, from 1, at which suspense is asked for


@dataclass(frozen=True)
class Session:
    """The games and offers that one player gets."""

    task: str
    rounds: tuple[PlannedGame, ...]
    bonus: int  # for each main game that is won
    unit: str  # of the bonus
    offer: Offer | None

    def blind(self) -> "Session":
        """The session as a packet holds it, without the games' names, which would reveal the condition."""
        return replace(
            self,
            rounds=tuple(replace(game_round, game=replace(game_round.game, game="")) for game_round in self.rounds),
        )


@dataclass(frozen=True)
class Player:
    name: str
    condition: str  # a `Level` or a `Rule`
    session: Session
    simulated: bool = False
    withdrawn: bool = False  # at their own wish or the lead's: their answers stay out of results and exports


@dataclass(frozen=True)
class CardExperiment:
    preset: int
    seed: int
    conditions: tuple[str, ...]  # both levels, or both rules
    offers: tuple[Offer, ...]  # crossed with the conditions; none for no offer
    practice: tuple[Game, ...]
    high: tuple[Game, ...]
    low: tuple[Game, ...]
    bonus: int
    unit: str = "points"
    wanted: int = 24  # players
    players: tuple[Player, ...] = ()  # dealt at hand-out; from then on only `wanted` can change

    @cached_property
    def player_by_task(self) -> dict[str, Player]:
        return {player.session.task: player for player in self.players}

    @property
    def games(self) -> tuple[Game, ...]:
        return self.practice + self.high + self.low

    def level(self, game: Game) -> Level | None:
        return Level.HIGH if game in self.high else Level.LOW if game in self.low else None
