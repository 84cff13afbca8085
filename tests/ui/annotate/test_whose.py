"""Whose answers are these? Strangers in a packet, and changes that were never submitted."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget

from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.collect.watch import find_arrivals, take_arrivals
from surprise_annotator.storage.packet_file import read_packet
from surprise_annotator.study.questions import Questionnaire
from surprise_annotator.tasks.card_game.sitting import Stage
from surprise_annotator.tasks.questions.answers import consent_field
from surprise_annotator.ui.opening import open_file
from surprise_annotator.ui.step.packet_window import PacketWindow
from tests.hands import answering, click, click_row, find_button, press, seen, shown_window, type_keys
from tests.studies import first_ratings, handed_out, make_study, rate_stems
from tests.suspense_studies import game_study, play_packet


def stem(point):
    return "\n" + str(point) * 24 + "12\n"


def files_under(*folders):
    """The bytes of every file, apart from the settings and the list of recent files."""
    paths = [path for folder in folders for path in folder.rglob("*") if path.is_file() and path.suffix != ".ini"]
    return {path: path.read_bytes() for path in paths if path.name != "recent.txt"}


@pytest.fixture
def study(tmp_path):
    return handed_out(tmp_path)[0]


@pytest.fixture
def packet(study):
    return study.parent / "out" / "ann.packet"


@pytest.fixture
def stranger(packet, tmp_path):
    """Somebody rates two stems in a stray copy, and deletes it."""
    stray = Path(shutil.copy(packet, tmp_path / "stray.packet"))
    rate_stems(stray, 1, 2)
    stray.unlink()


def test_the_opening_page_names_the_owner_and_the_name_stays_in_view(study, packet):
    window = open_file(packet)
    assert "This packet is for ann" in seen(window)
    type_keys(window, "\n" + stem(4))
    assert "This packet is for" not in seen(window)
    assert "ann" in seen(window).splitlines()
    merge(study, [packet])
    assert first_ratings(study) == [[4], [], []]


@pytest.mark.parametrize("begun", [False, True])
def test_only_looking_saves_nothing_anywhere(packet, tmp_path, home, begun):
    if begun:  # on the owner's own computer
        rate_stems(packet, 5)
        shutil.rmtree(home / "answers")
    before = files_under(tmp_path, home)
    window = open_file(packet)
    click(window, "I am only looking")
    type_keys(window, ("" if begun else "\n") + stem(1))
    assert len(window.sitting.finished) == 1 + begun
    assert "Nothing is saved" in seen(window)
    assert "Saved" not in window.status.text()
    with answering("OK", "OK"):
        click(window, "Send back…")
        click(window, "Synced folder…")
    assert window.close()
    assert files_under(tmp_path, home) == before


def test_answers_that_only_this_computer_holds_are_named_and_kept_by_default(study, packet, stranger):
    window = open_file(packet)
    rows = window.findChild(QListWidget)
    assert [rows.item(at).text().partition(",")[0] for at in range(rows.count())] == [
        "Stem 1: submitted",
        "Stem 2: submitted",
    ]
    type_keys(window, "333")  # they reach no stem
    type_keys(window, "\n" + stem(5))
    merge(study, [packet])
    assert first_ratings(study) == [[1], [2], [5]]


def test_closing_decides_nothing(packet, stranger):
    open_file(packet).close()
    assert read_packet(packet).answers == []
    assert "that this packet lacks" in seen(open_file(packet))


def test_they_can_be_set_aside_and_brought_back(study, packet, stranger):
    click(open_file(packet), "Set the ticked ones aside")
    window = shown_window(PacketWindow)
    assert find_button(window, "Begin (Enter)")
    window.close()
    assert read_packet(packet).answers == []

    click(open_file(packet), "Bring back what was set aside")
    window = shown_window(PacketWindow)
    click_row(window.findChild(QListWidget), 0)
    press(window, Qt.Key.Key_Space)  # the first stem was the owner's own after all
    click(window, "Set the ticked ones aside")
    type_keys(shown_window(PacketWindow), "\n" + stem(4))
    merge(study, [packet])
    assert first_ratings(study) == [[1], [4], []]


def test_what_is_set_aside_does_not_return_through_an_earlier_copy(study, packet, tmp_path):
    sent = Path(shutil.copy(packet, tmp_path / "ann-answers.packet"))
    rate_stems(sent, 1)
    click(open_file(packet), "Set the ticked ones aside")
    window = shown_window(PacketWindow)
    type_keys(window, "\n" + stem(4))
    with answering(sent, "Yes"):
        click(window, "Send back…")
    merge(study, [sent])
    assert first_ratings(study) == [[4], [], []]


@pytest.fixture
def changed(packet):
    """The first stem was submitted with 2, and its first rating then changed to 5. The window is on the second."""
    rate_stems(packet, 2)
    window = open_file(packet)
    press(window, Qt.Key.Key_F2)
    type_keys(window, [Qt.Key.Key_Up, "\n", "5"])
    assert window.status.text() == "Change not submitted"
    press(window, Qt.Key.Key_F2)
    type_keys(window, [Qt.Key.Key_Down, "\n"])
    assert window.status.text() == "Change not submitted"
    return window


@pytest.mark.parametrize(("choice", "counts"), [("Submit the changes", 5), ("Discard the changes", 2)])
def test_sending_back_settles_a_change_that_was_not_submitted(study, changed, tmp_path, choice, counts):
    with answering(choice, tmp_path / "back") as messages:
        click(changed, "Send back…")
    assert "stem 1" in messages[0]
    assert (changed.status.text(), changed.sitting.index) == ("✓ Saved", 1)
    merge(study, [tmp_path / "back.packet"])
    assert first_ratings(study)[0] == [counts]


def test_closing_settles_it_too(study, packet, changed):
    with answering("Cancel", "Show me", "Submit the changes"):
        assert not changed.close()
        assert not changed.close()
        assert changed.sitting.index == 0
        assert changed.close()
    merge(study, [packet])
    assert first_ratings(study)[0] == [5]


def test_two_studies_share_a_synced_folder(tmp_path):
    synced = tmp_path / "synced"
    synced.mkdir()
    studies = []
    for point in (1, 2):
        study, packet, _ = handed_out(tmp_path / str(point))
        window = open_file(packet)
        type_keys(window, "\n" + stem(point))
        with answering(synced):
            click(window, "Synced folder…")
        window.close()
        studies.append(study)
    for point, study in enumerate(studies, start=1):
        assert len(take_arrivals(study, find_arrivals(synced, {}).ready).merged) == 1
        assert first_ratings(study) == [[point], [], []]


def test_a_player_is_named_and_asked_about_a_game_played_in_another_copy(tmp_path):
    _, packet, _ = handed_out(tmp_path, game_study())
    play_packet(Path(shutil.copy(packet, tmp_path / "stray.packet")))
    window = open_file(packet)
    assert window.findChild(QListWidget).item(0).text().startswith("The card game: ")
    click(window, "Set the ticked ones aside")
    window = shown_window(PacketWindow)
    assert "This packet is for player-001" in seen(window)
    assert window.sitting.stage is Stage.RULES


def test_a_strangers_consent_is_not_taken_for_the_owners(tmp_path):
    _, packet, _ = handed_out(tmp_path, replace(make_study(), questionnaire=Questionnaire("May we keep it?")))
    window = open_file(Path(shutil.copy(packet, tmp_path / "stray.packet")))
    assert "This packet is for ann" in seen(window)
    assert "May we keep it?" in seen(window)
    window.file.log.record(window.file.packet.owner, consent_field("May we keep it?"), True)
    window.close()
    window = open_file(packet)
    assert window.findChild(QListWidget).item(0).text().startswith("Consent and questions: ")
    click(window, "Set the ticked ones aside")
    assert "May we keep it?" in seen(shown_window(PacketWindow))
