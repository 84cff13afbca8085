"""Files that a sync client, a virus scanner, Word or our own watcher has open."""

import stat
import time
from contextlib import ExitStack, closing, suppress

import pytest

from surprise_annotator.errors import Damaged, Refused
from surprise_annotator.files import whole_file
from surprise_annotator.operations.collect.watch import find_arrivals
from surprise_annotator.operations.decide.erasing import erase_person
from surprise_annotator.operations.hand_out.annotate_here import take_in_here, write_packet_here
from surprise_annotator.operations.hand_out.packets import write_packets
from surprise_annotator.operations.setup.people import add_annotators
from surprise_annotator.operations.study import change_study, load_study
from surprise_annotator.storage import backups
from surprise_annotator.storage.database import rollback_journal
from surprise_annotator.storage.open_packet import OpenPacket
from surprise_annotator.storage.packet_file import read_packet
from tests.holding import NOTHING, READING, READING_AND_WRITING, held, windows_only
from tests.studies import first_ratings, handed_out, rate_stems

pytestmark = windows_only
IN_USE = "is in use by another"


def test_a_file_that_is_held_for_a_moment_is_replaced(saved, monkeypatch):
    target = saved("old")
    with ExitStack() as holding:
        holding.enter_context(held(target, READING_AND_WRITING))
        monkeypatch.setattr(time, "sleep", lambda _: holding.close())
        with whole_file(target) as scratch:
            scratch.write_bytes(b"new")
    assert target.read_bytes() == b"new"


def test_a_report_that_is_open_in_word_is_named_as_such(saved):
    target = saved("old", "Отчёт.docx")
    with held(target, READING), pytest.raises(Refused, match=r"Отчёт\.docx is open in another program, such as Word"):  # noqa: SIM117
        with whole_file(target) as scratch:
            scratch.write_bytes(b"new")
    assert list(target.parent.iterdir()) == [target]
    assert target.read_bytes() == b"old"


def test_a_held_backup_is_left_for_the_next_time(tmp_path, monkeypatch):
    monkeypatch.setattr(backups, "KEPT", 1)
    path, *_ = handed_out(tmp_path)
    change_study(path, add_annotators, ["cy"])
    with held(backups.backups(path)[0], READING):
        assert len(write_packets(path, tmp_path / "again")) == 3
    change_study(path, add_annotators, ["di"])
    backups.back_up(path)
    assert len(backups.backups(path)) == 1


def test_a_healthy_file_that_is_held_is_not_called_damaged(tmp_path):
    path, ann, _ = handed_out(tmp_path)
    with held(path, NOTHING), pytest.raises(Refused, match=IN_USE) as refusal:
        load_study(path)
    assert not isinstance(refusal.value, Damaged)
    with held(ann, NOTHING):
        assert find_arrivals(ann.parent, {}).waiting == [ann]
        with pytest.raises(Refused, match=IN_USE):
            write_packets(path, ann.parent)


def test_a_packet_that_is_held_for_reading_is_not_called_read_only_and_loses_nothing(tmp_path):
    _, ann, _ = handed_out(tmp_path)
    with closing(OpenPacket(ann)) as file:
        file.log.record(file.packet.tasks[0].id, "most", 2)
        with held(ann, READING), pytest.raises(Refused, match=IN_USE):
            file.save()
        file.save()
    assert [answer.field for answer in read_packet(ann).answers] == ["most"]


def test_a_read_only_study_is_still_called_so(tmp_path):
    path, *_ = handed_out(tmp_path)
    path.chmod(stat.S_IREAD)
    with suppress(PermissionError), path.open("rb+"):
        pytest.skip("Wine lets root write to any file")
    with pytest.raises(Refused, match="read-only"):
        change_study(path, add_annotators, ["cy"])


def test_a_file_that_cannot_be_replaced_keeps_its_journal(tmp_path):
    _, ann, _ = handed_out(tmp_path)
    file = read_packet(ann)
    rollback_journal(ann).write_bytes(b"what would undo half a write")
    with held(ann, READING_AND_WRITING), pytest.raises(Refused):
        file.write()
    assert rollback_journal(ann).exists()


def test_erasing_does_not_pass_over_a_held_backup(tmp_path):
    path, ann, _ = handed_out(tmp_path)
    backups.back_up(ann)
    with held(backups.backups(ann)[0], NOTHING), pytest.raises(Refused, match=IN_USE):
        erase_person(path, "ann")
    erase_person(path, "ann")
    assert backups.backups(ann) == []


def test_a_held_packet_at_the_leads_computer_is_taken_in(tmp_path):
    path, *_ = handed_out(tmp_path)
    study_id = load_study(path).study.id
    packet = write_packet_here(path, study_id, "ann")
    rate_stems(packet, 4)
    with held(packet, READING_AND_WRITING):
        take_in_here(path, study_id)
    assert [4] in first_ratings(path)
