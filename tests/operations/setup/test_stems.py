from dataclasses import replace

import pytest

from surprise_annotator.errors import Refused
from surprise_annotator.operations.setup.codebook import set_codebook
from surprise_annotator.operations.setup.endings import change_ending
from surprise_annotator.operations.setup.stems import add_stems, put_stems, remove_stems, set_role
from surprise_annotator.study.codebook import bare_codebook
from surprise_annotator.study.stems import MAX_TEXT, Role
from surprise_annotator.tasks.kinds import deal
from tests.studies import make_stems, make_study

CHANGES = {
    "an ending": lambda study: change_ending(study, "by-saki-0", "phi3", text="Another."),
    "the stem": lambda study: put_stems(study, [replace(study.stems[0], text="Another.")]),
    "the set of endings": lambda study: add_stems(study, make_stems(1, endings=5)),
    "its use": lambda study: set_role(study, ["by-saki-0"], Role.PRACTICE),
    "removal": lambda study: remove_stems(study, ["by-saki-0"]),
    "the codebook": lambda study: set_codebook(study, bare_codebook(["fun"])),
}


@pytest.mark.parametrize("what", CHANGES)
def test_what_has_been_handed_out_cannot_change(what):
    study = make_study()
    assert CHANGES[what](study) != study
    with pytest.raises(Refused, match="handed out"):
        CHANGES[what](deal(study))


def test_adding_known_stems_changes_nothing_and_replaces_nothing():
    study = deal(make_study())
    assert add_stems(study, make_stems(2)) == study
    with pytest.raises(Refused, match="different text"):
        add_stems(study, [replace(study.stems[0], text="Another.")])


def test_limits_are_refused_by_name():
    stem = make_stems(1, 12)[0]
    with pytest.raises(Refused, match="13 endings"):
        put_stems(make_study(), [replace(stem, endings=(*stem.endings, replace(stem.endings[0], source="x")))])
    with pytest.raises(Refused, match="200,000 characters"):
        put_stems(make_study(), [replace(stem, text="a" * (MAX_TEXT + 1))])
    with pytest.raises(Refused, match="3 readers"):
        make_study(per_stem=3)
