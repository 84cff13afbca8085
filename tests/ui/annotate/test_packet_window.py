"""What happens to answers when the disk, the file or the user gets in the way."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from surprise_annotator.storage.backups import backups
from surprise_annotator.storage.database import rollback_journal
from surprise_annotator.storage.packet_file import read_packet
from surprise_annotator.ui.opening import open_file
from tests.hands import answering, click, seen, type_keys
from tests.studies import handed_out, rate_stems

STEM = "\n" + "3" * 24 + "12\n"


def ratings_in(path):
    answers = sorted(read_packet(path).answers, key=lambda answer: answer.step)
    return "".join(answer.value for answer in answers if answer.field.startswith("rating"))


@pytest.fixture
def packet(tmp_path):
    return handed_out(tmp_path)[1]


@pytest.fixture
def window(packet):
    window = open_file(packet)
    type_keys(window, "\n\n12")
    return window


@contextmanager
def full_disk():
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_an_older_copy_over_the_packet_loses_nothing(packet, window, tmp_path):
    older = shutil.copy(packet, tmp_path / "older")
    type_keys(window, "34512")
    window.close()
    shutil.copy(older, packet)
    window = open_file(packet)
    type_keys(window, "\n")  # keeps what only this computer holds
    assert window.sitting.place == (1, 1)
    assert ratings_in(packet) == "1234512"


def test_a_journal_left_by_a_kill_does_not_ruin_the_copy_that_replaced_the_packet(packet, window, tmp_path):
    older = shutil.copy(packet, tmp_path / "older")
    type_keys(window, "3" * 22 + "12\n" + STEM)
    window.close()
    connection = sqlite3.connect(packet, isolation_level=None)
    connection.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE answers SET value = zeroblob(3000)")
    journal = rollback_journal(packet).read_bytes()
    connection.close()
    rollback_journal(packet).write_bytes(journal)
    shutil.copy(older, packet)
    window = open_file(packet)
    type_keys(window, "\n")
    assert len(window.sitting.finished) == 2
    assert ratings_in(packet) == "12" + "3" * 46


def test_a_full_disk_is_said_at_once_and_the_answers_wait(packet, window):
    with full_disk():
        type_keys(window, "3")
        assert window.status.text() == "✗ Not saved"
        assert "disk is full" in seen(window)
        assert "do not close it yet" in seen(window)
        type_keys(window, "4")
        with answering("Cancel") as messages:
            assert not window.close()
    assert "closing now loses them" in messages[0]
    click(window, "Try again")
    assert (window.status.text(), ratings_in(packet)) == ("✓ Saved", "1234")
    assert "disk is full" not in seen(window)


@pytest.mark.skipif(os.name == "nt", reason="folder permissions work otherwise on Windows")
def test_a_read_only_folder_is_said_and_another_place_offered(packet, tmp_path):
    with tempfile.TemporaryDirectory() as folder:
        locked = Path(shutil.copy(packet, folder))
        window, user = open_file(locked), os.geteuid()
        type_keys(window, "\n\n1")
        locked.parent.chmod(0o555)
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            type_keys(window, "2")
        finally:
            os.seteuid(user)
        assert "read-only" in seen(window)
        with answering(tmp_path / "elsewhere.packet"):
            click(window, "Save somewhere else…")
    assert ratings_in(tmp_path / "elsewhere.packet") == "12"


@pytest.mark.parametrize(
    ("befall", "cause"),
    [
        (lambda path: path.unlink(), "moved or deleted"),
        (lambda path: path.parent.rename(path.parent.with_name("moved")), "moved or deleted"),
        (lambda path: shutil.copy(path.with_name("bo.packet"), path), "packet of another person"),
        (lambda path: path.write_text("a shopping list"), "damaged or replaced"),
    ],
    ids=["deleted", "moved", "another's", "other file"],
)
def test_work_goes_on_elsewhere_when_the_file_goes(packet, window, tmp_path, befall, cause):
    befall(packet)
    left = packet.read_bytes() if packet.exists() else None
    type_keys(window, "3")
    assert window.status.text() == "✗ Not saved"
    assert cause in seen(window)
    with answering(tmp_path / "elsewhere"):
        click(window, "Save somewhere else…")
    type_keys(window, "4")
    assert (window.status.text(), ratings_in(tmp_path / "elsewhere.packet")) == ("✓ Saved", "1234")
    assert (packet.read_bytes() if packet.exists() else None) == left


def test_a_packet_replaced_by_its_older_self_while_open_is_filled_again(packet, window, tmp_path):
    older = Path(shutil.copy(packet, tmp_path / "older"))
    type_keys(window, "34")
    older.replace(packet)
    type_keys(window, "5")
    assert ratings_in(packet) == "12345"
    assert "replaced by another copy" in seen(window)


def test_a_second_window_is_turned_away_until_the_first_is_closed(packet, window, tmp_path):
    copy = Path(shutil.copy(packet, tmp_path / "copy.packet"))
    with answering("OK") as messages:
        assert open_file(copy) is None
    assert "already open in another window" in messages[0]
    type_keys(window, "3")
    window.close()
    assert open_file(copy).sitting.place == (0, 3)


def test_a_damaged_packet_is_restored_with_the_answers_since_its_backup(packet, window):
    window.close()
    assert backups(packet)
    rate_stems(packet, 5)
    packet.write_bytes(packet.read_bytes()[:5000])
    with answering("Restore the backup"):
        window = open_file(packet)
    type_keys(window, "\n")
    assert len(window.sitting.finished) == 1
    assert ratings_in(packet) == "12" + "5" * 24


def test_a_damaged_second_copy_is_made_anew(packet, window, home):
    window.close()
    (mirror,) = home.glob("answers/*.answers")
    mirror.write_bytes(b"x" * 8192)
    open_file(packet).close()
    assert mirror.read_bytes().count(b"rating 0") == 2


def test_without_a_data_folder_the_packet_is_still_saved(packet, home):
    (home / "answers").write_text("in the way")
    window = open_file(packet)
    type_keys(window, "\n\n4")
    assert ratings_in(packet) == "4"
    assert "no second copy" in seen(window)


def test_one_button_saves_a_copy_at_any_time_and_at_the_end(window, tmp_path):
    with answering(tmp_path / "early"):
        click(window, "Send back…")
    assert ratings_in(tmp_path / "early.packet") == "12"
    type_keys(window, STEM[3:] + STEM + STEM)
    with answering(tmp_path / "all"):
        click(window, "Save a copy to send back…")
    assert len(ratings_in(tmp_path / "all.packet")) == 72


def test_a_copy_never_replaces_a_study_or_another_packet(window, packet, tmp_path):
    for other in (tmp_path / "trial.study", packet.with_name("bo.packet")):
        before = other.read_bytes()
        with answering(other, "Yes", "OK"):
            click(window, "Send back…")
        assert other.read_bytes() == before


def test_a_synced_folder_is_chosen_once_and_gets_a_copy_after_each_ballot(packet, window, tmp_path, qtbot):
    synced = tmp_path / "synced"
    synced.mkdir()
    with answering(synced):
        click(window, "Synced folder…")
    window.close()
    window = open_file(packet)
    type_keys(window, STEM[3:])
    qtbot.waitUntil(lambda: len(ratings_in(synced / "ann-answers.packet")) == 24)
    assert [path.name for path in synced.iterdir()] == ["ann-answers.packet"]
    shutil.rmtree(synced)
    type_keys(window, STEM)
    qtbot.waitUntil(lambda: "The copy could not be saved in the shared folder" in seen(window))
    assert window.status.text() == "✓ Saved"
    synced.mkdir()
    type_keys(window, STEM)
    qtbot.waitUntil(lambda: "is updated after each stem" in seen(window))


def test_the_synced_copy_is_whole_on_closing(window, tmp_path):
    (tmp_path / "synced").mkdir()
    with answering(tmp_path / "synced"):
        click(window, "Synced folder…")
    type_keys(window, "34")
    window.close()
    assert ratings_in(tmp_path / "synced" / "ann-answers.packet") == "1234"


def test_a_copy_holds_the_answers_that_a_replacing_file_brought(tmp_path, monkeypatch):
    _, packet, _ = handed_out(tmp_path)
    laptop = Path(shutil.copy(packet, tmp_path / "laptop.packet"))
    rate_stems(laptop, 5)
    monkeypatch.setenv("SURPRISE_ANNOTATOR_HOME", str(tmp_path / "other home"))
    window = open_file(packet)
    laptop.replace(packet)
    with answering(tmp_path / "back"):
        click(window, "Send back…")
    assert ratings_in(tmp_path / "back.packet") == "5" * 24
