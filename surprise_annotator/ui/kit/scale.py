"""A rating scale with every point on show."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from surprise_annotator.ui.kit.widgets import choice, row

SUSPENSE_POINTS = ("No suspense", "A little", "Some", "Much", "High suspense")


class Scale(QWidget):
    """A button for each point from 1, all of one size. The owner shows the answer that it has taken."""

    chosen = Signal(int)

    def __init__(self, name: str, meanings: Sequence[str]) -> None:
        super().__init__()
        self.buttons = []
        for point, meaning in enumerate(meanings, start=1):
            point_button = choice(f"{point}\n{meaning}", partial(self.chosen.emit, point), "step")
            point_button.setAccessibleName(f"{name}: {point} {meaning}")
            point_button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self.buttons.append(point_button)
        self.setLayout(row(*self.buttons, spacing=6))

    def show_point(self, chosen: int | None) -> None:
        for point, point_button in enumerate(self.buttons, start=1):
            point_button.setChecked(point == chosen)
