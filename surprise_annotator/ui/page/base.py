"""One page of a lead's window."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from surprise_annotator.ui.kit import dialogs
from surprise_annotator.ui.kit.widgets import STRETCH, boxed, column, label, row
from surprise_annotator.ui.page.workspace import Workspace

T = TypeVar("T")
PENDING = "…"  # in place of a count that is being worked out


class Page(QWidget):
    """Add widgets to `body`, and fill them in `refresh`, which is called only while the page is in view."""

    title: ClassVar[str]
    group: ClassVar[str]  # its heading in the menu, if it has one

    wanted_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._stale = True
        self.tools = row()  # beside the title
        self.title_row = boxed(row(label(self.title, "title"), STRETCH, self.tools))
        self.title_row.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.body = column(self.title_row, spacing=10)
        self.setLayout(self.body)

    def wanted(self) -> bool:
        """Whether the menu offers this page just now."""
        return True

    def refresh(self) -> None:
        raise NotImplementedError

    def save_typing(self) -> None:
        """The window is asked to close: save what is being typed."""

    def stop(self) -> None:
        """The window is closing: stop any worker or timer."""

    def outdate(self) -> None:
        self._stale = True
        self.wanted_changed.emit()
        if self.isVisible():
            self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self._stale:
            self._stale = False
            self.refresh()


class StudyPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        workspace.changed.connect(self.outdate)

    def work_out(self, job: Callable[[], T], show: Callable[[T], object], meanwhile: Callable[[], object]) -> None:
        """For `refresh` to call with whatever walks all the assignments, answers or texts."""
        self.workspace.work_out(self, job, show, meanwhile)

    def save_as(self, title: str, name: str, kinds: str, write: Callable[[Path], object]) -> None:
        """Ask where, write in the background, and say what `write` returns or else where the file is."""
        if target := dialogs.choose_target(self, title, self.workspace.path.with_name(name), kinds):
            say = self.workspace.noticed.emit
            self.workspace.run(lambda _: write(target), lambda outcome: say(str(outcome or f"Saved {target}.")))
