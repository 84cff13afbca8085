"""The steps of docs/tutorial.md, by keys and clicks. They serve its test, and the script that takes its pictures."""

import shutil
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from surprise_annotator.ui.annotate.window import AnnotatorWindow
from surprise_annotator.ui.lead.window import StudyWindow
from surprise_annotator.ui.opening import welcome
from tests.hands import (
    answering,
    click,
    click_row,
    find_button,
    pick,
    read_to_the_end,
    seen,
    shown_window,
    turn_to,
    type_keys,
    wait_for,
)

DOCS = Path(__file__).parents[1] / "docs"


def practice_files(parent):
    return shutil.copytree(DOCS / "tutorial", parent / "tutorial")


def follow_tutorial(folder, look=lambda window, picture: None):
    """Return the lead's window at the end. `look` is called wherever the tutorial has a picture."""
    lead = _start(folder)
    _cut(lead, look)
    _add_endings(lead, folder)
    _review(lead, look)
    _hand_out(lead, folder)
    _rate(lead, folder / "Ann.packet", look)
    _collect(lead, folder)
    _report(lead, folder, look)
    return lead


def _start(folder):
    def read_the_stories(dialog):
        click(dialog, "Choose a folder…")
        wait_for(lambda: "6 whole stories" in seen(dialog))
        click(dialog, "Create the study…")

    with answering(read_the_stories, folder / "stories", folder / "My study"):
        click(welcome(), "Whole stories…")
    lead = shown_window(StudyWindow)
    wait_for(lambda: "Mark where each story’s ending begins." in seen(lead))
    click(lead, "Cut the stories")
    return lead


def _cut(lead, look):
    page = lead.current
    for story in range(6):
        click_row(page.table, story)
        cursor = page.view.textCursor()
        cursor.setPosition(page.view.document().lastBlock().position() + 2)
        QTest.mouseClick(page.view.viewport(), Qt.MouseButton.LeftButton, pos=page.view.cursorRect(cursor).center())
        if story == 2:
            look(lead, "tutorial-cut")


def _add_endings(lead, folder):
    def read_the_endings(dialog):
        click(dialog, "Choose a file…")
        wait_for(dialog.go.isEnabled)
        click(dialog, "Add")

    with answering(read_the_endings, folder / "endings.csv"):
        click(turn_to(lead, "Stems"), "Add from a file…")


def _review(lead, look):
    page = turn_to(lead, "Blind review")
    wait_for(lambda: "Sure, here is a twist ending" in seen(page))
    look(lead, "tutorial-review")
    click(page, "Accept this clean-up")


def _hand_out(lead, folder):
    page = turn_to(lead, "Annotators")
    QTest.keyClicks(page.names, "Ann")
    click(page, "Add")
    with answering(folder):
        click(turn_to(lead, "Hand out"), "Write packets…")
    wait_for(lambda: "Wrote 1 packet" in seen(lead))


def _rate(lead, packet, look):
    with answering(packet):
        next(action for action in lead.file_menu.actions() if action.text() == "&Open…").trigger()
    window = shown_window(AnnotatorWindow)
    type_keys(window, "\n")
    read_to_the_end(window)
    type_keys(window, "412")
    look(window, "tutorial-rate")
    type_keys(window, "544" + "214333" + "241233" + "ab\n")
    window.close()


def _collect(lead, folder):
    def import_them(dialog):
        wait_for(find_button(dialog, "Import").isEnabled)
        click(dialog, "Import")

    page = turn_to(lead, "Collect")
    with answering(folder / "Ann.packet"):
        click(page, "Choose packets…")
    wait_for(lambda: "1 new ballot" in _news(lead))
    with answering(folder / "ratings.csv", import_them):
        click(page, "Import ratings…")
    wait_for(lambda: "Added 60 ballots" in _news(lead))


def _news(lead):
    return " ".join(map(str, lead.inbox.news))


def _report(lead, folder, look):
    def save_as_pdf(dialog):
        pick(dialog.kind, "PDF")
        wait_for(lambda: not dialog.catching_up)
        look(dialog, "tutorial-export")
        click(dialog, "Save…")

    page = turn_to(lead, "Sources")
    wait_for(lambda: page.view.sections and not page.view.worker.busy)
    look(lead, "tutorial-sources")
    with answering(save_as_pdf, folder / "report"):
        click(page, "Export report…")
    wait_for(lambda: "Wrote report.pdf" in seen(page))
