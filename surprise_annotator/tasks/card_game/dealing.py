"""Which condition and which games each player gets."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count, islice, product
from random import Random

from surprise_annotator.study.card_experiment import CardExperiment, GamePart, PlannedGame, Player, Session
from surprise_annotator.study.cards import Game, Level, Rule
from surprise_annotator.study.model import Study, new_id
from surprise_annotator.study.roster import roster_of

GAMES_PLAYED = 3


def deal_players(study: Study) -> Study:
    """Give the card game the players that it still lacks. They are known by number alone."""
    if study.card_game is None:
        return study
    names = filter(roster_of(study).is_free, (f"player-{number:03}" for number in count(1)))
    newcomers = [(name, new_id()) for name in islice(names, study.card_game.wanted - len(study.players))]
    return replace(study, card_game=deal(study.card_game, newcomers))


def deal(experiment: CardExperiment, newcomers: Iterable[tuple[str, str]]) -> CardExperiment:
    """Add players, each a name and a task id.

    They fill the conditions in shuffled blocks, so that however many take part, in the order of their numbers, no
    condition is more than one player ahead. Within a condition, games and their order go round in turn.
    """
    players = list(experiment.players)
    cells = list(product(experiment.conditions, experiment.offers or [None]))
    for name, task in newcomers:
        turn, place = divmod(len(players), len(cells))
        condition, offer = Random(f"{experiment.seed} block {turn}").sample(cells, len(cells))[place]
        random = Random(f"{experiment.seed} player {len(players)}")
        practice, main, spare = _games(experiment, condition, turn)
        extra = [random.choice(spare)] if offer else []
        parts = {GamePart.PRACTICE: practice, GamePart.MAIN: main, GamePart.EXTRA: extra}
        rounds = tuple(PlannedGame(game, part, _rated(game, random)) for part, games in parts.items() for game in games)
        players.append(Player(name, condition, Session(task, rounds, experiment.bonus, experiment.unit, offer)))
    return replace(experiment, players=tuple(players))


def _games(experiment: CardExperiment, condition: str, turn: int) -> tuple[list[Game], list[Game], list[Game]]:
    """The practice games, the main games in order, and those of the condition that are left over."""
    if condition in list(Rule):
        practice, high, low = (
            [game for game in games if game.rule == condition]
            for games in (experiment.practice, experiment.high, experiment.low)
        )
        pool = main = high + low
    else:
        practice, pool = list(experiment.practice), list(experiment.high if condition == Level.HIGH else experiment.low)
        wins, losses = ([game for game in pool if game.won == won] for won in (True, False))
        more, fewer = (wins, losses) if turn % 2 else (losses, wins)  # one win or two, so that luck is much alike
        main = [*_rotated(more, turn // 2)[: GAMES_PLAYED - 1], _rotated(fewer, turn // 2)[0]]
    # Three rotations, forwards and backwards, are all six orders. The shift each six turns parts order from games.
    order = turn + turn // 6
    main = _rotated(main, order)
    if order % 2:
        main.reverse()
    return practice, main, [game for game in pool if game not in main]


def _rotated(games: list[Game], by: int) -> list[Game]:
    return games[by % len(games) :] + games[: by % len(games)]


def _rated(game: Game, random: Random) -> tuple[int, ...]:
    # Three of the draws that the rules allow for. Choosing among those that take place would give a bust away.
    planned = random.sample(range(1, game.draws + 1), min(3, game.draws))
    return tuple(sorted(draw for draw in planned if draw <= len(game.pairs)))
