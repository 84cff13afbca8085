"""A whole session of the card game, from the rules to the debrief."""

from PySide6.QtWidgets import QWidget

from surprise_annotator.tasks.card_game.sitting import CardSitting, Stage
from surprise_annotator.ui.card_game.board import Board
from surprise_annotator.ui.card_game.forms import DebriefForm, GameForm, OfferForm, RulesForm
from surprise_annotator.ui.kit.widgets import clear, column
from surprise_annotator.ui.step.base import Step


class CardGame(Step):
    """The card game as a step. It is due until the debrief, which it shows from then on."""

    def __init__(self, sitting: CardSitting, hand_in: QWidget) -> None:
        """`hand_in` is the control that hands the answers in. It stands under the debrief."""
        super().__init__()
        self.sitting = sitting
        self._hand_in = hand_in
        self._layout = column()
        self.setLayout(self._layout)
        self._show_stage()

    def is_due(self) -> bool:
        return self.sitting.stage is not Stage.DEBRIEF

    def begin(self) -> None:
        self.page.setFocus()

    def _after_page(self) -> None:
        self._show_stage()
        if not self.is_due():
            self.finished.emit()

    def _show_stage(self) -> None:
        clear(self._layout)
        forms = {Stage.RULES: RulesForm, Stage.OFFER: OfferForm}
        self.page: Board | GameForm
        if self.sitting.stage in forms:
            self.page = forms[self.sitting.stage](self.sitting)
        elif self.sitting.stage is Stage.DEBRIEF:
            self.page = DebriefForm(self.sitting, self._hand_in)
        else:
            self.page = Board(self.sitting)
            self.page.resume()
        self.page.answered.connect(self.answered)
        self.page.left.connect(self._after_page)
        self._layout.addWidget(self.page)
        self.page.show()
        self.setFocusProxy(self.page)
        self.page.setFocus()
