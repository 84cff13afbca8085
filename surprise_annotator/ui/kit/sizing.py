"""Keeping a window within the screen."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

FRAME = QSize(0, 36)  # The desktop adds a title bar, whose height is not known until the window is shown.


def fit(window: QWidget, width: int, height: int) -> None:
    """Give the window this size, or as much of it as the screen has room for."""
    window.resize(QSize(width, height).boundedTo(window.screen().availableSize() - FRAME))
