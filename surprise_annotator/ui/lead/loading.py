"""The small window that shows while a large study is read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QDialog, QProgressBar

from surprise_annotator.errors import Cancelled, Refused
from surprise_annotator.operations.study import Snapshot, load_study
from surprise_annotator.ui.kit import dialogs
from surprise_annotator.ui.kit.widgets import STRETCH, ElidedLabel, button, column, label, named, row
from surprise_annotator.ui.kit.work import Worker

QUICK = 0.3  # seconds within which a study opens with no window in between


class LoadingWindow(QDialog):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.setWindowTitle(dialogs.APP_NAME)
        self.setWindowModality(Qt.WindowModality.ApplicationModal)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.bar = named(QProgressBar(textVisible=False, maximum=0), "Opening")
        self._step = label("Checking the file and reading the stories…", "muted")
        heading = ElidedLabel(f"Opening {path.name}", "heading")
        self.setLayout(column(heading, self.bar, row(self._step, STRETCH, button("Cancel", self.reject)), margin=24))
        self.resize(520, 150)

    def show_progress(self, done: int, total: int) -> None:
        self.bar.setMaximum(total)
        self.bar.setValue(done)
        self._step.setText(f"Reading the answers: {done:,} of {total:,}")


@contextmanager
def loading(path: Path) -> Iterator[Snapshot]:
    """Read the study on another thread. Its progress stays in view until the block ends.

    This raises `Cancelled` if the lead will not wait.
    """
    window, loop = LoadingWindow(path), QEventLoop()
    worker = Worker(window)
    outcomes: list[Snapshot | Refused] = []
    worker.start(lambda progress: load_study(path, progress=progress), outcomes.append, outcomes.append)
    worker.progressed.connect(window.show_progress)
    worker.busy_changed.connect(loop.quit)
    window.rejected.connect(loop.quit)
    try:
        worker.wait_a_moment(QUICK)
        if worker.busy:
            window.show()
            loop.exec()
        if not outcomes:
            raise Cancelled
        if isinstance(outcomes[0], Refused):
            raise outcomes[0]
        yield outcomes[0]
    finally:
        window.hide()
        worker.stop()
        window.deleteLater()
