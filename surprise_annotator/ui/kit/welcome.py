"""The first window: the ways to start, recent files, and a place to drop one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from surprise_annotator.storage.recent import recent_files
from surprise_annotator.ui.kit import dialogs, theme
from surprise_annotator.ui.kit.grid import Grid
from surprise_annotator.ui.kit.recovery import show_file
from surprise_annotator.ui.kit.widgets import STRETCH, boxed, button, column, label, row


@dataclass(frozen=True)
class Way:
    """One of the ways to start, shown as a button."""

    text: str
    explanation: str
    file: Callable[[QWidget], Path | None]  # makes or finds the file to open
    heading: str = ""  # it stands above the first of the ways that have it


def dropped_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


class WelcomeWindow(QWidget):
    def __init__(self, make_window: Callable[[Path], QWidget], ways: Sequence[Way], drop: str) -> None:
        """`drop` is the line that invites the user to drop a file."""
        super().__init__()
        self._make_window = make_window
        self.setWindowTitle(dialogs.APP_NAME)
        self.setAcceptDrops(True)
        self.resize(760, 620 if len(ways) > 3 else 500)
        name = label(dialogs.APP_NAME)
        name.setFont(theme.serif(30))
        choices = column(spacing=10, margin=16)
        for number, way in enumerate(ways):
            if way.heading and way.heading != ways[number - 1].heading:
                choices.addSpacing(6)
                choices.addWidget(label(way.heading, "heading"))
            choice = button(way.text, partial(self._take, way), "primary" if number == 0 else "")
            choice.setFixedWidth(180)
            line = label(way.explanation, "muted", wrap=True)
            choices.addLayout(row(choice, line, spacing=14, grow=line))
        files = recent_files()
        self.recent = Grid("Recent files")
        self.recent.show_rows(("Recent", "Folder"), [(path.name, str(path.parent)) for path in files])
        self.recent.opened.connect(lambda index: self.open(files[index]))
        rest = self.recent if files else STRETCH
        self.setLayout(column(name, boxed(choices, "card"), rest, label(drop, "muted"), spacing=14, margin=28))

    def open(self, path: Path) -> None:
        if show_file(path, self._make_window, self):
            self.close()

    def _take(self, way: Way) -> None:
        if path := way.file(self):
            self.open(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_files(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        # Later, so that a dialog does not hold up the program that the file came from.
        QTimer.singleShot(0, self, partial(self.open, dropped_files(event)[0]))
