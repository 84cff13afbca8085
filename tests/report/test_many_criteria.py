import random
import shutil
import subprocess
from itertools import combinations

import pandas as pd
import pytest

from surprise_annotator import analyze
from surprise_annotator.report.description import PAGE_HEIGHT
from surprise_annotator.report.many_criteria import bands, charts_in_turn
from surprise_annotator.report.topics.source_ratings import distributions_chart, ratings_table
from tests.rated import REFERENCE

LAYOUTS = REFERENCE.parent / "inputs" / "layouts"


@pytest.mark.parametrize("scale", [range(1, 6), range(11), range(1, 13), range(1, 21), range(-50, 51), range(1, 101)])
def test_bands_hold_each_point_once(scale):
    assert [point for band in bands(scale).values() for point in band] == list(scale)
    assert len(bands(scale)) <= 11


def test_a_scale_of_a_hundred_is_counted_in_tens():
    table = ratings_table(analyze(LAYOUTS / "scale_0_100.csv", criteria="twist", scale=(0, 100), bootstrap=0))
    assert [column.heading for column in table.columns[-2:]] == ["80–89", "90–100"]
    assert [sum(cell.value for cell in row[-10:]) for row in table.rows] == [24] * 3


def test_fifty_criteria_are_drawn_on_pages_that_hold_them():
    tidy = pd.read_csv(LAYOUTS / "tidy.csv")
    many = tidy[["stem_id", "source", "annotator"]].assign(**{f"c{n}": tidy["twist"] for n in range(50)})
    charts = list(charts_in_turn(analyze(many, criteria=many.columns[3:], bootstrap=0), distributions_chart))
    assert len({chart.name for chart in charts}) == 5
    assert charts[-1].caption.endswith("Criteria 41 to 50 of 50.")
    assert max(chart.height for chart in charts) <= PAGE_HEIGHT


def test_a_bundle_of_several_pairs_on_a_stem_reads_back_and_refits(tmp_path, cli):
    rng = random.Random(1)
    rows = [
        (stem, person, *pair, rng.randint(1, 5), rng.randint(1, 5), rng.choice("AB"))
        for stem in range(6)
        for person in ("ivy", "kit")
        for pair in combinations(("human", "owl", "wren"), 2)
    ]
    headings = ["stem_id", "annotator", "source_A", "source_B", "fun_A", "fun_B", "winner"]
    pd.DataFrame(rows, columns=headings).to_csv(path := tmp_path / "pairs.csv", index=False)
    cli("report", path, "--criteria", "fun", "--bootstrap", 0, "--out", tmp_path / "a.xlsx", "--bundle")
    first, again = (analyze(each, criteria="fun", bootstrap=0) for each in (path, tmp_path / "a-bundle/ratings.csv"))
    assert first.counts.ballots == again.counts.ballots == 36
    assert again.ballot_model.loglik == pytest.approx(first.ballot_model.loglik)
    if shutil.which("Rscript"):
        said = subprocess.run(["Rscript", "refit.R"], cwd=tmp_path / "a-bundle", capture_output=True, text=True).stdout
        assert f"Ballot model: log-likelihood {first.ballot_model.loglik:.6f}" in said
