"""Trying a task as those who are given it will see it. Nothing is saved."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from surprise_annotator.ui.kit import sizing
from surprise_annotator.ui.kit.widgets import STRETCH, button, column, label, row


class Trial(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Trial")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        sizing.fit(self, 1240, 700)

    def show_task(self, task: QWidget) -> None:
        header = row(label("A trial: nothing is saved.", "muted"), STRETCH, button("Close", self.reject))
        self.setLayout(column(header, task, margin=10, grow=task))
        task.setFocus()
