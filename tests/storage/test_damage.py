from random import Random

import pytest

from surprise_annotator.errors import Damaged, Refused
from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.setup.people import add_annotators
from surprise_annotator.operations.study import change_study
from surprise_annotator.storage.backups import KEPT, back_up, backups, latest_backup, restore
from surprise_annotator.storage.packet_file import read_packet
from surprise_annotator.storage.study_file import read_study
from tests.studies import handed_out, rate_stems


def study_contents(path):
    study, log = read_study(path)
    return study, set(log)


def packet_contents(path):
    file = read_packet(path)
    return file.records, set(file.answers)


@pytest.fixture(params=["study", "packet"])
def file(request, tmp_path):
    study, ann, _ = handed_out(tmp_path)
    rate_stems(ann, 2, 3)
    merge(study, [ann])
    return (study, study_contents) if request.param == "study" else (ann, packet_contents)


def refused_flips(path, contents, places, rng):
    """Flip a bit at each place in turn. A file that is not refused must read exactly as it did."""
    whole, expected, refused = path.read_bytes(), contents(path), 0
    for place in places:
        flipped = bytearray(whole)
        flipped[place] ^= 1 << rng.randrange(8)
        path.write_bytes(flipped)
        try:
            assert contents(path) == expected, f"a flip in byte {place} was misread"
        except Refused:
            refused += 1
        assert path.read_bytes() == flipped
    return refused


def test_a_flipped_bit_is_refused_unless_it_lies_in_unused_space(file):
    path, contents = file
    rng, used = Random(1), [place for place, byte in enumerate(path.read_bytes()) if byte]
    places = [*range(120), *rng.sample(range(3500, 4096), 100), *rng.sample(used, 300)]
    assert refused_flips(path, contents, places, rng) > 250


def test_a_cut_off_file_is_refused(file):
    path, contents = file
    whole = path.read_bytes()
    for size in (*range(0, len(whole), 512), 50, len(whole) - 1):
        path.write_bytes(whole[:size])
        with pytest.raises(Damaged):
            contents(path)


def test_backups_rotate_and_skip_an_unchanged_file(tmp_path):
    study, *_ = handed_out(tmp_path)
    for number in range(KEPT + 2):
        change_study(study, lambda old, name=f"new {number}": add_annotators(old, [name]))
        back_up(study)
        back_up(study)
    assert [len(read_study(backup)[0].annotators) for backup in backups(study)] == list(range(14, 4, -1))


def test_a_damaged_file_ousts_no_backup_and_is_restored_from_the_last_whole_one(file):
    path, contents = file
    expected = contents(path)
    back_up(path)
    path.write_bytes(path.read_bytes())
    back_up(path)
    kept = backups(path)
    spoilt = path.read_bytes().replace(b"Ending 1.1", b"Ending 1.2")
    path.write_bytes(spoilt)
    with pytest.raises(Damaged, match=path.name):
        back_up(path)
    assert backups(path) == kept

    kept[0].write_bytes(spoilt)
    assert latest_backup(path) == kept[1]
    restore(path, kept[1])
    assert contents(path) == expected
    assert path.with_name(path.name + ".damaged-1").read_bytes() == spoilt
