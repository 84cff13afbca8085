import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from surprise_annotator.ui.kit import theme, work


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """However busy the machine, a window takes a small study's work as quick, and so shows it at once."""
    monkeypatch.setattr(work, "MOMENT", 30)


@pytest.fixture(autouse=True)
def windows(qtbot, home):
    """Give each test the product's look, close its windows, and fail it if they leave a thread behind."""
    if not QApplication.instance().styleSheet():
        theme.start()
    threads = set(threading.enumerate())
    yield
    for window in QApplication.topLevelWidgets():
        if window.parent() is None:
            window.close()
            window.deleteLater()
    for _ in range(2):  # a window may take another with it
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if theme.is_dark():
        theme.apply(dark=False)
    assert [thread for thread in set(threading.enumerate()) - threads if not thread.daemon] == []
