import json

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from surprise_annotator.analysis.options import Options
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.operations.study import create_study
from surprise_annotator.study.codebook import bare_codebook
from surprise_annotator.study.stems import Ending, Stem
from surprise_annotator.ui.opening import open_file
from tests.hands import answering, click, click_row, seen, turn_to, wait_for
from tests.rated import PAPER_SHAPE, REFERENCE
from tests.ui.lead.dashboards.watching import PATIENCE, looked_at, marks, open_dispute, settled, shown

LAYOUTS = REFERENCE.parent / "inputs" / "layouts"
FIELD = LAYOUTS.parent / "field"


def opened(qtbot, path, guess=False):
    window = open_file(path)
    window.analysis.set_options(Options(bootstrap=0))
    qtbot.waitUntil(lambda: not window.pages[0].worker.busy, timeout=PATIENCE)
    if not guess and "This is a guess" in seen(window.columns.banner):
        click(window, "Choose myself")
        read(qtbot, window.columns)
    return window


def read(qtbot, columns):
    qtbot.waitUntil(lambda: not columns.worker.busy, timeout=PATIENCE)
    return seen(columns.banner)


def match(qtbot, window, headings, criteria):
    columns = window.pages[0]
    for name, heading in headings.items():
        box = columns.form.boxes[name]
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findData(heading), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        read(qtbot, columns)
    for criterion in criteria:
        ticks = columns.form.criteria
        click_row(ticks, [ticks.item(row).text() for row in range(ticks.count())].index(criterion))
        read(qtbot, columns)


def test_a_table_with_our_headings_opens_at_its_results_and_follows_the_file(qtbot, tmp_path):
    lines = PAPER_SHAPE.read_text().splitlines()
    (path := tmp_path / "a.csv").write_text("\n".join(lines))
    window = opened(qtbot, path)
    assert window.current.title == "Agreement"
    assert "120 ballots from 4 annotators" in seen(page := looked_at(qtbot, window, "Progress"))
    path.write_text("\n".join(line for line in lines if not line.startswith("s001,")))
    qtbot.waitUntil(lambda: "116 ballots" in seen(page), timeout=PATIENCE)

    page = looked_at(qtbot, window, "Disagreements")
    open_dispute(page, 0)
    assert len(marks(page)) == 4
    assert not page.detail.note.isVisible()


def test_other_headings_and_another_scale_are_matched_by_hand(qtbot, tmp_path):
    rows = [f"{tale},{writer},{judge},{fun}" for tale in "ab" for writer in "xy" for judge, fun in (("p", 3), ("q", 7))]
    (path := tmp_path / "a.csv").write_text("\n".join(["Tale,Writer,Judge,Fun", *rows]))
    window = opened(qtbot, path)
    assert "Say which column is which" in seen(looked_at(qtbot, window, "Agreement"))
    window.go_to("Columns")
    assert not window.columns.go.isEnabled()
    assert "the annotator’s column and the criteria" in seen(window)
    match(qtbot, window, {"stem_id": "Tale", "source": "Writer", "annotator": "Judge"}, ["Fun"])
    assert "row 3, column “Fun”: “7” is outside the scale" in seen(window)
    with answering("OK") as messages:
        click(window, "All problems")
    assert "row 9" in messages[0]
    window.columns.form.high.setValue(7)
    read(qtbot, window.columns)
    click(window, "Show results")
    assert shown(settled(qtbot, window.pages[2]), "Agreement")[0][:2] == ["Fun", "2.00"]


