import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from surprise_annotator import analyze, plan
from surprise_annotator.errors import Refused

TESTS = Path(__file__).parent
UNEVEN = TESTS / "reference" / "uneven.csv"


def test_a_dataframe_and_its_file_give_the_same_results():
    assert analyze(pd.read_csv(UNEVEN), bootstrap=0) == analyze(str(UNEVEN), bootstrap=0)


def test_frames_are_tidy_and_hold_rs_numbers():
    results, expected = analyze(UNEVEN, bootstrap=100), json.loads(UNEVEN.with_suffix(".json").read_text())
    terms = results.frames["ballot_model"].set_index("criterion")
    for key, term in expected["ballot_model"]["terms"].items():
        assert terms.loc[key, list(term)].to_dict() == pytest.approx(term, abs=1e-6)
    agreement = results.frames["agreement"]
    assert agreement["icc2"].isna().all()
    assert agreement["reason"].str.contains("every annotator").all()
    assert (agreement["adi_ci_low"] < agreement["adi"]).all()
    assert results.frames["position_bias"].attrs["reason"] == results.position_bias.reason
    for name, frame in results.frames.items():
        assert all(pd.api.types.is_scalar(cell) for cell in frame.to_numpy().ravel()), name


def test_results_print_as_their_findings():
    results = analyze(UNEVEN, bootstrap=0, exclude="sim01", groups={"gpt4": ["gpt4_few", "gpt4_zero"]})
    assert repr(results).startswith("Excluded from all results: sim01.")
    assert results.sources == ("human", "extra", "gpt4", "phi3")


def test_importing_the_package_and_its_commands_loads_no_statistics():
    script = "import sys, surprise_annotator.cli; print({'numpy', 'pandas', 'scipy', 'rich'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.strip() == "set()"


def test_looking_at_the_frames_does_not_change_the_plain_data():
    results = analyze(UNEVEN, bootstrap=0)
    before = json.dumps(results.as_dict())
    assert results.frames
    assert json.dumps(results.as_dict()) == before


def test_a_plan_is_the_commands_and_prints_as_its_answers(cli):
    made = plan(12, 6, per_stem=3, groups="readers", differs_in="valence", difference=4, studies=100)
    asked = ("--stems", 12, "--annotators", 6, "--per-stem", 3, "--groups", "readers", "--differs-in", "valence")
    assert made.as_dict() == json.loads(cli("plan", *asked, "--difference", 4, "--studies", 100, "--json").stdout)
    assert "the difference in Valence between two equal groups of readers takes" in repr(made)
    with pytest.raises(Refused, match="not of “genres”"):
        plan(12, 6, groups="genres")


def test_a_plan_takes_a_frame_as_its_pilot():
    pilot = pd.read_csv(TESTS / "reference" / "paper_shape.csv")
    made = plan(40, 8, pilot=pilot, criteria=["valence"], targets="valence", studies=100, quick=True)
    assert (made.pilot.ballots, list(made.design.power), made.targets) == (120, ["valence"], ("valence",))
