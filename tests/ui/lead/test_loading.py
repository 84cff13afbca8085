"""Opening a study that takes a while to read, and keeping windows within the screen."""

from threading import Event

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from surprise_annotator.operations.study import load_study
from surprise_annotator.storage import study_file
from surprise_annotator.ui.lead import loading
from surprise_annotator.ui.lead.new_study import NewStudyDialog
from surprise_annotator.ui.lead.starts import Start
from surprise_annotator.ui.opening import open_file
from tests.hands import answering, click, seen, wait_for
from tests.rated import answered
from tests.studies import make_study


@pytest.fixture
def path(tmp_path):
    """It holds six answers."""
    return answered(tmp_path / "large.study", make_study(3))


@pytest.fixture
def disk(monkeypatch):
    """Reading stops after each batch of four answers, until this is set."""
    may_go_on = Event()

    def slowly(path, progress):
        return load_study(path, progress=lambda done, total: (progress(done, total), done and may_go_on.wait(20)))

    monkeypatch.setattr(study_file, "BATCH", 4)
    monkeypatch.setattr(loading, "load_study", slowly)
    return may_go_on


def test_a_slow_study_shows_its_progress_and_then_opens_whole(path, disk):
    def watch(window):
        wait_for(lambda: "Reading the answers: 4 of 6" in seen(window), seconds=10)
        disk.set()

    with answering(watch) as messages:
        window = open_file(path)
    assert "Opening large.study" in messages[0]
    assert window.isVisible()
    assert QApplication.activeModalWidget() is None
    assert list(window.workspace.log) == list(load_study(path).log)


def test_opening_can_be_cancelled(path, disk):
    with answering(lambda window: (click(window, "Cancel"), disk.set())):
        assert open_file(path) is None


def test_a_window_and_its_dialogs_leave_room_for_their_title_bars(path):
    window = open_file(path)
    room, dialog = window.screen().availableSize(), NewStudyDialog(window, Start.ENDINGS)
    assert window.height() <= room.height() - 30
    assert dialog.width() <= room.width()
    assert "game" not in " ".join(label.text() for label in dialog.findChildren(QLabel))