def test_a_file_that_is_no_table_says_so(qtbot, tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes((REFERENCE.parent / "inputs/same/workbook.xlsx").read_bytes()[:900])
    banner = opened(qtbot, path).pages[0].banner
    assert banner.property("kind") == "alarm"
    assert "a.xlsx" in seen(banner)


def test_hanna_opens_without_a_terminal(qtbot, public_data):
    expected = json.loads((public_data / "hanna" / "expected_by_rater.json").read_text())["agreement"]
    window = opened(qtbot, public_data / "hanna" / "ratings.csv")
    match(qtbot, window, {"stem_id": "prompt_id", "source": "system"}, list(expected))
    click(window, "Show results")
    page = settled(qtbot, window.pages[2])
    assert [row[:2] for row in shown(page, "Agreement")] == [
        [key, f"{one['adi']:.2f}"] for key, one in expected.items()
    ]
    assert "No ballot has a vote" in seen(looked_at(qtbot, window, "Regression"))


def test_the_tidy_table_follows_the_leads_choices_which_are_remembered(qtbot):
    window = opened(qtbot, LAYOUTS / "mturk_batch.csv")
    columns = window.columns
    assert columns.file.rows[0][:5] == (2, "Hs1", "ivy", "200", "s1")
    assert columns.tidy.rows[0][:3] == ("?", "?", "ivy")
    match(qtbot, window, {"stem_id": "Input.story", "source": "Input.system"}, ["twist", "sense"])
    assert "24 ballots from 3 annotators, on 8 stems and 3 sources" in read(qtbot, columns)
    assert [row[:7] for row in columns.tidy.rows[1:3]] == [
        ["s1", "owl", "ivy", 4, 3, 0, 1],
        ["s1", "human", "ivy", 4, 3, 1, 0],
    ]
    window.close()
    again = opened(qtbot, LAYOUTS / "mturk_batch.csv")
    assert again.current.title == "Agreement"
    again.go_to("Columns")
    click(again, "Start again")
    assert "This is a guess" in read(qtbot, again.columns)
    assert again.analysis.dataset is None


def test_unread_votes_are_one_click_away(qtbot):
    window = opened(qtbot, LAYOUTS / "signed_votes.csv")
    match(qtbot, window, {}, ["twist"])
    click(window, "Read it as: Most vote")
    read(qtbot, window.columns)
    assert window.analysis.dataset.ratings.table["least"].sum() == 24


def test_a_column_per_annotator_is_pointed_at(qtbot):
    window = opened(qtbot, LAYOUTS / "a_column_per_annotator.csv")
    form = window.columns.form
    QTest.keyClicks(form.other, "twist\r")
    read(qtbot, window.columns)

    def tick(dialog):
        for row in (2, 3, 4):
            click_row(dialog.headings, row)
        click(dialog, "Use these")

    with answering(tick):
        QTest.keyClick(form.boxes["annotator"], Qt.Key.Key_End)
    assert "24 ballots from 3 annotators" in read(qtbot, window.columns)


def test_words_and_a_folder(qtbot):
    window = opened(qtbot, LAYOUTS / "words.csv")
    match(qtbot, window, {}, ["twist"])
    assert "“Agree” is not a plain number" in seen(window)
    QTest.keyClicks(window.columns.form.points, "Strongly disagree, Disagree, Neutral, Agree, Strongly agree\r")
    assert "24 ballots" in read(qtbot, window.columns)

    window = opened(qtbot, LAYOUTS / "a_file_per_annotator" / "ivy.csv")
    click(window, "Its folder has a file per annotator")
    read(qtbot, window.columns)
    click(window, "Choose myself")
    read(qtbot, window.columns)
    click(window, "Read the votes alone")
    assert "24 ballots from 3 annotators, on 8 stems and 3 sources, with votes alone" in read(qtbot, window.columns)


@pytest.mark.parametrize(
    ("name", "summary"),
    [
        ("several_samples.csv", "12 endings in all"),
        ("nested_by_rater.json", "6 ballots from 2 annotators, on 3 stems and 2 sources"),
        ("graded_preference.csv", "1 ballot (tie)"),
    ],
)
def test_a_guess_is_neither_used_nor_remembered_until_it_is_accepted(qtbot, name, summary):
    window = opened(qtbot, FIELD / name, guess=True)
    window.columns.form.high.setValue(6)
    assert "This is a guess" in read(qtbot, window.columns)
    assert (window.analysis.dataset, window.columns.go.isEnabled()) == (None, False)
    window.close()
    window = opened(qtbot, FIELD / name, guess=True)
    click(window, "Accept the guess")
    assert summary in read(qtbot, window.columns)
    window.close()
    assert opened(qtbot, FIELD / name, guess=True).analysis.dataset is not None


@pytest.mark.parametrize(("answer", "ballots"), [("Leave such rows out", "2 ballots"), ("Keep them", "3 ballots")])
def test_a_doubtful_status_is_settled_with_one_click(qtbot, saved, answer, ballots):
    states = {"s1": "final", "s2": "final", "s3": "draft"}
    rows = [f"{stem},{source},ivy,human,{state}" for stem, state in states.items() for source in ("human", "bot")]
    window = opened(qtbot, saved("\n".join(["stem_id,source,annotator,winner,story_state", *rows])))
    assert "“draft” may mean that the row does not count" in seen(window.columns.banner)
    click(window, answer)
    assert ballots in read(qtbot, window.columns)


def pick(box, text):
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)


@pytest.mark.parametrize(
    ("name", "way", "heading", "typed"),
    [
        ("source_inside_id.csv", "Part of a column…", "story", [""]),
        ("key_column.csv", "From a key column…", "human_side", ["human", "bot"]),
    ],
)
def test_a_source_is_split_from_an_id_or_read_from_a_key(qtbot, name, way, heading, typed):
    window = opened(qtbot, FIELD / name)

    def fill(dialog):
        pick(dialog.heading, heading)
        for line, text in zip(dialog.lines, typed, strict=True):
            QTest.keyClicks(line, text)
        click(dialog, "Use this")

    match(qtbot, window, {}, ["twist"])
    with answering(fill):
        pick(window.columns.form.boxes["source"], way)
    read(qtbot, window.columns)
    assert window.analysis.dataset.ratings.table.groupby("source")["twist"].mean().to_dict() == {"human": 4, "bot": 2}


def test_words_for_a_vote_are_typed(qtbot):
    window = opened(qtbot, FIELD / "graded_preference.csv")
    assert "Words for a vote" in seen(window.columns.banner)
    QTest.keyClicks(window.columns.form.recode, "a-much-better=A, a-bit-better = A, b-bit-better=B, b-much-better=B\r")
    assert "5 ballots" in read(qtbot, window.columns)


def test_the_same_page_serves_an_import(qtbot, tmp_path):
    endings = tuple(Ending(source, f"An ending {n}.") for n, source in enumerate(("human", "owl", "wren")))
    stems = [Stem(f"s{n}", "A stem.", endings) for n in range(1, 9)]
    create_study(tmp_path / "a.study", stems, codebook=bare_codebook(["fun", "sense"]))
    lead = open_file(tmp_path / "a.study")
    turn_to(lead, "Collect")

    def point(dialog):
        assert "This is a guess" in read(qtbot, dialog.page)
        assert not dialog.page.go.isEnabled()
        click(dialog, "Choose myself")
        assert "each criterion’s column" in read(qtbot, dialog.page)
        dialog.pages = [dialog.page]
        match(qtbot, dialog, {"fun": "twist"}, [])
        click(dialog, "Import")

    with answering(LAYOUTS / "side_by_side.csv", point):
        click(lead, "Import ratings…")
    wait_for(lambda: lead.inbox.news)
    assert load_ratings(tmp_path / "a.study").table["fun"].sum() == pd.read_csv(LAYOUTS / "tidy.csv")["twist"].sum()
