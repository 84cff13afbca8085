import shutil
from pathlib import Path

import pytest

from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.hand_out.packets import write_packets
from surprise_annotator.storage.study_file import create_study
from surprise_annotator.ui.annotate.window import AnnotatorWindow
from surprise_annotator.ui.lead.here import HandBackWindow
from surprise_annotator.ui.opening import open_file
from tests.hands import answering, click, find_button, seen, shown_window, turn_to, type_keys, wait_for
from tests.studies import first_ratings, make_study, rate_stems


def test_neither_a_second_click_nor_a_second_window_takes_away_a_packet_in_use(tmp_path):
    path = tmp_path / "s.study"
    create_study(path, make_study(1))
    page = turn_to(open_file(path), "Hand out")
    for _ in range(2):
        click(page, "Annotate here")
    here = wait_for(lambda: shown_window(AnnotatorWindow))
    second = open_file(path)
    wait_for(lambda: not second.workspace.worker.busy)
    type_keys(here, "\n\n" + "5" * 24 + "12\n")
    assert here.status.text() == "✓ Saved"
    click(here, "Finish")
    wait_for(lambda: first_ratings(path) == [[5]])


def annotate_here(path, point):
    window = open_file(path)
    click(turn_to(window, "Hand out"), "Annotate here")
    here = wait_for(lambda: shown_window(AnnotatorWindow))
    type_keys(here, "\n\n" + str(point) * 24 + "12\n")
    click(here, "Finish")
    wait_for(lambda: first_ratings(path) == [[point]] and not window.workspace.worker.busy)
    shown_window(HandBackWindow).close()


@pytest.fixture
def older(tmp_path):
    """A copy from before the first hand-out, put back after ann has annotated here."""
    path = tmp_path / "s.study"
    create_study(path, make_study(1))
    before = path.read_bytes()
    annotate_here(path, 5)
    path.write_bytes(before)
    return path


def test_ballots_given_here_are_offered_to_an_older_copy(older):
    window = open_file(older)
    wait_for(lambda: "ann (1 ballot" in seen(window))
    click(window, "Bring them in")
    wait_for(lambda: first_ratings(older) == [[5]] and not window.workspace.worker.busy)
    assert "this study file lacks" not in seen(window)


def test_a_command_brings_them_in_too(older, cli):
    assert "1 new ballot" in cli("merge", older, "--from-this-computer").stdout
    assert first_ratings(older) == [[5]]


def test_a_try_in_a_copy_of_the_study_enters_only_if_somebody_says_so(older):
    window = open_file(older)
    click(turn_to(window, "Hand out"), "Annotate here")
    here = wait_for(lambda: shown_window(AnnotatorWindow))
    assert "that this packet lacks" in seen(here)
    here.close()
    click(shown_window(HandBackWindow), "I am the lead: show the study")
    wait_for(lambda: "ann (1 ballot" in seen(window) and not window.workspace.worker.busy)
    click(window, "Set them aside")
    wait_for(lambda: not window.workspace.worker.busy)
    assert first_ratings(older) == [[]]
    click(turn_to(window, "Hand out"), "Annotate here")
    assert find_button(wait_for(lambda: shown_window(AnnotatorWindow)), "Bring back what was set aside")


def test_a_preview_fixes_nothing_and_saves_nothing(tmp_path, home):
    path = tmp_path / "s.study"
    create_study(path, make_study(1))
    before = path.read_bytes()
    click(turn_to(open_file(path), "Hand out"), "Preview")
    preview = wait_for(lambda: shown_window(AnnotatorWindow))
    type_keys(preview, "\n\n" + "5" * 24 + "12\n")
    assert preview.sitting.finished
    assert "Nothing is saved" in seen(preview)
    preview.close()
    assert path.read_bytes() == before
    assert not (home / "answers").exists()


def test_the_lead_chooses_between_two_ratings_of_one_stem(tmp_path):
    ours = tmp_path / "ours.study"
    create_study(ours, make_study(1, ["ann"]))
    theirs = Path(shutil.copy(ours, tmp_path / "theirs.study"))
    for point, study in ((2, theirs), (4, ours)):
        (packet,) = write_packets(study, study.with_suffix(""))
        rate_stems(packet, point)
    merge(ours, [packet])
    assert first_ratings(ours) == [[2]]
    page = turn_to(open_file(ours), "Collect")
    with answering("Keep form 2"):
        click(page, "Compare the two…")
    wait_for(lambda: "Rated twice" not in seen(page))
    assert first_ratings(ours) == [[4]]
