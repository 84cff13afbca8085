"""A refusal ends with a command to try, which is never run unasked."""

import json
import shlex
import sys

import pytest

import surprise_annotator
from benchmarks.guesses import INPUTS, RENAMINGS, RIGHT, misread
from surprise_annotator.errors import Refused, TryReading
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.operations.study import create_study
from surprise_annotator.study.codebook import bare_codebook
from surprise_annotator.study.stems import Ending, Stem

posix = pytest.mark.skipif(sys.platform == "win32", reason="The command is taken apart as a POSIX shell would.")


def suggested(refused):
    program, *arguments = shlex.split(refused.stderr.strip().splitlines()[-1])
    assert program == "surprise-annotator"
    return arguments


def guessed(path, **options):
    with pytest.raises(Refused) as refusal:
        load_ratings(path, **options)
    found = [advice.arguments for advice in refusal.value.advice if isinstance(advice, TryReading)]
    return {name: value for arguments in found for name, value in arguments.items() if value}


@pytest.mark.parametrize("headings", ["Other English words", "V1, V2, V3, …"])
def test_four_in_five_layouts_are_read_rightly_under_a_strangers_headings(headings, tmp_path):
    assert len(misread(RENAMINGS[headings], tmp_path)) <= len(RIGHT) / 5


@posix
def test_the_command_can_be_pasted_and_keeps_the_other_options(cli, saved):
    rows = (INPUTS / "layouts" / "tidy.csv").read_text().splitlines()[1:]
    path = saved(
        "\n".join(['Tale\'s no.,$(model),Judge,"Twist, if any",Sense\x1b[2J,pick,worst', *rows]), "my file.csv"
    )
    refused = cli("analyze", path, "--column", "source=nothing", "--json", "--bootstrap=0", "--criteria=a,b", status=1)
    assert "\x1b" not in refused.stderr
    found = json.loads(cli(*suggested(refused)).stdout)
    alphas = [criterion["alpha_ordinal"] for criterion in found["agreement"].values()]
    assert alphas == pytest.approx([0.721957, 0.388380], abs=1e-6)
    assert [found["votes"][source]["most"] for source in ("human", "owl", "wren")] == [10, 6, 8]


@posix
def test_an_import_is_offered_columns_for_the_studys_own_criteria(cli, tmp_path):
    endings = tuple(Ending(source, f"An ending {n}.") for n, source in enumerate(("human", "owl", "wren")))
    stems = [Stem(f"s{n}", "A stem.", endings) for n in range(1, 9)]
    create_study(tmp_path / "a.study", stems, codebook=bare_codebook(["twist", "sense"]))
    refused = cli("import", tmp_path / "a.study", INPUTS / "layouts" / "mturk_batch.csv", status=1)
    assert load_ratings(tmp_path / "a.study").table.empty
    assert "Added 24 ballots" in cli(*suggested(refused)).stdout


def test_python_is_offered_arguments():
    with pytest.raises(Refused) as refusal:
        surprise_annotator.analyze(INPUTS / "layouts" / "scale_0_10.csv")
    assert refusal.value.__notes__[-1].endswith("criteria=('twist', 'sense'), scale=(0, 10)")


def test_what_the_lead_has_said_rightly_is_kept():
    path = INPUTS / "layouts" / "a_column_per_annotator.csv"
    assert guessed(path, criteria=["twist"]) == {"columns": {"annotator": "ivy,joss,kit"}, "criteria": ("twist",)}


@pytest.mark.parametrize("path", sorted((INPUTS / "refused").iterdir()), ids=lambda path: path.name)
def test_no_option_is_offered_to_hide_a_slip(path):
    assert guessed(path) == {}


def test_public_tables_need_only_the_suggested_options(public_data):
    assert guessed(public_data / "hanna" / "ratings.csv") == {
        "columns": {"stem_id": "prompt_id", "source": "system"},
        "criteria": ("Relevance", "Coherence", "Empathy", "Surprise", "Engagement", "Complexity"),
    }
    assert guessed(public_data / "synopses" / "ratings.csv")["scale"] == (0, 4)


@posix
@pytest.mark.parametrize(
    ("text", "sources"),
    [
        ((INPUTS / "field" / "stories_sentences.csv").read_text(), "end1, end2"),
        (
            "row,Nr,Text,Von,Schluss\n"
            "1,7,The well had run dry.,a,Her brother had moved the spring.\n"
            "2,7,The well had run dry.,b,It rained the very next morning.\n"
            "3,8,The lamp had gone out again.,a,The keeper had never left.\n"
            "4,8,The lamp had gone out again.,b,It was only the spring tide.\n",
            "a, b",
        ),
    ],
)
def test_a_stories_table_is_offered_its_columns_too(cli, saved, tmp_path, text, sources):
    refused = cli("new", tmp_path / "a.study", "--stories", saved(text), status=1)
    assert f"2 stems, 4 endings, 0 annotators. Sources: {sources}." in cli(*suggested(refused)).stdout
