"""Planted differences in simulated ratings, and what a report and its bundle say of them."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from surprise_annotator import analyze
from surprise_annotator.analysis.comparing.results import Family
from surprise_annotator.analysis.results import Grade
from surprise_annotator.report.palette import LIGHT
from surprise_annotator.report.topic import Evidence, Output
from surprise_annotator.report.topics import links
from surprise_annotator.report.topics.comparing import findings, topic
from tests.reference.simulate import simulate


def with_votes(table, appeal):
    """The table with new most votes, which follow this appeal of each row."""
    noisy = appeal.astype(float) + np.random.default_rng(1).gumbel(size=len(table))
    best = noisy.groupby([table["stem_id"], table["annotator"]]).transform("max")
    return table.assign(most=(noisy == best).astype(int)).drop(columns="least")


def planted(column, stems=24, annotators=10):
    """Valence raises the odds in the one half of the stems or readers, and lowers them in the other."""
    table = simulate(stems, annotators, seed=2)
    is_even = table[column].str[-1].astype(int) % 2 == 0
    table["kind"] = np.where(is_even, "sunny", "gloomy")
    return with_votes(table, table["valence"] * np.where(is_even, 0.9, -0.9))


@pytest.mark.parametrize(("column", "by"), [("stem_id", "by kind"), ("annotator", "by kind of reader (kind)")])
def test_a_planted_difference_is_one_sentence_and_replaces_no_clear_link(column, by):
    results = analyze(planted(column), by="kind", bootstrap=0)
    assert results.ballot_model.terms["valence"].grade is Grade.UNCLEAR
    (finding,) = [line for line in results.as_dict()["findings"] if line.startswith("The link of Valence")]
    assert re.fullmatch(
        rf"The link of Valence with the vote differed {re.escape(by)}: OR = 0\.\d\d per point for “gloomy” and "
        r"[1-4]\.\d\d for “sunny”\.",
        finding,
    )
    in_full = findings.finding(results, "kind", results.by["kind"], [Family.CRITERIA])
    assert re.search(r"“sunny” \(corrected p [<=] \.0\d\d\), which holds for readers in general\.", in_full)
    overall = links.finding(results)
    assert f"The link of Valence with the vote differs {by}" in overall
    assert "Valence" not in overall.partition("no clear link")[2]
    assert "any criterion" not in repr(results)


def test_a_ready_made_question_is_named_in_words_and_odds_near_one_have_two_places():
    results = analyze(planted("annotator").rename(columns={"kind": "reads_fiction"}), by="reads_fiction", bootstrap=0)
    assert "differed by how often readers read fiction: OR" in repr(results)
    assert "reads_fiction" not in repr(results)
    assert findings.value_phrase(results, Family.CRITERIA, -0.0001) == "1.00"


def test_kinds_of_reader_differ_only_by_the_test_for_readers_in_general():
    table = simulate(60, 4, seed=2)
    table["kind"] = np.where(table["annotator"] < "sim03", "young", "old")
    table = with_votes(table, table["valence"] * (table["annotator"] == "sim01") * 3)
    difference = analyze(table, by="kind", bootstrap=0).by["kind"].differences["old"]["young"].criteria["valence"]
    assert difference.p_fdr < 0.05 < difference.reader_p_fdr
    assert difference.grade is Grade.UNCLEAR


@pytest.mark.parametrize(
    ("appeal", "verb"),
    [
        ((-2, -1, -0.3), "narrowed"),
        ((-0.7, -1, -2.5), "widened"),
        ((0, -1, -2), "opened"),
        ((-1, 0, 1), "was reversed"),
        ((-1,) * 3, "did not clearly change"),
    ],
)
def test_the_finding_on_the_gap_is_one_sentence(appeal, verb):
    order, table = ["phi3", "gpt4_zero", "gpt4_few"], simulate(40, 8, seed=2)
    table = with_votes(table, table["source"].map(dict(zip(order, appeal, strict=True))).fillna(0))
    (finding,) = [line for line in analyze(table, order=order, bootstrap=0).as_dict()["findings"] if "gap to" in line]
    assert finding.startswith(f"The gap to human {verb} from phi3 (")
    assert finding.count(". ") == 0


@pytest.fixture
def reported(cli, tmp_path, monkeypatch):
    """The text of a report on a table, and the ratings in its bundle."""
    from surprise_annotator.report import formats

    draw = formats.render
    monkeypatch.setattr(formats, "render", lambda chart, kind: draw(replace(chart, draw=lambda *_: None), kind, dpi=9))

    def report(table, *options):
        table.to_csv(tmp_path / "in.csv", index=False)
        cli("report", tmp_path / "in.csv", "--bootstrap", 0, "--out", tmp_path / "r.html", "--bundle", *options)
        return (tmp_path / "r.html").read_text(encoding="utf-8"), pd.read_csv(tmp_path / "r-bundle" / "ratings.csv")

    return report


def test_a_kind_with_fewer_than_five_readers_shows_only_with_names_and_never_in_a_bundle(reported):
    table = planted("annotator", stems=8, annotators=9)
    text, bundle = reported(table, "--by", "kind")
    assert "sunny" not in text
    assert "fewer than 5 people" in text
    assert "kind" not in bundle
    text, bundle = reported(table, "--by", "kind", "--names")
    assert "sunny" in text
    assert "kind" not in bundle


def test_a_bundle_holds_readers_attributes_only_if_five_share_each_combination(reported, tmp_path):
    table = planted("annotator", stems=8)
    table = table.assign(
        age=np.where(table["annotator"] < "sim06", "young", "old"),
        genre=np.where(table["stem_id"] < "s005", "comic", "horror"),
    )
    text, bundle = reported(table, "--by", "kind")
    assert "sunny" in text
    assert {"kind", "age", "genre"} & set(bundle) == {"kind"}
    _, bundle = reported(table, "--by", "kind", "--by", "age", "--by", "genre")
    assert {"kind", "age", "genre"} & set(bundle) == {"genre"}
    assert "kind and age cannot be given" in (tmp_path / "r-bundle" / "README.txt").read_text(encoding="utf-8")


def test_a_further_difference_does_not_borrow_the_grade_of_the_first():
    table = planted("stem_id")
    sign = np.where(table["kind"] == "sunny", 1, -1)
    table = with_votes(table.assign(least=0), (table["valence"] + table["important"]) * sign * 0.9)
    results = analyze(table, by="kind", bootstrap=0)
    found = results.by["kind"]
    tests = found.differences["gloomy"]["sunny"].criteria
    assert "So did the link of" in findings.finding(results, "kind", found, [Family.CRITERIA])
    tests["important"] = replace(tests["important"], grade=Grade.ANNOTATORS)
    assert "So did the link of Important with the vote, which holds for these annotators." in findings.finding(
        results, "kind", found, [Family.CRITERIA]
    )


def test_beside_a_level_that_is_too_small_the_other_keeps_its_figure_and_the_reason_is_given():
    table = simulate(20, 4, seed=2)
    table["kind"] = np.where(table["stem_id"] == "s001", "rare", "usual")
    evidence = Evidence(analyze(table, by="kind", bootstrap=0), "a", "a.csv", False, None)
    (in_report,) = topic.parts(evidence, Output.REPORT)
    (on_page,) = topic.on_page("Regression", evidence, Output.DASHBOARD)
    for section in (in_report, on_page):
        assert "Not everything could be tested for “rare”." in section.blocks[0]
        figure = Figure()
        section.blocks[1].draw(figure, LIGHT)
        dots = {line.get_label().strip(): len(line.get_xdata()) for line in figure.axes[0].lines}
        assert (dots["rare"], dots["usual"]) == (0, 6)
