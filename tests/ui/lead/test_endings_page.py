import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.storage.study_file import read_study
from surprise_annotator.study.remarks import OwnTag, Star
from surprise_annotator.ui.opening import open_file
from tests.browsed import COMMENT, NAMING, small_study
from tests.hands import answering, click, click_row, pick, press, seen, turn_to, wait_for
from tests.rated import answered
from tests.studies import fill, handed_out, make_study, sitting_at


def endings_page(path):
    page = turn_to(open_file(path), "Endings")
    wait_for(lambda: page.catalogue)
    return page


def listed(page):
    return [f"{entry.stem.id} {entry.source}" for entry in page.listing.in_order()]


@pytest.fixture
def path(tmp_path):
    return small_study(tmp_path)


def test_the_list_sorts_with_unrated_endings_last(path):
    page = endings_page(path)
    header = page.listing.table.horizontalHeader()
    for expected in (
        ["lamp human", "well bot", "well human", "lamp bot"],
        ["lamp bot", "well human", "well bot", "lamp human"],
    ):
        QTest.mouseClick(
            header.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(header.sectionViewportPosition(6) + 15, 8)
        )
        assert listed(page)[:4] in (expected, expected[::-1])
        assert {ending.split()[0] for ending in listed(page)[4:]} == {"road"}


def test_filters_and_the_search_narrow_the_list_together(path):
    page = endings_page(path)
    pick(page.listing.level, "genre: ghost")
    assert listed(page) == ["lamp human", "lamp bot"]
    pick(page.listing.source, "bot")
    assert listed(page) == ["lamp bot"]
    click(page, "Show all")
    pick(page.listing.tag, "Cliché")
    assert listed(page) == ["well bot"]
    for words, found in (("IT'S a  dream", ["well bot"]), ("did not see", ["lamp bot"]), ("(", [])):
        click(page, "Show all")
        QTest.keyClicks(page.listing.search, words)
        assert listed(page) == found


def test_each_usual_question_takes_one_click(path):
    page = endings_page(path)
    for question, answer in {
        "A model beat the author": ["lamp bot"],
        "Each source’s best": ["well human", "lamp bot"],
        "Each source’s worst": ["lamp human", "well bot"],
        "Highest": ["lamp bot", "well human", "well bot", "lamp human"],
        "Lowest": ["lamp human", "well bot", "well human", "lamp bot"],
    }.items():
        click(page, question)
        assert sorted(listed(page)) == sorted(answer) if "source" in question else listed(page) == answer


def test_an_ending_opens_beside_its_rivals_and_names_and_pins_nobody(path):
    page = endings_page(path)
    click_row(page.listing.table, 1)
    text = seen(page.detail)
    assert all(part in text for part in (COMMENT, "The lamp went out.", "&lt;b&gt;She", "Votes: 2 most"))
    assert not any(name in text.replace(NAMING, "") for name in ("Quentin", "Rosalind"))
    press(page.window(), Qt.Key.Key_Right)
    assert page.detail.heading.text() == "well"
    press(page.window(), Qt.Key.Key_Escape)
    assert page.listing.table.selected() == [2]
    assert not any(assignment.pinned for assignment in read_study(path)[0].assignments)


def test_stars_and_own_tags_are_saved_without_working_out_the_results_again(path):
    page = endings_page(path)
    results = page.analysis.results
    click_row(page.listing.table, 1)
    for name in ("Star bot", f"Star the comment {COMMENT}", "Star human", "Star human", f"Star the comment {NAMING}"):
        click(page, name)
    assert "the report will not quote it" in seen(page)
    with answering(lambda dialog: QTest.keyClicks(dialog.focusWidget(), "Twin\r")):
        page.detail.cards["bot"].tag_menu.actions()[-1].trigger()
        wait_for(lambda: page.analysis.round.own_tags, seconds=10)
    study = read_study(path)[0]
    assert study.stars[:2] == (Star("lamp", "bot"), Star("lamp", "bot", "Quentin", COMMENT))
    assert (len(study.stars), study.own_tags) == (3, (OwnTag("lamp", "bot", "Twin"),))
    assert "Your own tags, not blind: Twin" in seen(page)
    assert page.analysis.results is results
    reopened = endings_page(path)
    pick(reopened.listing.tag, "Your tag: Twin")
    click(reopened, "★ Starred")
    assert listed(reopened) == ["lamp bot"]


def test_a_click_on_a_source_in_a_figure_lists_its_endings(tmp_path):
    window = open_file(answered(tmp_path / "rated.study", make_study(4)))
    sources = turn_to(window, "Sources")
    picture = wait_for(
        lambda: next((view.picture for view in sources.view.charts.values() if view.picture.areas), None)
    )
    area, size = next(area for area in picture.areas if area.name == "phi3"), picture.pixmap().deviceIndependentSize()
    x = picture.width() / 2 + ((area.left + area.right) / 2 - 0.5) * size.width()
    y = picture.height() / 2 + ((area.top + area.bottom) / 2 - 0.5) * size.height()
    QTest.mouseClick(picture, Qt.MouseButton.LeftButton, pos=QPoint(round(x), round(y)))
    page = next(page for page in window.pages if page.isVisible())
    wait_for(lambda: page.catalogue)
    assert listed(page) == [f"by-saki-{number} phi3" for number in range(4)]


def test_the_stem_is_shaded_by_how_many_marked_each_passage_ending_by_ending(tmp_path):
    study, *packets = handed_out(tmp_path, make_study(1, endings=2))
    for packet, clue in zip(packets, [(0, 4), (0, 7)], strict=True):
        (assignment,) = read_study(study)[0].assignments_of(packet.stem)
        with sitting_at(packet) as sitting:
            sitting.go_to(assignment.order.index("human"))
            sitting.mark((clue,))
            fill(sitting)
    merge(study, packets)
    page = endings_page(study)
    click_row(page.listing.table, 0)
    marks = page.detail.shaded.prose.extraSelections()
    assert [mark.cursor.selectedText() for mark in marks] == ["Stem", " 0."]
    both, one = (QColor(mark.format.background().color()).lightness() for mark in marks)
    assert both < one
    click(page.detail.cards["gpt4_few"], "Clues")
    assert page.detail.shaded.prose.extraSelections() == []
    assert "None of 2 annotators marked a clue." in seen(page)
    by_source = turn_to(page.window(), "Clues")
    wait_for(lambda: "Clues" in by_source.view.tables)
