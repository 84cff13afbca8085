"""The card game as a kind of task."""

from collections.abc import Callable, Collection
from dataclasses import replace
from random import Random

from surprise_annotator.study.answers import Answer, Log
from surprise_annotator.study.card_experiment import Player
from surprise_annotator.study.model import Study
from surprise_annotator.study.packet import Packet, Parcel
from surprise_annotator.tasks.card_game.adoption import adopt_player, recognise_player
from surprise_annotator.tasks.card_game.answers import could_be_played
from surprise_annotator.tasks.card_game.dealing import deal_players
from surprise_annotator.tasks.card_game.sitting import CardSitting, Stage
from surprise_annotator.tasks.kind import Adopted, Dealt, SoloKind, Wording
from surprise_annotator.text.words import counted


class CardGames(SoloKind):
    title = "Card game"
    unadoptable = (
        "a card game with other settings than this study's, and one study holds only one. Merge the player's packet "
        "into the copy of the study that handed it out, and report on that copy."
    )

    def is_used(self, study: Study) -> bool:
        return study.card_game is not None

    def deal(self, study: Study, earlier: Study, rng: Random | None) -> Study:
        return deal_players(study)

    def dealt(self, study: Study) -> list[Dealt]:
        return [
            Dealt(player.session.task, player.name, simulated=player.simulated, withdrawn=player.withdrawn)
            for player in study.players
        ]

    def recipients(self, study: Study) -> list[str]:
        return [player.name for player in study.players if not player.simulated and not player.withdrawn]

    def pack(self, study: Study, parcel: Parcel) -> Parcel:
        for player in study.players:
            if player.name == parcel.packet.annotator:
                return Parcel(replace(parcel.packet, card_game=player.session.blind()), parcel.texts)
        return parcel

    def tasks_in(self, packet: Packet) -> list[str]:
        return [packet.card_game.task] if packet.card_game else []

    def owns(self, study: Study, answer: Answer) -> bool:
        return answer.task in _players(study)

    def allows(self, study: Study, answer: Answer) -> bool:
        return could_be_played(answer, _players(study)[answer.task].session)

    def wording(self, study: Study, answer: Answer) -> Wording:
        return Wording("play", answer.field, answer.value)

    def progress(self, study: Study, log: Log) -> list[str]:
        players = [player for player in study.players if not player.withdrawn]
        if not players:
            return []
        finished = sum(CardSitting(player.session, log).stage is Stage.DEBRIEF for player in players)
        return [f"{finished:,} of {counted(len(players), 'player')} have finished the card game."]

    def without(self, study: Study, names: Collection[str]) -> Study:
        """The study once these players are erased. Each keeps their place, which holds only a number and cards, so that
        the conditions stay as dealt."""
        players = tuple(replace(player, withdrawn=player.withdrawn or player.name in names) for player in study.players)
        return replace(study, card_game=study.card_game and replace(study.card_game, players=players))

    def adopt_from_copy(self, study: Study, copy: Study, task: str, is_begun: Callable[[str], bool]) -> Adopted | None:
        return adopt_player(study, is_begun, _players(copy)[task], copy)

    def adopt_from_packet(self, study: Study, packet: Packet, is_begun: Callable[[str], bool]) -> Adopted | None:
        player = recognise_player(study, packet.annotator, packet.card_game) if packet.card_game else None
        return adopt_player(study, is_begun, player, None) if player else None


CARD_GAME = CardGames()


def _players(study: Study) -> dict[str, Player]:
    return study.card_game.player_by_task if study.card_game else {}
