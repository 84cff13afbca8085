from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox

from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.storage.study_file import read_study
from surprise_annotator.ui.opening import open_file
from tests.hands import pick, seen, turn_to, wait_for
from tests.studies import fill, handed_out, make_study, sitting_at, write_stories


def test_the_stem_is_shaded_by_how_many_marked_each_passage_ending_by_ending(tmp_path):
    study, *packets = handed_out(tmp_path, make_study(1, endings=2))
    for packet, clue in zip(packets, [(0, 4), (0, 7)], strict=True):
        (given,) = read_study(study)[0].assignments_of(packet.stem)
        with sitting_at(packet) as sitting:
            sitting.go_to(given.order.index("human"))
            sitting.mark((clue,))
            fill(sitting)
    merge(study, packets)
    page = turn_to(open_file(study), "Clues")
    wait_for(lambda: page.stem.count())
    page.tabs.setCurrentIndex(1)
    marks = page.shaded.prose.extraSelections()
    assert [mark.cursor.selectedText() for mark in marks] == ["Stem", " 0."]
    both, one = (QColor(mark.format.background().color()).lightness() for mark in marks)
    assert both < one
    pick(page.source, "gpt4_few")
    assert page.shaded.prose.extraSelections() == []
    assert "None of 2 annotators marked a clue." in seen(page)


def test_the_lead_requires_clues_in_the_window_or_by_a_flag(tmp_path, cli):
    path = tmp_path / "new.study"
    cli("new", path, "--stories", write_stories(tmp_path, 1), "--annotators", "ann", "--require-clues")
    window = open_file(path)
    box = turn_to(window, "Hand out").findChild(QCheckBox)
    assert box.isChecked()
    QTest.keyClick(box, " ")
    wait_for(lambda: not read_study(path)[0].clues_required, seconds=10)
