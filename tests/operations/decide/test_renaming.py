import pytest

from surprise_annotator import analyze
from surprise_annotator.operations.setup.people import add_annotators
from surprise_annotator.operations.study import change_study
from surprise_annotator.storage.study_file import read_study
from tests.lives import piloted
from tests.studies import first_ratings, handed_out, rate_stems


def test_a_renamed_annotators_old_packet_and_second_copy_stay_theirs(cli, tmp_path):
    path, ann, _ = handed_out(tmp_path)
    rate_stems(ann, 1)
    cli("rename", path, "--annotator", "ann", "--to", "Anna")
    change_study(path, add_annotators, ["ann"])
    cli("packets", path, "--out", tmp_path / "new")
    rate_stems(tmp_path / "new" / "Anna.packet", 2)  # the second copy knows that the first stem is done
    rate_stems(tmp_path / "new" / "ann.packet", 5)
    cli("merge", path, ann, *(tmp_path / "new").iterdir())
    assert first_ratings(path, "Anna") == [[1], [2], []]
    assert first_ratings(path, "ann") == [[5], [], []]


def test_a_table_with_a_former_name_does_not_add_the_person_twice(cli, tmp_path):
    path = piloted(tmp_path)
    cli("export", path, "--out", tmp_path / "out.csv")
    cli("exclude", path, "--annotator", "ann", "--reason", "Ann was in a hurry")
    cli("rename", path, "--annotator", "ann", "--to", "P1")
    assert "Write “P1” instead" in cli("import", path, tmp_path / "out.csv", status=1).output
    assert [(exclusion.annotator, exclusion.reason) for exclusion in read_study(path)[0].exclusions] == [
        ("P1", "Ann was in a hurry")
    ]


def test_renaming_sources_changes_no_result_in_any_round(cli, tmp_path):
    path = piloted(tmp_path)
    cli("compare", path, "--group", "gpt4=gpt4_few,gpt4_zero")
    cli("round", path, "main")
    before = analyze(path, bootstrap=0)
    cli("rename", path, "--source", "human", "--to", "writer")
    cli("rename", path, "--source", "gpt4_few", "--to", "few")
    after = analyze(path, bootstrap=0)
    assert after.sources == ("writer", "gpt4", "phi3")
    assert list(after.votes.values()) == list(before.votes.values())
    assert read_study(path)[0].stems[-1].sources == ("writer", "few", "gpt4_zero", "phi3")


@pytest.mark.parametrize(
    ("kind", "old", "new", "cause"),
    [
        ("--annotator", "ann", "BO", "already has “bo”"),
        ("--annotator", "zed", "x", "no annotator"),
        ("--annotator", "ann", " ", "needs a name"),
        ("--source", "phi3", "Human", "pool them"),
        ("--source", "zed", "x", "no source"),
    ],
)
def test_a_name_that_cannot_be_is_refused(cli, tmp_path, kind, old, new, cause):
    assert cause in cli("rename", piloted(tmp_path), kind, old, "--to", new, status=1).output
