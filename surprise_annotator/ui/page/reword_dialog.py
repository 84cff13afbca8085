"""The texts that may name somebody, for the lead to reword or delete."""

from collections.abc import Sequence

from PySide6.QtWidgets import QScrollArea, QWidget

from surprise_annotator.operations.decide.rewording import reword
from surprise_annotator.operations.exchange.typed_texts import Remedy, Typed
from surprise_annotator.ui.kit import sizing
from surprise_annotator.ui.kit.form_dialog import FormDialog
from surprise_annotator.ui.kit.forms import TextBox
from surprise_annotator.ui.kit.widgets import STRETCH, boxed, button, column, label, row
from surprise_annotator.ui.page.workspace import Workspace


def offer_rewording(parent: QWidget, workspace: Workspace, about: str, texts: Sequence[Typed]) -> None:
    dialog = RewordDialog(parent, workspace, about, texts)
    dialog.exec()
    dialog.deleteLater()


class RewordDialog(FormDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, about: str, texts: Sequence[Typed]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Reword your texts")
        self._workspace = workspace
        self.boxes: dict[str, TextBox] = {}
        parts: list[QWidget] = []
        for typed in {typed.text: typed for typed in texts}.values():
            if typed.remedy is Remedy.REWORD:
                box = self.boxes[typed.text] = TextBox(typed.heading, typed.text)
                box.setFixedHeight(60)
                parts += [label(typed.heading, wrap=True), box]
            else:
                parts.append(label(typed.warning, "muted", wrap=True))
        listing = QScrollArea(widgetResizable=True)
        listing.setWidget(boxed(column(*parts, STRETCH, margin=8)))
        self._problem = label(kind="alarm", wrap=True)
        self._problem.hide()
        save = button("Save", self._save, "primary")
        buttons = row(STRETCH, button("Leave as they are", self.reject), save)
        self.setLayout(column(label(about, wrap=True), listing, self._problem, buttons, margin=14, grow=listing))
        save.setDefault(True)
        sizing.fit(self, 640, 480)

    def _save(self) -> None:
        if refusal := self._workspace.attempt(reword, {old: box.text for old, box in self.boxes.items()}):
            self._problem.setText(str(refusal))
            self._problem.show()
        else:
            self.accept()
