"""Rows that a table marks as no real work. All the ratings are simulated."""

import pandas as pd
import pytest

from surprise_annotator.errors import Refused
from surprise_annotator.operations.exchange.load_ratings import load_ratings


def table(heading, *cells):
    """A row for each cell, and two rows for each annotator."""
    rows = [("s1", ("human", "bot")[n % 2], f"reader {n // 2}", 3, cell) for n, cell in enumerate(cells)]
    return pd.DataFrame(rows, columns=["stem_id", "source", "annotator", "twist", heading])


def load(frame, **options):
    return load_ratings(frame, **{"criteria": ["twist"], **options})


@pytest.mark.parametrize(
    ("heading", "counts", "does_not"),
    [
        ("review", "accepted", "rejected"),
        ("Review result", "", "Reject"),
        ("QC", "pass", "FAIL"),
        ("approval", "approved", "rejected"),
        ("phase", "main", "Practice"),
        ("trial_type", "test", "practice_trial"),
        ("blockName", "main", "warm-up"),
        ("completed", "1", "0"),
        ("is_complete", "TRUE", "FALSE"),
        ("Finished?", "yes", "no"),
        ("submitted", "1", "0"),
        ("approved", "1", "0"),
        ("practice", "0", "1"),
        ("isPracticeTrial", "false", "true"),
        ("warm_up", "", "x"),
        ("abandoned", "0", "1"),
    ],
)
def test_rejected_unfinished_and_practice_rows_are_left_out_and_counted(heading, counts, does_not):
    frame = table(heading, counts, counts, does_not, does_not)
    ratings = load(frame)
    assert ratings.table["annotator"].tolist() == ["reader 0"] * 2
    assert list(ratings.rows_left_out.values()) == [2]
    assert len(load(frame, columns={"status": ""}).table) == 4


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("completed", ("0", "1", "2", "3")),
        ("practice", ("0", "1", "12", "30")),
        ("practice", ("0.0", "1.0", "2.5", "3.0")),
        ("complete_2", ("1", "1", "0", "0")),
        ("plot", ("returned", "abandoned", "failed", "lost")),
        ("comment", ("", "rejected", "", "draft")),
        ("phase", ("main", "main", "test", "test")),
    ],
)
def test_counts_and_words_about_something_else_leave_nothing_out(heading, cells):
    assert len(load(table(heading, *cells)).table) == 4


def test_a_criterion_or_a_column_to_compare_by_is_no_status():
    frame = table("complete", "1", "1", "0", "0")
    assert len(load(frame.drop(columns="twist"), criteria=["complete"], scale=(0, 1)).table) == 4
    assert len(load(frame, by=["complete"]).table) == 4
    assert len(load(table("story_state", "final", "final", "draft", "draft"), by=["story_state"]).table) == 4


@pytest.mark.parametrize(
    ("heading", "counts", "doubtful"),
    [
        ("round", "main", "practice"),
        ("story_state", "submitted", "draft"),
        ("verdict", "fine", "Rejected"),
        ("teil", "haupt", "practice"),
    ],
)
def test_a_column_that_may_or_may_not_be_about_the_work_is_asked_about(cli, saved, heading, counts, doubtful):
    frame = table(heading, counts, counts, doubtful, doubtful)
    with pytest.raises(Refused, match=f"“{heading}”.*“{doubtful}”"):
        load(frame)
    message = cli("analyze", saved(frame.to_csv(index=False)), "--criteria=twist", status=1).stderr
    assert f"--column status={heading}" in message
    assert "--column status=." in message
    assert len(load(frame, columns={"status": heading}).table) == 2
    assert len(load(frame, columns={"status": ""}).table) == 4
