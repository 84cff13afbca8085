"""Putting a round to a model, by keys and clicks in the lead's window."""

import pytest
from PySide6.QtTest import QTest

from surprise_annotator.operations.setup.endings import reword_ending
from surprise_annotator.storage.study_file import create_study
from surprise_annotator.ui.lead.window import StudyWindow
from tests.generating import server
from tests.hands import answering, click, seen, turn_to
from tests.model_server import reply
from tests.rating import rates
from tests.studies import make_study

__all__ = ["server"]


@pytest.fixture
def filled_in(tmp_path, server):
    def open_page(study):
        create_study(tmp_path / "trial.study", study)
        window = StudyWindow(tmp_path / "trial.study")
        window.show()
        page = turn_to(window, "Rate by model")
        QTest.keyClicks(page.annotator.lineEdit(), "bot")
        QTest.keyClicks(page.model, "tiny")
        QTest.keyClicks(page.address, server.url)
        server.answer = rates
        return window, page

    return open_page


def wait_for(qtbot, page, words):
    qtbot.waitUntil(lambda: words in seen(page), timeout=30_000)


def test_a_dry_run_then_a_run_that_lists_its_failure_then_a_rerun(filled_in, server, qtbot):
    _window, page = filled_in(make_study())
    page.template.setPlainText("Judge.\n{codebook}{stem}{endings}")
    click(page, "Dry run")
    wait_for(qtbot, page, "3 calls to make. They send roughly")
    assert (page.prompt.text[:6], server.calls) == ("Judge.", [])

    server.answer = lambda call: reply("B, I think.") if "Stem 0." in call.prompt else rates(call)
    click(page, "Rate")
    wait_for(qtbot, page, "Saved 2 ballots. 1 stem got none.")
    assert [stem_id for stem_id, _ in page.failures.rows] == ["by-saki-0"]

    server.answer, server.calls = rates, []
    click(page, "Rate")
    wait_for(qtbot, page, "So far: 3 ballots from bot.")
    assert len(server.calls) == 1


def test_the_blind_review_asks_before_anything_is_sent(filled_in, server, qtbot):
    _window, page = filled_in(reword_ending(make_study(), "by-saki-0", "human", "Ending 0.0 <think>Who?</think>"))

    def go_on(dialog):
        assert server.calls == []
        click(dialog, "Hand out as they are")

    with answering(go_on):
        click(page, "Rate")
        wait_for(qtbot, page, "Saved 3 ballots.")
