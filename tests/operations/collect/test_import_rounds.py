"""A table's ballots go to the round that they are from."""

import pandas as pd
import pytest

from surprise_annotator.operations.decide.rounds import start_round
from surprise_annotator.operations.study import change_study
from tests.lives import agree_perfectly, piloted, revised_codebook
from tests.rated import answered
from tests.studies import make_study

SAME_STEMS = [f"by-saki-{n}" for n in range(3)]


@pytest.mark.parametrize("codebook", [None, revised_codebook()])
def test_an_export_from_before_the_second_round_does_not_become_that_rounds(cli, tmp_path, codebook):
    path, table = answered(tmp_path / "a.study", make_study()), tmp_path / "old.csv"
    cli("export", path, "--out", table)
    assert "round" not in pd.read_csv(table)
    change_study(path, start_round, "main", stems="all", previous="pilot", codebook=codebook)
    before = path.read_bytes()
    refusal = cli("import", path, table, status=1).stderr
    assert "repeats 6 ballots of round “pilot”" in refusal
    assert "--round" in refusal
    assert path.read_bytes() == before
    assert "Round “pilot”: Nothing new." in cli("import", path, table, "--round", "pilot").stdout
    assert "Round “main”: Added 6 ballots." in cli("import", path, table, "--round", "main").stdout


def test_an_export_says_its_round_even_where_this_copy_lacks_its_ballots(cli, tmp_path):
    path, table = piloted(tmp_path), tmp_path / "pilot.csv"
    cli("export", path, "--out", table)
    rows = pd.read_csv(table)
    assert set(rows["round"]) == {"pilot"}
    rows.assign(annotator=rows["annotator"] + " 2").to_csv(table, index=False)
    change_study(path, start_round, "main", stems=SAME_STEMS)
    assert "is from round “pilot”" in cli("import", path, table, status=1).stderr


def test_new_ratings_of_the_same_stems_go_to_the_latest_round_unasked(cli, tmp_path):
    path, table = piloted(tmp_path), tmp_path / "main.csv"
    change_study(path, start_round, "main", stems=SAME_STEMS)
    before = path.read_bytes()
    agree_perfectly(path)
    cli("export", path, "--out", table)
    pd.read_csv(table).assign(round=1).to_csv(table, index=False)  # Another tool's column, which names no round.
    path.write_bytes(before)
    assert "Round “main”: Added 9 ballots." in cli("import", path, table).stdout


@pytest.mark.parametrize(
    ("contents", "name"), [("endings", "pilot"), ("clues", "pilot"), ("questions", "pilot"), ("stories", "main")]
)
def test_every_export_of_one_round_says_which(cli, tmp_path, contents, name):
    path = piloted(tmp_path)
    change_study(path, start_round, "main", stems=SAME_STEMS)
    assert f"of round “{name}”" in cli("export", path, "--what", contents, "--out", tmp_path / "out.csv").output
