"""Waiting for a dashboard, and reading it."""

from surprise_annotator.analysis.options import Options
from surprise_annotator.ui.kit import app
from surprise_annotator.ui.lead.window import StudyWindow
from tests.hands import click, click_row, find_button, turn_to, wait_for

PATIENCE = 60_000


def lead_window(path, resamples=0):
    window = app.show(StudyWindow(path))
    next(page for page in window.pages if page.title == "Progress").analysis.set_options(Options(bootstrap=resamples))
    return window


def settled(qtbot, page):
    qtbot.waitUntil(lambda: not (page.analysis.worker.busy or page.view.busy), timeout=PATIENCE)
    return page


def looked_at(qtbot, window, title):
    """The page with all its folds open."""
    page = settled(qtbot, turn_to(window, title))
    for section in page.view.sections:
        if section.folded and find_button(page.view, section.title).accessibleDescription() != "Open":
            click(page.view, section.title)
    return settled(qtbot, page)


def cells(table):
    model = table.model()
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


def shown(page, name):
    return cells(page.view.tables[name].table)


def open_dispute(page, row):
    """Click a row of Disagreements, and return the meeting's view once its ratings show."""
    click_row(page.view.tables["Disputed endings"].table, row)
    wait_for(page.detail.scale.isVisible)
    return page.detail


def marks(page):
    """The point on the meeting's scale at which each name stands."""
    labels = page.detail.scale.marks.items()
    return {name.strip(): point for point, label in labels for name in label.text().split("●")[1:]}
