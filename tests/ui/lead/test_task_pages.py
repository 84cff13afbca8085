import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from surprise_annotator.demo import USER, demo_path
from surprise_annotator.operations.hand_out.packets import write_packets
from surprise_annotator.storage.packet_file import read_packet
from surprise_annotator.storage.study_file import create_study, read_study
from surprise_annotator.study.passages import Question
from surprise_annotator.tasks.card_game.sitting import Stage
from surprise_annotator.tasks.kinds import deal
from surprise_annotator.ui.annotate.player_window import PlayerWindow
from surprise_annotator.ui.kit import app
from surprise_annotator.ui.lead.window import StudyWindow
from tests.hands import answering, click, click_row, find_button, press, seen, tabs_in, turn_to, type_keys
from tests.studies import handed_out, make_study
from tests.suspense_studies import BREAKS, game_study, play_packet, reading_study

PAGES = {"Passages", "Suspense curves", "Card game", "Game results"}
PATIENCE = 60_000


@pytest.fixture
def lead(tmp_path):
    def open_study(study):
        if not isinstance(study, type(tmp_path)):
            create_study(tmp_path / "trial.study", study)
            study = tmp_path / "trial.study"
        window = app.show(StudyWindow(study))
        window.activateWindow()
        QApplication.processEvents()
        return window

    return open_study


def offered(window):
    return set(tabs_in(window)) & PAGES


def choose(window, name):
    find_button(window, name).setFocus()
    type_keys(window, " ")


def settle(qtbot, window):
    qtbot.waitUntil(lambda: not window.workspace.worker.busy, timeout=PATIENCE)


def test_a_study_of_endings_shows_no_suspense_until_asked(lead):
    window = lead(make_study())
    assert offered(window) == set()
    click(window, "Add suspense tasks")
    assert offered(window) == {"Passages", "Card game"}
    choose(window, turn_to(window, "Passages").switch.text())
    assert read_study(window.workspace.path)[0].in_passages


def test_the_lead_moves_a_break_and_sets_a_question(lead):
    window = lead(reading_study(stems=2, question=None))
    page = turn_to(window, "Passages")
    QTest.keyClick(page.dividers, Qt.Key.Key_Space)
    page.form.text.setFocus()
    type_keys(window, "Who?\n")
    assert "Not saved yet" in seen(window)
    click_row(page.stems, 1)
    assert page.form.text.text() == ""
    click_row(page.stems, 0)
    for at, answer in ((0, "Ann"), (2, "Bo")):
        page.form.answers[at].setFocus()
        type_keys(window, answer)
    choose(window, "Answer 3 is true")
    first, second = read_study(window.workspace.path)[0].stems
    assert (first.breaks, first.question) == (BREAKS[1:], Question("Who?", ("Ann", "Bo"), truth=1))
    assert (second.breaks, second.question) == (BREAKS, None)

    click(window, "Try it as a reader")
    trial = page.findChild(QDialog)
    type_keys(trial, "3\n")
    assert "Passage 2 of 2" in seen(trial)
    press(trial, Qt.Key.Key_Escape)
    assert not list(read_study(window.workspace.path)[1])


def drag(view, start, end):
    QApplication.processEvents()
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=view.middle_of(start))
    QTest.mouseMove(view.viewport(), view.middle_of(end))
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=view.middle_of(end))


def test_a_divider_is_clicked_away_and_dragged_in_the_text(lead):
    window = lead(reading_study())
    view = turn_to(window, "Passages").dividers
    for start, end, breaks in ((1, 1, BREAKS[1:]), (2, 1, BREAKS[:1]), (2, 2, BREAKS)):
        drag(view, start, end)
        assert read_study(window.workspace.path)[0].stems[0].breaks == breaks


def test_a_stem_that_has_gone_out_is_locked(lead):
    window = lead(deal(reading_study()))
    page = turn_to(window, "Passages")
    drag(page.dividers, 1, 2)
    QTest.keyClick(page.dividers, Qt.Key.Key_Space)
    assert "Locked" in seen(page)
    assert not page.form.text.isEnabled()
    assert read_study(window.workspace.path)[0].stems[0].breaks == BREAKS


def test_the_card_game_from_a_preset_to_its_results(lead, qtbot, tmp_path):
    window = lead(make_study(0, ()))
    click(window, "Add suspense tasks")
    page = turn_to(window, "Card game")
    choose(window, "Experiment 2: two rules on the same cards")
    settle(qtbot, window)
    page.wanted_players.setFocus()
    page.wanted_players.selectAll()
    type_keys(window, "4")
    click(window, "Try it as a player")
    trial = page.findChild(QDialog)
    assert "You draw 3 cards" in seen(trial)
    click(trial, "Close")
    (folder := tmp_path / "out").mkdir()
    with answering(folder):
        click(window, "Write packets…")
    settle(qtbot, window)
    packets = sorted(folder.iterdir())
    assert sorted(read_packet(p).packet.card_game.rounds[0].game.bound for p in packets) == [3, 3, 7, 7]
    assert not page.presets.button(1).isEnabled()

    for packet in packets[:3]:
        play_packet(packet, rating=lambda play: play.draw)
    window.inbox.take(packets)
    settle(qtbot, window)
    assert "3 of 4 players finished" in seen(window)
    click_row(page.players, 2)
    click(window, "Withdraw or restore")
    with answering(folder):
        click(window, "Export answers…")
    settle(qtbot, window)
    assert len((folder / "trial-card-ratings.csv").read_text().splitlines()) == 1 + 2 * 15
    turn_to(window, "Game results")
    qtbot.waitUntil(lambda: "18 ratings by 2 players" in seen(window), timeout=PATIENCE)
    assert "Bust against no-bust" in seen(window)
    assert "15 ratings by withdrawn players" in seen(window)


def test_the_next_player_plays_at_the_leads_computer(lead, qtbot, tmp_path):
    study, first, _ = handed_out(tmp_path, game_study())
    play_packet(first, Stage.DRAW)
    window = lead(study)
    window.inbox.take([first])
    settle(qtbot, window)
    with answering("Play"):
        click(turn_to(window, "Card game"), "Play here")
    qtbot.waitUntil(window.isHidden, timeout=PATIENCE)
    (game,) = (widget for widget in QApplication.topLevelWidgets() if isinstance(widget, PlayerWindow))
    assert game.file.packet.annotator == "player-002"
    click(game, "Hand back")
    settle(qtbot, window)


def test_the_demo_shows_both_tasks_as_simulated_and_its_user_starts_on_endings(lead, qtbot, tmp_path):
    window = lead(demo_path())
    assert offered(window) == PAGES
    page = turn_to(window, "Suspense curves")
    qtbot.waitUntil(lambda: page.passages.count() == 6, timeout=PATIENCE)
    assert "Skerry Mor" in page.passages.item(0).text()
    assert "10 simulated participants" in seen(window)
    assert "the original ending had" in seen(window)
    QTest.keyClick(page.stems, Qt.Key.Key_Down)
    qtbot.waitUntil(lambda: "In “Table Nine”" in seen(window), timeout=PATIENCE)
    turn_to(window, "Game results")
    qtbot.waitUntil(lambda: "48 simulated participants" in seen(window), timeout=PATIENCE)
    own = read_packet(write_packets(demo_path(), tmp_path, [USER])[0])
    assert {own.texts(task.id).passage_plan for task in own.packet.tasks} == {None}
