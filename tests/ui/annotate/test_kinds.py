import subprocess
import sys

import pytest
from PySide6.QtCore import Qt

from surprise_annotator.tasks.card_game.sitting import Stage
from surprise_annotator.ui.annotate import kinds
from surprise_annotator.ui.kit.widgets import column, label
from surprise_annotator.ui.opening import open_file
from surprise_annotator.ui.step.base import Step
from tests.hands import press, seen, type_keys
from tests.studies import handed_out, make_study
from tests.suspense_studies import game_study, play_packet

BALLOT = "3" * 24 + "12\n"


class Notice(Step):
    """A step that Y finishes, once for each stem if it is given a sitting."""

    def __init__(self, text, sitting=None):
        super().__init__()
        self._sitting, self._seen = sitting, set()
        self.setLayout(column(label(text)))

    def _where(self):
        return self._sitting.index if self._sitting else None

    def is_due(self):
        return self._where() not in self._seen

    def begin(self):
        self.setFocus()

    def take_key(self, event):
        if event.text() == "y":
            self._seen.add(self._where())
            self.answered.emit()
            self.finished.emit()


@pytest.fixture
def notices(monkeypatch):
    first, last = (
        (lambda _, sitting: Notice("Before rating", sitting)),
        (lambda _, sitting: Notice("After the vote", sitting)),
    )
    monkeypatch.setattr(kinds, "BEFORE_STUDY", (lambda _: Notice("Before the study"),))
    monkeypatch.setattr(kinds, "ON_EACH_STEM", (first, *kinds.ON_EACH_STEM, last))
    monkeypatch.setattr(kinds, "AFTER_STUDY", (lambda _: Notice("After the study"),))


def test_an_annotator_meets_the_listed_steps_in_their_order(notices, tmp_path, qtbot):
    window = open_file(handed_out(tmp_path, make_study(2))[1])
    qtbot.waitUntil(window.isActiveWindow)
    press(window, Qt.Key.Key_F2)
    type_keys(window, "\n")  # opening a stem from the list skips nothing
    stem = [("Before rating", "y"), ("The stem stops here", "\n"), ("Ending A", BALLOT), ("After the vote", "y")]
    for text, keys in [("Before the study", "y"), ("The two votes", "\n"), *stem, *stem, ("After the study", "y")]:
        assert text in seen(window)
        assert ("Ending A" in seen(window)) == (text == "Ending A")
        type_keys(window, keys)
    assert "You have submitted all 2 stems" in seen(window)


def test_a_player_meets_the_steps_around_the_study_and_the_debrief_last(notices, tmp_path, qtbot):
    packet = handed_out(tmp_path, game_study(players=1))[1]
    play_packet(packet, Stage.DEBRIEF)
    window = open_file(packet)
    qtbot.waitUntil(window.isActiveWindow)
    assert "Before the study" in seen(window)
    type_keys(window, "y")
    assert "After the study" in seen(window)
    assert "The outcomes were fixed" not in seen(window)
    type_keys(window, "y")
    assert "The outcomes were fixed" in seen(window)


def test_an_annotator_loads_neither_the_card_game_nor_the_leads_pages(tmp_path):
    code = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from surprise_annotator.ui.annotate.start import packet_window
app = QApplication()
packet_window(Path(sys.argv[1])).close()
print(*sys.modules)
"""
    command = [sys.executable, "-c", code, handed_out(tmp_path)[1]]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout.split()
    assert [name for name in loaded if ".ui.card_game." in name] == []
    assert [name for name in loaded if ".ui.lead" in name] == []
