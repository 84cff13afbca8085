"""The card game as a kind of task."""

from dataclasses import replace
from random import Random

from surprise_annotator.study.answers import Answer, Log
from surprise_annotator.study.card_experiment import Player
from surprise_annotator.study.model import Study
from surprise_annotator.study.packet import Packet, Parcel
from surprise_annotator.tasks.card_game.answers import could_be_played
from surprise_annotator.tasks.card_game.dealing import deal_players
from surprise_annotator.tasks.card_game.sitting import CardSitting, Stage
from surprise_annotator.tasks.kind import Dealt, Kind, Wording
from surprise_annotator.text.words import counted


class CardGames(Kind):
    title = "Card game"
    has_own_packets = True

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


CARD_GAME = CardGames()


def _players(study: Study) -> dict[str, Player]:
    return study.card_game.player_by_task if study.card_game else {}
