import pytest

from surprise_annotator.errors import Refused
from surprise_annotator.operations.opening import restore_backup
from surprise_annotator.operations.setup.people import add_annotators
from surprise_annotator.operations.setup.stems import set_aside
from surprise_annotator.operations.study import back_up_study, change_study, create_study, load_study
from tests.studies import make_stems


def test_a_change_is_saved_and_a_refused_one_leaves_the_file_as_it_was(tmp_path):
    path = tmp_path / "Pilot.study"
    assert create_study(path, make_stems(2), ["ann"]).name == "Pilot"
    changed = change_study(path, add_annotators, ["bo"])
    assert [person.name for person in load_study(path).study.annotators] == ["ann", "bo"]
    with pytest.raises(Refused, match="no stems with these ids"):
        change_study(path, set_aside, ["by-saki-0", "gone"])
    assert load_study(path).study == changed


def test_a_backup_is_restored_only_when_the_user_agrees(tmp_path):
    path, cause = tmp_path / "s.study", Refused("It is damaged.")
    study = create_study(path, make_stems(1))
    with pytest.raises(Refused, match="no backup"):
        restore_backup(path, cause, lambda _: True)
    back_up_study(path)
    path.write_bytes(b"torn")
    assert not restore_backup(path, cause, lambda _: False)
    assert path.read_bytes() == b"torn"
    assert restore_backup(path, cause, lambda _: True)
    assert load_study(path).study == study
