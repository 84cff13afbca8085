"""Every way by which a name enters a study follows the same rules."""

from dataclasses import replace

import pytest

from surprise_annotator import analyze
from surprise_annotator.errors import Refused
from surprise_annotator.operations.decide.erasing import erase_person
from surprise_annotator.operations.decide.renaming import rename_annotator
from surprise_annotator.operations.decide.rounds import start_round
from surprise_annotator.operations.setup.people import add_annotators
from surprise_annotator.operations.setup.stems import add_stems, revise_stems
from surprise_annotator.operations.study import change_study
from surprise_annotator.study.model import Annotator
from surprise_annotator.tasks.kinds import deal
from tests.lives import piloted
from tests.studies import make_study
from tests.suspense_studies import game_study


def without_cy():
    return start_round(deal(make_study(annotators=("ann", "bo", "cy"))), "main", stems="all", annotators=["ann", "bo"])


def test_somebody_who_was_left_out_of_a_round_can_be_added_again():
    study = add_annotators(without_cy(), ["cy"])
    assert study.annotators[-1] == Annotator("cy")
    assert study.owner("cy") == study.rounds[0].owner("cy")


@pytest.mark.parametrize("name", ["Cy", "ｃｙ", "cy."])
@pytest.mark.parametrize(
    "give",
    [
        lambda study, name: add_annotators(study, [name]),
        lambda study, name: start_round(study, "main", annotators=[name]),
        lambda study, name: rename_annotator(study, "ann", name),
    ],
)
def test_a_name_like_that_of_somebody_in_an_earlier_round_makes_no_second_person(give, name):
    with pytest.raises(Refused, match="already has “cy”"):
        give(without_cy(), name)


def test_a_table_cannot_bring_a_name_like_that_of_somebody_in_an_earlier_round(cli, tmp_path):
    path = piloted(tmp_path)
    cli("round", path, "main", "--annotators", "ann,bo")
    (tmp_path / "new.csv").write_text("stem_id,source,annotator,valence\nby-saki-4,human,Cy,3\nby-saki-4,phi3,Cy,2\n")
    refusal = cli("import", path, tmp_path / "new.csv", "--criteria", "valence", status=1)
    assert "already has “cy”" in refusal.stderr


def test_a_player_takes_no_name_of_a_model_or_of_somebody_in_an_earlier_round():
    study = game_study()
    pilot = replace(study, annotators=(Annotator("Player-001"),), models=(Annotator("player-002"),))
    assert deal(replace(study, earlier=(pilot.alone(),))).players[0].name == "player-003"


@pytest.fixture
def renamed_twice(cli, tmp_path):
    """The study, and an export from between the two renamings."""
    path = piloted(tmp_path)
    change_study(path, rename_annotator, "ann", "Anna")
    cli("export", path, "--out", tmp_path / "between.csv")
    change_study(path, rename_annotator, "Anna", "P1")
    return path, tmp_path / "between.csv"


def test_an_export_from_between_two_renamings_does_not_count_twice(cli, renamed_twice):
    assert "Write “P1” instead" in cli("import", *renamed_twice, status=1).stderr
    assert analyze(renamed_twice[0], bootstrap=0).counts.annotators == 3


def test_an_export_from_between_two_renamings_does_not_bring_back_an_erased_person(cli, renamed_twice):
    erase_person(renamed_twice[0], "P1")
    assert "was erased" in cli("import", *renamed_twice, status=1).stderr


@pytest.mark.parametrize("name", ["anna", "ANNA", "Ann"])
def test_an_erased_person_does_not_come_back_in_another_letter_case(cli, renamed_twice, name):
    path, export = renamed_twice
    erase_person(path, "P1")
    export.write_text(export.read_text("utf-8").replace("Anna", name), "utf-8")
    assert "was erased" in cli("import", path, export, status=1).stderr


def described(stem, author, note):
    return replace(stem, author=author, endings=(replace(stem.endings[0], note=note), *stem.endings[1:]))


@pytest.mark.parametrize("bring_in", [add_stems, revise_stems])
def test_a_known_stem_gains_a_new_author_and_note_and_an_empty_cell_deletes_neither(bring_in):
    study = deal(make_study())
    stem = described(study.stems[0], "Saki", "Too long")
    assert bring_in(study, [stem]).stems[0] == stem
    assert bring_in(bring_in(study, [stem]), study.stems).stems[0] == stem


def test_revising_replaces_an_author_and_a_note_while_adding_refuses_to():
    study = make_study()
    study = add_stems(study, [described(study.stems[0], "Saki", "Too long")])
    other = described(study.stems[0], "Munro", "Fine")
    assert revise_stems(study, [other]).stems[0] == other
    with pytest.raises(Refused, match="“stem_author” and “ending_note”"):
        add_stems(study, [other])
