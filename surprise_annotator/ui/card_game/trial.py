"""The lead tries the card game as a player will see it."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from surprise_annotator.study.answers import Log
from surprise_annotator.study.card_experiment import CardExperiment
from surprise_annotator.study.model import new_id
from surprise_annotator.tasks.card_game.dealing import deal
from surprise_annotator.tasks.card_game.sitting import CardSitting
from surprise_annotator.ui.card_game.game import CardGame
from surprise_annotator.ui.kit.widgets import button
from surprise_annotator.ui.page.trial import Trial


class GameTrial(Trial):
    def __init__(self, parent: QWidget, experiment: CardExperiment) -> None:
        super().__init__(parent)
        (player,) = deal(replace(experiment, players=()), [("", new_id())]).players
        self.game = CardGame(CardSitting(player.session, Log()), button("Done", self.accept, "primary"))
        self.show_task(self.game)
