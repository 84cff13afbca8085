from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox

from surprise_annotator.storage.study_file import read_study
from surprise_annotator.ui.opening import open_file
from tests.hands import turn_to, wait_for
from tests.studies import write_stories


def test_the_lead_requires_clues_in_the_window_or_by_a_flag(tmp_path, cli):
    path = tmp_path / "new.study"
    cli("new", path, "--stories", write_stories(tmp_path, 1), "--annotators", "ann", "--require-clues")
    window = open_file(path)
    box = turn_to(window, "Hand out").findChild(QCheckBox)
    assert box.isChecked()
    QTest.keyClick(box, " ")
    wait_for(lambda: not read_study(path)[0].clues_required, seconds=10)
