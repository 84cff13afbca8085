"""Which window opens for a file. The lead's side is imported only when it is needed."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from surprise_annotator.operations.opening import identify_file
from surprise_annotator.ui.annotate.start import packet_window
from surprise_annotator.ui.kit import app
from surprise_annotator.ui.kit.recovery import show_file
from surprise_annotator.ui.kit.welcome import Way, WelcomeWindow

if TYPE_CHECKING:
    from surprise_annotator.ui.lead.pages_window import PagesWindow


def window_for(path: Path) -> QWidget:
    kind = identify_file(path)
    if kind == "packet":
        return packet_window(path)
    if kind == "table":
        from surprise_annotator.ui.lead.dashboards.table_window import TableWindow

        return _with_file_menu(TableWindow(path))
    from surprise_annotator.ui.lead.loading import loading

    with loading(path) as snapshot:
        from surprise_annotator.ui.lead.window import StudyWindow

        return _with_file_menu(StudyWindow(path, snapshot))


def _with_file_menu(window: PagesWindow) -> PagesWindow:
    """Make the window's File menu open what the lead chooses in it."""
    window.file_chosen.connect(lambda path: show_file(path, window_for, window))
    return window


def open_file(path: Path) -> QWidget | None:
    return show_file(path, window_for)


def welcome() -> WelcomeWindow:
    from surprise_annotator.demo import demo_path
    from surprise_annotator.ui.lead.new_study import ask_new_study, choose_ratings
    from surprise_annotator.ui.lead.pages_window import choose_file
    from surprise_annotator.ui.lead.starts import Start

    def starting(start: Start) -> Way:
        ask = choose_ratings if start is Start.RATINGS else partial(ask_new_study, start=start)
        return Way(f"{start.text}…", start.explanation, ask, "Start from what you have")

    unsure = "Or look around first"
    ways = [
        Way("Open…", "A file that you were sent to rate, or a study of your own.", choose_file),
        *map(starting, Start),
        Way("Plan a study…", "How many stories and readers it needs, and what that costs.", _plan, unsure),
        Way(
            "Try the demo",
            "Twelve short mysteries to rate, and simulated results to explore.",
            lambda _: demo_path(),
            unsure,
        ),
    ]
    return app.show(WelcomeWindow(window_for, ways, "You can also drop a file on this window."))


def _plan(_: QWidget) -> None:
    """Open the planner. A plan has no file, so the welcome window stays open for the study that follows."""
    from surprise_annotator.ui.lead.planning.window import PlanWindow

    app.show(_with_file_menu(PlanWindow()))
