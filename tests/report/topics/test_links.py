"""The findings on criteria and sources, on simulated studies whose truth is known and easy to get wrong."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from surprise_annotator import analyze
from surprise_annotator.analysis.results import Grade, Missing, Step
from surprise_annotator.report.drawing import render
from surprise_annotator.report.topics import links, shapes, source_ratings, winners

TESTS = Path(__file__).parents[2]


@cache
def misleading(name):
    return analyze(TESTS / "inputs" / "misleading" / f"{name}.csv", bootstrap=0)


def test_the_usual_study_in_three_lines(case):
    # The odds ratios, the share and the interval are R's, in paper_shape.findings.json.
    findings = [*winners.summary(case("paper_shape")), *links.summary(case("paper_shape"))]
    assert [finding.text for finding in findings] == [
        "Endings by human were voted most surprising most often (58 of 120 ballots), but were not clearly placed above "
        "those by gpt4_few (57 to 43). Endings by phi3 came last.",
        "Endings rated lower on predictable (OR = 0.43 per point, 95% CI [0.29, 0.64]) were more often voted most "
        "surprising. This holds for readers in general.",
        "So were endings rated higher on initiatory (OR = 1.97) and important (OR = 1.53). Four annotators are too few "
        "to say this of other readers.",
    ]


def test_a_link_that_the_correction_takes_says_so(case):
    term = case("paper_shape").ballot_model.terms["valence"]
    assert (term.p < 0.05, term.grade, term.lowered_by) == (True, Grade.UNCLEAR, Step.CORRECTION)
    assert "valence is no longer clear after the correction for testing six" in links.finding(case("paper_shape"))


def test_two_sources_that_write_alike_make_no_leader_of_a_third():
    (found,) = misleading("like_rivals").source_choice_model.comparisons
    assert (found.grade, found.last_grade) == (Grade.UNCLEAR, Grade.READERS)
    assert winners.finding(misleading("like_rivals")).endswith("within 40 to 60. Endings by phi3 came last.")


def test_readers_who_all_read_everything_make_no_leader_for_readers_in_general():
    results = misleading("everybody_reads_everything")
    assert results.source_choice_model.comparisons[0].grade is not Grade.READERS
    assert "readers in general" not in winners.finding(results)


@pytest.mark.parametrize(
    ("name", "key", "why"),
    [
        ("source_does_the_work", "post_dictable", "Post-dictable are no longer clear once source is allowed for."),
        ("first_ending_spoils", "predictable", "Predictable is no longer clear once source and position are allowed"),
    ],
)
def test_a_criterion_is_not_credited_with_the_effect_of_source_or_order(name, key, why):
    term = misleading(name).ballot_model.terms[key]
    assert (term.reader_p_fdr < 0.05, term.grade, term.lowered_by) == (True, Grade.UNCLEAR, Step.ADJUSTMENT)
    assert why in links.finding(misleading(name))


def test_a_source_that_always_comes_first_cannot_be_told_apart_from_position():
    text = winners.summary(misleading("one_order"))[0].text
    assert "although this cannot be told apart from position" in text
    assert "This holds" not in text


def test_a_peak_is_named_and_drawn():
    results = misleading("peak_in_the_middle")
    curve = results.shapes["predictable"].curve
    assert curve.turn == pytest.approx(3, abs=0.4)
    assert np.argmax([point.odds_ratio for point in curve.points]) == 2
    text = links.finding(results)
    assert (
        "Predictable is a curve: the odds of being voted most surprising rose to a peak near 2.7, and then fell" in text
    )
    assert text.count("Predictable") == 1
    assert b"Odds against a rating of 3" in render(shapes.curves_chart(results), "svg")


def test_straight_links_get_no_curve_and_no_figure(case):
    assert shapes.curves_chart(case("paper_shape")) is None


def test_a_scale_of_two_points_has_no_curve(table, run):
    rows = table("paper_shape")
    assert isinstance(run(rows.assign(valence=rows["valence"].clip(2, 3))).shapes["valence"].p, Missing)


def test_private_liking_is_said_in_the_summary():
    results = misleading("private_liking")
    assert not any(term.is_clear for term in results.others_model.terms.values())
    assert links.summary(results)[-1].text.endswith("so this may be private liking and not a quality of the text.")


def test_private_liking_is_not_blamed_where_others_ratings_merely_lack_power():
    finding = links.finding(misleading("peak_in_the_middle"))  # Its effects are real.
    assert "may be private liking" not in finding
    assert "too uncertain to tell private liking from a quality of the text" in finding


def test_ratings_that_one_source_lacks_more_often_are_said_to_be_missing():
    results = misleading("blanks_by_source")
    assert "Post-dictable were more often left blank for phi3 than for human" in source_ratings.finding(results)
    assert source_ratings.finding(results).count("left blank") == 1
