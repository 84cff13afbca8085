"""Loading the libraries that results need, without freezing the window."""

from PySide6.QtCore import QObject, QTimer

from surprise_annotator.analysis.libraries import FOR_ANALYSIS, load_for_good
from surprise_annotator.ui.kit.work import Worker

FOR_RESULTS = (*FOR_ANALYSIS, "surprise_annotator.report.drawing", "surprise_annotator.report.outline")
AHEAD_AFTER_MS = 500  # by when a new window has been painted


def load_libraries() -> None:
    """Import the libraries that results need. Call this on a worker thread."""
    load_for_good(FOR_RESULTS)


def load_ahead(window: QObject) -> Worker:
    """Load the libraries soon after the window opens, so that no result waits for them. The window must stop the
    worker."""
    worker = Worker(window)
    QTimer.singleShot(AHEAD_AFTER_MS, worker, lambda: worker.start(lambda _: load_libraries(), _nothing, _nothing))
    return worker


def _nothing(_: object) -> None:
    pass
