"""The Columns page: a ratings table beside the tidy table that it becomes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter, QWidget

from surprise_annotator.errors import (
    DescribeScale,
    ListPositions,
    NameHeadings,
    NameKey,
    NameStatus,
    ReadAs,
    Recode,
    Refused,
    SeveralEndings,
    VotesAlone,
)
from surprise_annotator.study.answers import Log
from surprise_annotator.study.codebook import Codebook
from surprise_annotator.study.model import Study
from surprise_annotator.tables.ratings.options import NO_CRITERIA, TableOptions
from surprise_annotator.text.words import listed
from surprise_annotator.ui.kit import dialogs, sizing
from surprise_annotator.ui.kit.form_dialog import FormDialog
from surprise_annotator.ui.kit.grid import Grid
from surprise_annotator.ui.kit.widgets import Banner, ElidedLabel, boxed, button, column, label
from surprise_annotator.ui.kit.work import Worker
from surprise_annotator.ui.lead.columns.choices import ColumnChoices, recall_choices, remember_choices
from surprise_annotator.ui.lead.columns.form import KEY, NEEDED, OURS, ColumnsForm
from surprise_annotator.ui.page.base import Page
from surprise_annotator.ui.page.results.libraries import load_libraries

if TYPE_CHECKING:
    from surprise_annotator.operations.exchange.preview_ratings import RatingsPreview

Actions = dict[str, Callable[[], object]]

FOLDER = "Its folder has a file per annotator"
_WAYS_ON = {
    DescribeScale: "If the file is right, set its scale, its words or its codes for no answer above.",
    NameKey: f"If a column says where a source stood, choose “{KEY}” beside Source.",
    SeveralEndings: "If these are different endings, choose the column that tells them apart beside Ending.",
    Recode: "If the file is right, say what its words mean beside “Words for a vote”.",
}


class ColumnsPage(Page):
    """The page that says which column is which. The table is read again at each choice. With a `study`, it is read for
    an import into that.

    A guess is shown like any other choices, but is neither used nor remembered until the lead accepts it.
    """

    title = "Columns"

    read = Signal(object)  # the ratings, or None from the moment that they stop being true
    finished = Signal()  # the lead is content with them

    def __init__(self, path: Path, action: str, study: tuple[Study, Log] | None = None) -> None:
        super().__init__()
        self._chosen_path, self._study = path, study
        self._purpose = study[0].id if study else ""
        self._codebook: Codebook | None = None
        self.choices = recall_choices(path, self._purpose)
        self._before_guess: ColumnChoices | None = None  # the lead's own choices, while a guess is shown
        self._may_guess = True
        self.worker = Worker(self)
        self.banner = Banner()
        self.form = ColumnsForm(may_compare=study is None)
        self.form.changed.connect(self._edit)
        self._codebook_name = ElidedLabel(kind="muted")
        if study is None:
            self.form.codebook_tools.addWidget(self._codebook_name)
            self.form.codebook_tools.addWidget(button("Use a codebook…", self._choose_codebook, "link"))
        self.file, self.tidy = Grid("The file’s first rows"), Grid("The tidy table’s first rows")
        self._file_name = ElidedLabel(kind="heading")
        tables = QSplitter(childrenCollapsible=False, handleWidth=16)
        tables.setStyleSheet("QSplitter::handle { background: transparent; }")
        for heading, grid in ((self._file_name, self.file), (ElidedLabel("As it will be read", "heading"), self.tidy)):
            tables.addWidget(boxed(column(heading, grid, spacing=4)))
        tables.setSizes([1000, 1000])
        self.go = button(action, self.finished.emit, "primary")
        self.tools.addWidget(
            button("Start again", partial(self._start_again, ColumnChoices()), "link", "Forget these choices")
        )
        self.tools.addWidget(self.go)
        self.body.addWidget(self.form)
        self.body.addWidget(self.banner)
        self.body.addWidget(tables, 1)
        self.look()

    @property
    def path(self) -> Path:
        return self._chosen_path.absolute().parent if self.choices.whole_folder else self._chosen_path

    @property
    def options(self) -> TableOptions:
        return self.choices.options(self._codebook.keys if self._codebook else None)

    def refresh(self) -> None:
        """Do nothing, as nothing outside this page changes it."""

    def stop(self) -> None:
        self.worker.stop()

    def look(self) -> None:
        self.go.setEnabled(False)
        self.read.emit(None)
        self.banner.say(f"Reading {self.path.name}…", {})
        self.worker.cancel()
        path, choices, study = self.path, self.choices, self._study
        self.worker.start(lambda _: _preview(path, choices, study), lambda seen: self._show(*seen), self._unreadable)

    def _choose(self, choices: ColumnChoices) -> None:
        self.choices, self._before_guess = choices, None
        remember_choices(self._chosen_path, self._purpose, choices)
        self.look()

    def _edit(self, choices: ColumnChoices) -> None:
        if self._before_guess is None:
            self._choose(choices)
        else:
            self._try(choices)

    def _try(self, guess: ColumnChoices) -> None:
        self.choices, self._before_guess, self._may_guess = guess, self._own_choices, False
        self.look()

    @property
    def _own_choices(self) -> ColumnChoices:
        return self.choices if self._before_guess is None else self._before_guess

    def _start_again(self, choices: ColumnChoices) -> None:
        self._may_guess = True
        self._choose(choices)

    def _read_folder(self) -> None:
        self._start_again(replace(self._own_choices, whole_folder=True))

    def _choose_codebook(self) -> None:
        if path := dialogs.choose_file(self, "Choose a codebook", "Codebooks (*.toml)", self._chosen_path.parent):
            columns = {name: theirs for name, theirs in self._own_choices.columns.items() if name in OURS}
            self._start_again(replace(self._own_choices, columns=columns, criteria=(), codebook=str(path)))

    def _show(self, codebook: Codebook | None, preview: RatingsPreview) -> None:
        self._codebook, guess = codebook, None
        if preview.guess:
            keys = codebook.keys if codebook else None
            guess = self.choices.as_guessed(preview.guess.options, preview.guess.scale, keys)
            if self._may_guess and self.choices.are_yet_to_make:
                self._try(guess)
                return
        self._codebook_name.setText(codebook.name if codebook else "")
        self.form.show_choices(self.choices, codebook, preview)
        self._file_name.setText(f"As it stands in {preview.name}")
        for grid, shown in ((self.file, preview.file), (self.tidy, preview.tidy)):
            grid.show_rows(shown.headings, shown.rows)
            _tighten(grid, shown.headings)
        if isinstance(preview.outcome, Refused):
            self._refused(preview.outcome, guess)
            return
        notices = preview.outcome.notices
        if self._before_guess is not None:
            text = "This is a guess from the file’s headings and cells. Check it against the tables below."
            self.banner.say(
                " ".join([text, preview.summary, *(notice.text for notice in notices[:1])]), self._on_guess()
            )
            return
        actions: Actions = {}
        for advice in [way for notice in notices for way in notice.advice if isinstance(way, ReadAs)][:1]:
            actions[f"Read it as: {OURS[advice.column]}"] = self._naming(advice.column, advice.heading)
        if self.choices.criteria == (NO_CRITERIA,):
            actions["Read the ratings too"] = partial(self._choose, replace(self.choices, criteria=()))
        self.banner.say(" ".join([f"✓ {preview.summary}", *(notice.text for notice in notices[:3])]), actions)
        self.go.setEnabled(True)
        self.read.emit(preview.outcome)

    def _naming(self, ours: str, theirs: str) -> Callable[[], None]:
        return partial(self._choose, replace(self.choices, columns=self.choices.columns | {ours: theirs}))

    def _on_guess(self) -> Actions:
        actions: Actions = {
            "Accept the guess": partial(self._choose, self.choices),
            "Choose myself": partial(self._choose, self._own_choices),
        }
        if self.choices.columns.get("annotator") == "" and self.path.is_file():
            actions[FOLDER] = self._read_folder
        return actions

    def _unreadable(self, refusal: Refused) -> None:
        self.form.show_choices(self.choices, self._codebook, None)
        self.banner.say(str(refusal), {}, alarm=True)

    def _refused(self, refusal: Refused, guess: ColumnChoices | None) -> None:
        """Show a refusal. A choice that is still to be made is shown as a request, and a fault in the file as an
        alarm."""
        actions: Actions = {"Show a guess": partial(self._try, guess)} if guess else {}
        if self._before_guess is not None:
            actions["Choose myself"] = partial(self._choose, self._before_guess)
        missing = [name for advice in refusal.advice if isinstance(advice, NameHeadings) for name in advice.columns]
        if "annotator" in missing and self.path.is_file():
            actions[FOLDER] = self._read_folder
        for way in refusal.advice:
            if isinstance(way, NameStatus):
                actions["Leave such rows out"] = self._naming("status", "+".join((*way.others, way.heading)))
                actions["Keep them"] = self._naming("status", "+".join(way.others))
            elif isinstance(way, ListPositions):
                actions["They are the sources"] = self._naming("source", ",".join(way.positions))
        if VotesAlone() in refusal.advice:
            actions["Read the votes alone"] = partial(self._edit, replace(self.choices, criteria=(NO_CRITERIA,)))
        of_criteria = "each criterion’s column" if self._codebook else "the criteria"
        if missing or VotesAlone() in refusal.advice:
            lacking = [f"the {NEEDED[name].lower()}’s column" for name in missing if name in NEEDED]
            if not missing or set(missing) - set(NEEDED):
                lacking.append(of_criteria)
            self.banner.say(f"Choose {listed(lacking)}.", actions)
            return
        text = str(refusal.problems[0]) if refusal.problems else ""
        text = " ".join([text, *(_WAYS_ON[type(way)] for way in refusal.advice if type(way) in _WAYS_ON)])
        if len(refusal.problems) > 1:
            actions["All problems"] = partial(dialogs.tell, self, refusal)
        message = refusal.message.partition(" Its headings are")[0].replace(str(self.path), self.path.name)
        self.banner.say(f"{message} {text}".strip(), actions, alarm=True)


def _tighten(grid: Grid, headings: Sequence[str]) -> None:
    """Remove the room for the mark of a sorted column, because two tables share the width."""
    grid.setSortingEnabled(False)
    for at, heading in enumerate(headings):
        width = max(grid.sizeHintForColumn(at), round(1.15 * grid.fontMetrics().horizontalAdvance(heading)) + 18)
        grid.setColumnWidth(at, min(width, 200))


def _preview(
    path: Path, choices: ColumnChoices, study: tuple[Study, Log] | None
) -> tuple[Codebook | None, RatingsPreview]:
    load_libraries()
    from surprise_annotator.operations.collect.import_checks import check_fit
    from surprise_annotator.operations.exchange.preview_ratings import preview_ratings
    from surprise_annotator.tables.formats.text import read_codebook

    own = study[0].codebook if study else read_codebook(Path(choices.codebook)) if choices.codebook else None
    options = choices.options(own.keys if own else None)
    if study:
        return own, preview_ratings(path, own, options, None, partial(check_fit, *study))
    return own, preview_ratings(path, own, options, None if own else (choices.low, choices.high))


class ImportDialog(FormDialog):
    """Asks how to read a table for an import. Once it is accepted, `page` has the path and the options."""

    def __init__(self, parent: QWidget, path: Path, study: Study, log: Log) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import ratings")
        sizing.fit(self, 1200, 680)
        self.page = ColumnsPage(path, "Import", (study, log))
        self.page.show_tabs(label("Import ratings", "title"))
        self.page.foot_row.hide()
        self.page.finished.connect(self.accept)
        self.page.tools.insertWidget(1, button("Cancel", self.reject))
        self.finished.connect(self.page.stop)
        self.setLayout(column(self.page, margin=16))
