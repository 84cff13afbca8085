from pathlib import Path

import pytest

from surprise_annotator.analysis.options import Options
from surprise_annotator.operations.exchange.dataset import Dataset
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.report import outline
from surprise_annotator.report.compose import compose
from surprise_annotator.report.description import Chart
from surprise_annotator.report.drawing import render
from surprise_annotator.report.topic import Evidence
from tests.tagged import tagged_table

TITLE = "Tags and foresight"


def evidence_of(table):
    ratings = load_ratings(table, criteria=["predictable"])
    return Evidence.with_codes(Dataset(Path("tags.csv"), ratings), Options(bootstrap=0))


def section_of(table):
    return next(section for section in compose(evidence_of(table)).sections if section.title == TITLE)


def test_the_report_has_one_short_section_with_the_planted_findings():
    tags, foresight, chart = section_of(tagged_table()).blocks
    assert "pine were tagged “Cliché” more often than those by human, by 31 percentage points (95% CI [14, 49])" in tags
    assert "“Cliché” (OR = 0.25, 95% CI [0.14, 0.46]) were less often voted most surprising" in tags
    assert "Loose ends" not in tags
    assert "77% of the 98 ballots" in foresight
    assert "oak were foreseen more often than those by human, by 24 percentage points" in foresight
    assert "rated higher on Predictable (difference 0.86 points" in foresight
    assert "(OR = 0.48, 95% CI [0.23, 0.99]) is not clear once source is allowed for" in foresight
    assert "A filled triangle marks a gap from human that holds for readers in general" in chart.caption


def test_the_summary_takes_one_line_and_the_sources_page_the_section():
    evidence = evidence_of(tagged_table())
    assert sum("tagged" in line or "foreseen" in line for line in outline.summary(evidence.results)) == 1
    assert TITLE in [section.title for section in outline.dashboard(evidence, "Sources")]


def test_without_tags_the_report_says_nothing_of_them():
    report = compose(evidence_of(tagged_table().iloc[:, :5]))
    assert not any("tag" in str(section).lower().split() or section.title == TITLE for section in report.sections)


def test_foreseen_endings_that_never_win_are_counted_though_they_have_no_odds_ratio():
    table = tagged_table()
    table["tag_foreseen"] *= 1 - table["most"]
    assert "most surprising on 0 of 98 ballots, where chance would give 28" in section_of(table).blocks[1]


def test_a_tag_that_one_source_always_gets_is_not_called_no_gap():
    table = tagged_table()
    finding = section_of(table.assign(tag_cliche=(table["source"] == "oak").astype(int))).blocks[0]
    assert "by 100 percentage points, but this could not be tested" in finding
    assert "No source showed" not in finding


THIN = {
    "one ballot": lambda table: table[:3].assign(tag_foreseen=[1, 0, 0], tag_cliche=[0, 1, 0]),
    "one annotator": lambda table: table[table["annotator"] == "sim1"],
    "one source": lambda table: table[table["source"] == "oak"].drop(columns="most"),
    "no votes": lambda table: table.drop(columns="most"),
    "never given": lambda table: table.assign(tag_cliche=0, tag_loose_ends=0, tag_foreseen=0),
    "always given": lambda table: table.assign(tag_cliche=1, tag_loose_ends=1, tag_foreseen=1),
    "not asked of the reference": lambda table: table.assign(
        tag_cliche=table["tag_cliche"].where(table["source"] != "human")
    ),
}


@pytest.mark.parametrize("case", THIN)
def test_thin_data_gives_whole_sentences_and_a_figure(case):
    *paragraphs, chart = section_of(THIN[case](tagged_table())).blocks
    assert len(paragraphs) == 2
    assert all(text.endswith(".") and "nan" not in text.split() and "Missing" not in text for text in paragraphs)
    assert isinstance(chart, Chart)
    assert render(chart, "png")


def test_the_leads_order_of_sources_moves_the_rows_and_not_the_reference():
    ratings = load_ratings(tagged_table(), criteria=["predictable"])
    evidence = Evidence.with_codes(Dataset(Path("tags.csv"), ratings), Options(bootstrap=0, order=("pine", "oak")))
    section, folded = (part for part in outline.dashboard(evidence, "Sources") if part.title.startswith(TITLE))
    assert "pine were tagged “Cliché” more often than those by human" in section.blocks[0]
    assert [row[1] for row in folded.tables[1].rows[:3]] == ["human", "pine", "oak"]
