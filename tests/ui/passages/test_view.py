import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTextEdit

from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.storage.study_file import read_study
from surprise_annotator.tables.passages import study_passage_ratings
from surprise_annotator.tables.ratings.from_study import study_ratings
from surprise_annotator.ui.annotate.start import packet_window
from surprise_annotator.ui.kit import app
from surprise_annotator.ui.passages.view import PassagesView
from tests.hands import click, press, seen, type_keys
from tests.studies import handed_out
from tests.suspense_studies import QUESTION, reading_study

BALLOT = "3" * 24 + "12\n"


def opened(packet):
    window = app.show(packet_window(packet))
    QApplication.processEvents()
    return window


def begun(folder, **options):
    study, packet = handed_out(folder, reading_study(annotators=["ann"], **options))
    window = opened(packet)
    type_keys(window, "\n")
    return study, packet, window


def held_anywhere(window):
    return " ".join(edit.toPlainText() for edit in window.findChildren(QTextEdit))


def test_passages_come_one_at_a_time_and_then_the_ballot(tmp_path):
    study, packet, window = begun(tmp_path, question=None, stems=2)
    assert "Passage 1 of 3" in seen(window)
    type_keys(window, "2\n")
    assert "The <b>cook</b> smiled." in seen(window)
    type_keys(window, "34\n5")
    assert "Ending" not in held_anywhere(window)
    type_keys(window, "\n" + BALLOT)
    assert "Passage 1 of 3" in seen(window)
    assert "door" not in seen(window)
    window.close()
    merge(study, [packet])
    assert list(study_passage_ratings(*read_study(study)).table["suspense"]) == [2, 4, 5]
    assert len(study_ratings(*read_study(study)).table) == 4


@pytest.mark.parametrize("tool", ["Help", "Stems", "Larger text", "Light or dark"])
def test_no_key_or_tool_looks_ahead(tmp_path, tool):
    _, _, window = begun(tmp_path)
    type_keys(window, "\n\nnA ")
    for key in (Qt.Key.Key_End, Qt.Key.Key_PageDown, Qt.Key.Key_Down, Qt.Key.Key_Tab):
        press(window, key)
    click(window, tool)
    press(window, Qt.Key.Key_Escape)
    assert "Passage 1 of 3" in seen(window)
    assert not any(
        later in held_anywhere(window) + seen(window) for later in ("cook</b> smiled", "A door slammed", "Ending 0")
    )
    assert not window.sitting.ballot.ratings[0][0]


def test_beliefs_are_spread_by_keyboard_and_survive_closing(tmp_path):
    study, packet, window = begun(tmp_path)
    shown = window.findChild(PassagesView).sitting.question.options
    type_keys(window, "470")
    press(window, Qt.Key.Key_Down)
    type_keys(window, "25")
    press(window, Qt.Key.Key_Left)
    assert window.status.text() == "✓ Saved"
    window.close()

    window = opened(packet)
    assert [option.points.text() for option in window.findChild(PassagesView).options] == ["70", "20", "10"]
    type_keys(window, "\n1\n1100\n")
    window.close()
    merge(study, [packet])
    table = study_passage_ratings(*read_study(study)).table
    beliefs = table[[f"belief_{QUESTION.options.index(option) + 1}" for option in shown]]
    assert beliefs.to_numpy().tolist() == [[70, 20, 10], [70, 20, 10], [100, 0, 0]]
    assert list(table["suspense"]) == [4, 1, 1]


@pytest.mark.parametrize("part", [lambda option: option, lambda option: option.points, lambda option: option.slider])
def test_points_typed_after_a_click_on_an_answer_leave_the_suspense_alone(tmp_path, part):
    _, _, window = begun(tmp_path)
    view = window.findChild(PassagesView)
    type_keys(window, "2")
    press(window, Qt.Key.Key_Up)
    target = part(view.options[1])
    QTest.mouseClick(target, Qt.MouseButton.LeftButton, pos=QPoint(target.width() // 3, target.height() // 2))
    type_keys(window, "45")
    assert (view.sitting.reaction.suspense, view.sitting.reaction.beliefs[1]) == (2, 45)
