"""Returned packets on their way into the study: dropped, chosen, or found in a watched folder."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from surprise_annotator.errors import Refused
from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.collect.returned import OfAnotherStudy
from surprise_annotator.operations.collect.watch import Arrivals, Taken, find_arrivals, take_arrivals
from surprise_annotator.ui.kit import settings
from surprise_annotator.ui.kit.work import Worker
from surprise_annotator.ui.page.workspace import Workspace

WATCH_MS = 2000


class Inbox(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._setting = f"watched/{workspace.study.id}"
        self.news: list[tuple[str, str]] = []  # the time, and what happened; newest first
        self.waiting: list[Path] = []  # in the watched folder, but not whole yet
        self._settled: dict[Path, object] = {}  # each file's signature when it was last merged or refused
        self._looker = Worker(self)
        self._timer = QTimer(self, interval=WATCH_MS)
        self._timer.timeout.connect(self._look)
        self._timer.start()
        # The study may have been replaced by an older copy, which lacks what was merged since.
        workspace.changed_outside.connect(self.look_afresh)

    @property
    def folder(self) -> Path | None:
        return Path(name) if (name := settings.recall(self._setting)) else None

    def watch(self, folder: Path | None) -> None:
        settings.remember(self._setting, folder or "")
        self._looker.cancel()
        self.waiting = []
        self.look_afresh()

    def look_afresh(self) -> None:
        self._settled = {}
        self.changed.emit()
        self._look()

    def take(self, files: Sequence[Path]) -> None:
        def refused(refusal: Refused) -> None:
            self.tell(*(refusal.problems or [refusal]))
            self._workspace.refused.emit(refusal)

        path = self._workspace.path
        self._workspace.run(lambda _: merge(path, files), lambda merged: self.tell(*merged), refused)

    def tell(self, *events: object) -> None:
        self.news[:0] = [(f"{datetime.now():%H:%M}", str(event)) for event in events]
        self.changed.emit()

    def stop(self) -> None:
        self._timer.stop()
        self._looker.stop()

    def _look(self) -> None:
        folder, settled = self.folder, dict(self._settled)
        if folder and not self._looker.busy and not self._workspace.worker.busy:
            self._looker.start(lambda _: find_arrivals(folder, settled), self._merge, self.tell)

    def _merge(self, arrivals: Arrivals) -> None:
        def finished(taken: Taken) -> None:
            self._settled.update(taken.settled)
            # Another study may share the folder. Its packets are named once, and not each time that they are renewed.
            told = {text for _, text in self.news}
            fresh = [
                refusal
                for refusal in taken.refusals
                if not (isinstance(refusal, OfAnotherStudy) and str(refusal) in told)
            ]
            self.tell(*taken.merged, *fresh)

        def failed(refusal: Refused) -> None:  # the study's fault, so the files are tried again
            if not self.news or self.news[0][1] != str(refusal):
                self.tell(refusal)

        if arrivals.waiting != self.waiting:
            self.waiting = arrivals.waiting
            self.changed.emit()
        if arrivals.ready:
            study = self._workspace.path
            self._workspace.run(lambda _: take_arrivals(study, arrivals.ready), finished, failed)
