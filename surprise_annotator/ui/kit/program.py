"""Running as a program that is started by a double-click on itself or on one of its files."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QWidget

from surprise_annotator.ui.kit import app
from surprise_annotator.ui.kit.dialogs import APP_NAME
from surprise_annotator.ui.kit.recovery import show_file
from surprise_annotator.ui.kit.welcome import WelcomeWindow


class _Program(QApplication):
    """The application. macOS reports a double-clicked file by an event, where the other systems pass an argument."""

    def __init__(self, make_window: Callable[[Path], QWidget]) -> None:
        self._make_window = make_window
        super().__init__([APP_NAME, *sys.argv[1:]])  # given the arguments, Qt does not repeat them as events

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            QTimer.singleShot(0, self, partial(self._open, Path(event.file())))  # a dialog must not hold up Finder
            return True
        return super().event(event)

    def _open(self, path: Path) -> None:
        if show_file(path, self._make_window):
            for window in self.topLevelWidgets():
                if isinstance(window, WelcomeWindow):
                    window.close()


def run_program(welcome: Callable[[], QWidget], make_window: Callable[[Path], QWidget]) -> int:
    def first_window() -> QWidget | None:
        return show_file(Path(sys.argv[1]), make_window) if sys.argv[1:] else welcome()

    return app.run(first_window, partial(_Program, make_window))
