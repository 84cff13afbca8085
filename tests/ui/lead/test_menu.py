"""The side menu, the tabs, and notices that move nothing."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication

from surprise_annotator.demo import demo_path
from surprise_annotator.operations.study import change_study
from surprise_annotator.storage.study_file import create_study
from surprise_annotator.study.attributes import Attribute, Subject
from tests.hands import click, click_row, press, seen, tabs_in, turn_to, wait_for
from tests.studies import make_study
from tests.ui.lead.dashboards.watching import lead_window

ENTRIES = [
    "Overview",
    "Plan",
    "Stories",
    "Codebook",
    "Annotators",
    "Hand out",
    "Collect",
    "Agreement",
    "Sources",
    "Regression",
    "Endings",
]


@pytest.fixture
def window(tmp_path):
    create_study(tmp_path / "a.study", make_study())
    return lead_window(tmp_path / "a.study")


def entries(window):
    return [name for name, item in window.menu.items_by_name.items() if not item.isHidden()]


def test_the_demo_has_twelve_entries_and_no_page_is_wider_than_a_laptop():
    window = lead_window(demo_path())
    assert entries(window) == [*ENTRIES, "Suspense"]
    for page in window.pages:
        if page.wanted():
            turn_to(window, page.title)
    QApplication.processEvents()
    assert window.minimumSizeHint().width() <= 1093  # which is 1366 pixels at a scale of 125%


def test_a_page_that_the_study_does_not_use_has_no_tab_until_it_is_chosen_or_used(window):
    assert entries(window) == ENTRIES
    unused = {"Cut stories", "Generate endings", "Attributes", "Rate by model", "Answers", "Models", "Clues"}
    assert unused.isdisjoint(tabs_in(window))
    turn_to(window, "Generate endings")
    turn_to(window, "Hand out")
    click(window, "+ Rate by model")
    assert window.current.title == "Rate by model"
    change_study(window.workspace.path, lambda study: replace(study, attributes=(Attribute("genre", Subject.STEM),)))
    wait_for(lambda: "Attributes" in tabs_in(window))
    assert unused & set(tabs_in(window)) == {"Generate endings", "Attributes", "Rate by model"}


def test_an_entry_leads_back_to_its_last_tab_and_arrows_move_along_the_tabs(window):
    turn_to(window, "Questions")
    turn_to(window, "Annotators")
    click_row(window.menu, window.menu.row(window.menu.items_by_name["Codebook"]))
    assert window.current.title == "Questions"
    window.tabs["Codebook"].bar.setFocus()
    for key, title in ((Qt.Key.Key_Left, "Codebook"), (Qt.Key.Key_Right, "Questions")):
        press(window, key)
        assert window.current.title == title


def test_a_notice_moves_no_control_and_a_short_one_covers_none(window):
    page = turn_to(window, "Annotators")

    def places():
        QApplication.processEvents()
        controls = [control for control in page.findChildren(QAbstractButton) if control.isVisible()]
        controls = [control for control in controls if not window.banner.isAncestorOf(control)]
        return [QRect(control.mapTo(page, QPoint()), control.size()) for control in controls]

    before = places()
    for words in (80, 3):
        window.workspace.noticed.emit("Something happened. " * words)
        assert places() == before
        assert window.banner.height() >= window.banner.heightForWidth(window.banner.width())
        assert page.rect().contains(window.banner.geometry())
    assert "Something happened." in seen(window)
    assert not any(window.banner.geometry().intersects(place) for place in before)


def test_a_pages_own_news_lies_on_top_of_an_alarm_that_stays(window):
    window.banner.say("The disk is full.", alarm=True)
    page = turn_to(window, "Hand out")
    page.outcome.say("Wrote 2 packets.")

    def on_top():
        QApplication.processEvents()
        return window.childAt(page.mapTo(window, page.rect().bottomLeft() + QPoint(40, -18))).text()

    assert on_top() == "Wrote 2 packets."
    click(page.outcome, "Dismiss")
    assert on_top() == "The disk is full."
