"""The lead's reference ratings and reasons on their way to annotators, and to another study."""

from dataclasses import replace

import pytest

from surprise_annotator.operations.exchange.export import export_study
from surprise_annotator.operations.review.blind import GiveawayKind, review
from surprise_annotator.operations.setup.codebook import set_codebook
from surprise_annotator.operations.setup.endings import change_ending
from surprise_annotator.operations.setup.stems import add_stems, set_role
from surprise_annotator.operations.study import change_study
from surprise_annotator.storage.study_file import create_study, read_study
from surprise_annotator.study.answers import Log
from surprise_annotator.study.codebook import default_codebook
from surprise_annotator.study.references import for_export
from surprise_annotator.study.stems import Role
from tests.studies import handed_out, make_study

USUAL = default_codebook()
SEVEN = replace(USUAL, criteria=(replace(USUAL.criteria[0], key="fun", name="Fun", aliases=()), *USUAL.criteria))


def practice(codebook=None, **changes):
    study = set_role(make_study(2, codebook=codebook), ["by-saki-0"], Role.PRACTICE)
    return change_ending(study, "by-saki-0", "phi3", **changes)


def kinds(study):
    return [giveaway.kind for giveaway in review(study, Log())]


@pytest.mark.parametrize("reason", ["GPT-4 always does this.", "Flatter than the original.", "Typical of Phi3."])
def test_a_reason_that_names_a_source_is_found(reason):
    assert kinds(practice(reason=reason)) == [GiveawayKind.REASON]


def test_a_plain_reason_passes():
    assert kinds(practice(reason="The maid said so: an original twist, and humane.")) == []


def test_a_reason_written_after_the_hand_out_stops_the_renewal(tmp_path, cli):
    study, *_ = handed_out(tmp_path, practice())
    change_study(study, change_ending, "by-saki-0", "phi3", reason="This one is by phi3.")
    assert "says “phi3”" in cli("packets", study, "--out", tmp_path / "renewed", status=1).stderr
    assert not (tmp_path / "renewed").exists()


def test_a_reference_that_a_new_criterion_leaves_unfinished_is_found():
    assert kinds(set_codebook(practice(reference=(3,) * 6), SEVEN)) == [GiveawayKind.REFERENCE]


def test_stories_with_references_on_seven_criteria_start_a_new_study(tmp_path, cli):
    create_study(tmp_path / "old.study", practice(SEVEN, reference=(5, 1, 2, 3, 4, 1, 2)))
    export_study(tmp_path / "old.study", tmp_path / "stories.csv", "stories")
    cli("new", tmp_path / "new.study", "--stories", tmp_path / "stories.csv", "--annotators", "ann")
    study, _ = read_study(tmp_path / "new.study")
    assert study.stems[0].ending("phi3").reference == (1, 2, 3, 4, 1, 2)
    assert set_codebook(study, SEVEN).stems[0].ending("phi3").reference == (5, 1, 2, 3, 4, 1, 2)


def test_a_bare_list_of_ratings_that_does_not_fit_is_given_to_no_criterion():
    study = add_stems(make_study(0), practice(SEVEN, reference=(5,) * 7).stems)
    assert study.stems[0].ending("phi3").reference == ()
    assert kinds(study) == [GiveawayKind.REFERENCE]


def test_a_reference_that_was_edited_in_an_exported_table_is_taken_as_edited():
    exported = for_export(practice(reference=(3,) * 6).stems[0], USUAL)
    edited = replace(exported, endings=(replace(exported.ending("phi3"), reference=(1, 2, 3, 4, 5, 5)),))
    assert add_stems(make_study(0), [edited]).stems[0].ending("phi3").reference == (1, 2, 3, 4, 5, 5)
