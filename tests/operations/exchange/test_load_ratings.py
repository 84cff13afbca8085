from pathlib import Path

import pandas as pd
import pytest

from surprise_annotator.cli.advice import with_advice
from surprise_annotator.errors import Refused
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.study.codebook import bare_codebook

TESTS = Path(__file__).parents[2]
CLEAN = TESTS / "reference" / "paper_shape.csv"


def load(saved, extra_headings, *rows, **options):
    """Rows of one ballot, each with a source of its own."""
    lines = [f"s1;source{number};ann;{row}" for number, row in enumerate(rows)]
    path = saved("\n".join([f"stem_id;source;annotator;{extra_headings}", *lines]))
    return load_ratings(path, criteria=["fun"], **options).table


def values(column):
    return [None if pd.isna(value) else value for value in column]


def test_the_clean_file_reads_as_pandas_reads_it():
    expected = pd.read_csv(CLEAN)
    table = load_ratings(CLEAN).table
    assert list(table) == [*expected, "position", "seconds", "comment"]
    pd.testing.assert_frame_equal(table[expected.columns], expected, check_dtype=False)
    pd.testing.assert_frame_equal(load_ratings(expected).table, table)


def ballots_by_stem(table):
    """The answers, less the names of stems and annotators, which the awkward files change."""
    rows = table.sort_values("source").drop(columns=["position", "seconds", "comment"])
    answers = rows.columns.drop(["stem_id", "annotator"])
    return [
        sorted(
            sorted(ballot[answers].to_numpy().tolist() for _, ballot in group.groupby(inner))
            for _, group in rows.groupby(outer)
        )
        for outer, inner in (("stem_id", "annotator"), ("annotator", "stem_id"))
    ]


@pytest.mark.parametrize("path", sorted((TESTS / "inputs" / "same").iterdir()), ids=lambda path: path.name)
def test_awkward_files_hold_the_clean_files_ratings(path):
    assert ballots_by_stem(load_ratings(path).table) == ballots_by_stem(load_ratings(CLEAN).table)


@pytest.mark.parametrize(
    ("name", "row", "column", "cause"),
    [
        ("most_is_least", 2, "least", "both"),
        ("no_annotator_column", 1, "annotator", "missing"),
        ("rating_of_3_and_a_half", 11, "important", "“3.5” is not a whole number"),
        ("rating_of_6", 7, "valence", "“6” is outside the scale, 1 to 5"),
        ("row_given_twice", 34, "source", "repeats row 4"),
        ("two_most_votes", 3, "most", "in row 2"),
    ],
)
def test_a_fault_is_named_by_file_row_column_and_cause(name, row, column, cause):
    with pytest.raises(Refused, match=f"{name}.csv") as refusal:
        load_ratings(TESTS / "inputs" / "refused" / f"{name}.csv")
    (problem,) = refusal.value.problems
    assert (problem.row, problem.column) == (row, column)
    assert cause in problem.cause


def test_one_run_lists_every_fault_in_row_order(saved, faults):
    found = faults(load, saved, "Fun;most;seconds", "9;;", "3;maybe;", "x;;-1")
    assert found == [(2, "Fun"), (3, "most"), (4, "Fun"), (4, "seconds")]
    with pytest.raises(Refused, match=r"row 21, .*\n.*and 5 more"):
        load(saved, "fun", *["9"] * 25)


@pytest.mark.parametrize(
    "typed", ["4", " 4 ", "4.0", "4,0", "04", "4 - Agree", "4 – Agree", "4 (Agree)", "4: A", "4 ok"]
)
def test_ways_to_type_a_four(saved, typed):
    assert values(load(saved, "fun", typed)["fun"]) == [4]


@pytest.mark.parametrize(
    "typed", ["3-4", "3 or 4", "4/5", "4?", "3,5", "3.5 - Agree", "Agree", "TRUE", "0", "inf", "1,000"]
)
def test_an_unclear_rating_is_not_guessed(saved, faults, typed):
    assert faults(load, saved, "fun", typed) == [(2, "fun")]


def test_missing_ratings(saved):
    assert values(load(saved, "fun", "", "NA", "n/a", "2")["fun"]) == [None, None, None, 2]


def test_blanks_are_zero_beside_a_mark_and_an_unmarked_vote_is_missing(saved):
    table = load(saved, "fun;most;least", "1;;0", "2;✓;0", "3;FALSCH;")
    assert values(table["most"]) == [0, 1, 0]
    assert values(table["least"]) == [None] * 3


def test_ids_are_text_less_their_spaces(saved):
    path = saved("stem_id,source,annotator,fun\n007,a,NA,1\n 7 ,a,Zoe\u0308,1\nNA,a,Zo\u00eb,1\n".encode("utf-8-sig"))
    table = load_ratings(path, criteria=["fun"]).table
    assert list(table["stem_id"]) == ["007", "7", "NA"]
    assert list(table["annotator"]) == ["NA", "Zoë", "Zoë"]


@pytest.mark.parametrize(("typed", "seconds"), [(("90", "90"), 90), (("90", ""), 90), (("12,5", "30"), 42.5)])
def test_seconds_are_the_ballots(saved, typed, seconds):
    assert values(load(saved, "fun;seconds", *(f"1;{time}" for time in typed))["seconds"]) == [seconds] * 2


def test_a_position_is_used_once_in_a_ballot(saved, faults):
    assert faults(load, saved, "fun;position", "1;2", "1;2") == [(3, "position")]


def test_a_scale_may_start_below_one(saved):
    assert values(load(saved, "fun", "-2 - Dull", "−1", "0", scale=(-2, 2))["fun"]) == [-2, -1, 0]


def test_criteria_pick_from_the_codebook_in_their_own_order():
    ratings = load_ratings(CLEAN, criteria=["valence", "Post-Dictable"])
    assert ratings.codebook.keys == ("valence", "post_dictable") == tuple(ratings.table.columns[3:5])
    assert load_ratings(CLEAN, scale=(0, 6)).codebook.scale == range(7)
    with pytest.raises(Refused, match="no criterion “fun”"):
        load_ratings(CLEAN, criteria=["fun"], codebook=bare_codebook(["valence"]))
    with pytest.raises(Refused, match="scale is 1–5") as refusal:
        load_ratings(CLEAN, codebook=bare_codebook(["valence"]), scale=(1, 7))
    assert "Leave out --scale" in with_advice(refusal.value)


@pytest.mark.parametrize(("annotator", "people"), [("judge_slot", 3), ("rater", 22)])
def test_hanna(public_data, annotator, people):
    path, criteria = public_data / "hanna" / "ratings.csv", ["Relevance", "Surprise"]
    table = load_ratings(path, {"stem_id": "prompt_id", "source": "system", "annotator": annotator}, criteria).table
    assert list(table[["stem_id", "source", "annotator"]].nunique()) == [96, 11, people]
    assert (table[criteria] == pd.read_csv(path)[criteria]).all(axis=None)
    assert table["most"].isna().all()
