import krippendorff
import numpy as np
import pandas as pd
import pytest

from surprise_annotator.analysis.options import Options
from surprise_annotator.analysis.run import analyze_ratings
from tests.reference.simulate import CRITERIA, simulate
from tests.simulated import ODD, as_ratings, with_odd_annotators


def flagged(results):
    return {name: [flag.kind for flag in one.flags] for name, one in results.annotators.items() if one.flags}


def test_three_annotators_worked_by_hand(run):
    answers = {"ann": [(5, 1), (3, 0)], "bo": [(4, 1), (1, 0)], "cy": [(2, 0), (2, 1)]}
    rows = [("s", source, name, *cell) for name, own in answers.items() for source, cell in zip("xy", own, strict=True)]
    results = run(pd.DataFrame(rows, columns=["stem_id", "source", "annotator", "twist", "most"]))
    ann, bo, _ = results.annotators.values()
    assert (ann.leniency["twist"], bo.leniency["twist"], bo.distance) == pytest.approx((1.75, -0.5, 1))
    assert (ann.vote_agreement, ann.vote_agreement_chance) == (0.5, 0.5)
    assert [(p.first, p.second, p.distance, p.vote_agreement) for p in results.pairs] == [
        ("ann", "bo", 1.5, 1),
        ("ann", "cy", 2, 0),
        ("bo", "cy", 1.5, 0),
    ]
    assert [(d.source, d.lowest, d.highest, d.most) for d in results.disputes] == [("x", 2, 5, 2), ("y", 1, 3, 1)]
    assert [d.adi for d in results.disputes] == pytest.approx([10 / 9, 2 / 3])


def test_alpha_without_somebody_is_the_alpha_of_the_rest(table, case):
    matrix = table("uneven").pivot(index="annotator", columns=["stem_id", "source"], values="important")
    for name, one in case("uneven").annotators.items():
        expected = krippendorff.alpha(matrix.drop(name).to_numpy(), level_of_measurement="ordinal")
        assert one.alpha_without["important"] == pytest.approx(expected)


def test_pairs_use_the_ratings_that_both_gave(table, case):
    rows = table("uneven").set_index(["annotator", "stem_id", "source"])[CRITERIA]
    ratings = rows.stack(future_stack=True).unstack("annotator")
    assert len(case("uneven").pairs) == 21
    for pair in case("uneven").pairs:
        both = ratings[[pair.first, pair.second]].dropna()
        centred = both - both.groupby(level=-1).transform("mean")
        assert pair.distance == pytest.approx((both[pair.first] - both[pair.second]).abs().mean())
        assert pair.correlation == pytest.approx(centred.corr().iloc[0, 1])


def test_those_in_the_middle_are_not_flagged_for_the_company_that_they_keep(run):
    rows = simulate(60, 5, seed=2)
    rows[CRITERIA] = rows[CRITERIA].add(rows["annotator"].map({"sim01": -1, "sim02": -1}).fillna(0), axis=0).clip(1)
    # sim03 shares stems only with the two severe annotators.
    first_half = rows["stem_id"] <= "s030"
    rows = rows[np.where(first_half, rows["annotator"] <= "sim03", rows["annotator"] != "sim03")]
    results = run(rows)
    assert results.annotators["sim03"].mean_leniency > 0.5
    assert flagged(results) == {"sim01": ["severe"], "sim02": ["severe"]}


def test_each_odd_annotator_is_flagged_for_the_right_reason_and_the_honest_rarely(run):
    studies = [flagged(run(with_odd_annotators(30, 4, seed))) for seed in range(8)]
    for name, kind in ODD.items():
        assert {tuple(study[name]) for study in studies if name in study} == {(kind,)}
        assert sum(name in study for study in studies) >= 7
    assert sum(len(study.keys() - ODD.keys()) for study in studies) <= 2  # of 32


def test_reversing_one_criterion_names_it(run):
    (flag,) = run(with_odd_annotators(30, 4, 1, ["predictable"])).annotators["sim02"].flags
    assert (flag.kind, flag.criteria) == ("reversed scale", ("predictable",))


@pytest.mark.parametrize("name", ["paper_shape", "perfect_agreement", "constant_criterion"])
def test_honest_annotators_are_not_flagged(case, name):
    assert flagged(case(name)) == {}


def test_where_nobody_agrees_nobody_stands_out(run):
    rows = simulate(30, 5, seed=1)
    rows[CRITERIA] = np.random.default_rng(1).integers(1, 6, (len(rows), 6))
    assert flagged(run(rows)) == {}


@pytest.mark.parametrize(("criteria", "named"), [(CRITERIA, ()), (["valence"], ("valence",))])
def test_the_same_answer_every_time(table, run, criteria, named):
    rows = table("paper_shape")
    rows.loc[rows["annotator"] == "sim02", criteria] = 3
    results = run(rows)
    assert flagged(results) == {"sim02": ["same answer"]}
    assert results.annotators["sim02"].flags[0].criteria == named


def test_always_voting_for_the_first_place(table, run):
    rows = table("paper_shape")
    draw = np.random.default_rng(1).random(len(rows)) - rows["most"] * (rows["annotator"] == "sim04")
    results = run(rows.assign(position=draw.groupby([rows["stem_id"], rows["annotator"]]).rank()))
    assert flagged(results) == {"sim04": ["same answer"]}
    assert "place 1" in results.annotators["sim04"].flags[0].reason


@pytest.mark.parametrize(("words", "seconds", "fast"), [(3000, 299, 5), (3000, 301, 0), (0, 23, 5), (0, 25, 0)])
def test_ballots_too_fast_to_have_been_read(table, words, seconds, fast):
    rows = table("paper_shape")
    rows["seconds"] = np.where((rows["annotator"] == "sim03") & (rows["stem_id"] <= "s005"), seconds, 900)
    stems = pd.DataFrame({"words_to_read": words}, index=rows["stem_id"].unique())
    results = analyze_ratings(as_ratings(rows, stems=stems), Options(bootstrap=0))
    assert (results.annotators["sim03"].too_fast, results.annotators["sim03"].median_seconds) == (fast, 900)
    assert flagged(results) == ({"sim03": ["too fast"]} if fast else {})
