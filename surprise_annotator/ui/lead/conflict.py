"""A ballot that was submitted in different forms on two computers."""

from functools import partial
from string import ascii_uppercase
from typing import Any

from PySide6.QtWidgets import QDialog, QWidget

from surprise_annotator.study.codebook import FORESEEN, Codebook
from surprise_annotator.study.model import Assignment, Study
from surprise_annotator.tasks.ballot.answers import CLUES, COMMENT, FORESIGHT, LEAST, MOST, RATING, TAGS, Ballot
from surprise_annotator.ui.kit import sizing
from surprise_annotator.ui.kit.grid import Grid
from surprise_annotator.ui.kit.widgets import STRETCH, button, column, label, row


class ConflictDialog(QDialog):
    """Lets the lead choose between two forms of a ballot. Endings go by the letters that the annotator saw, so that no
    source sways the choice."""

    def __init__(
        self, parent: QWidget, study: Study, assignment: Assignment, forms: list[Ballot], note: str = ""
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose which form counts")
        sizing.fit(self, 860, 520)
        self.chosen: Ballot | None = None
        captions: dict[str, str] = {MOST: "Most surprising", LEAST: "Least surprising"}
        if any(form.foreseen for form in forms):
            captions[FORESIGHT] = FORESEEN.name
        for ending, letter in enumerate(ascii_uppercase[: len(assignment.order)]):
            for index, criterion in enumerate(study.codebook.criteria):
                captions[RATING.at(ending, index)] = f"Ending {letter}: {criterion.name}"
            if study.codebook.tags:
                captions[TAGS.at(ending)] = f"Ending {letter}: tags"
            captions[COMMENT.at(ending)] = f"Ending {letter}: comment"
            if any(form.clues for form in forms):
                captions[CLUES.at(ending)] = f"Ending {letter}: clues"
        stem = study.stem_by_id[assignment.stem_id].text
        answers = [form.fields for form in forms]
        rows = [
            (caption, *(_shown(field, form[field], stem, study.codebook) for form in answers))
            for field, caption in captions.items()
        ]
        rows = [("≠" if len(set(cells[1:])) > 1 else "", *cells) for cells in rows]
        names = [f"Form {number}" for number in range(1, len(forms) + 1)]
        self.table = Grid("Both forms")
        self.table.show_rows(("Differs", "Answer", *names), sorted(rows, key=lambda cells: not cells[0]))
        keep = [
            button(f"Keep {name.lower()}", partial(self._keep, form), "primary")
            for name, form in zip(names, forms, strict=True)
        ]
        self.setLayout(
            column(
                label(f"{assignment.annotator}, on stem {assignment.stem_id}", "title", wrap=True),
                label(
                    f"The differences come first. What you do not keep stays in the answer history. {note}",
                    "muted",
                    wrap=True,
                ),
                self.table,
                row(button("Decide later", self.reject), STRETCH, *keep),
                margin=16,
            )
        )

    def _keep(self, form: Ballot) -> None:
        self.chosen = form
        self.accept()


def _shown(field: str, value: Any, stem: str, codebook: Codebook) -> str:
    if value is None:
        return ""
    if field == FORESIGHT or field in TAGS:
        names = ascii_uppercase if field == FORESIGHT else [tag.name for tag in codebook.tags]
        return ", ".join(name for name, tick in zip(names, value, strict=False) if tick) or "none"
    if field in CLUES:
        return " … ".join(stem[start:end] for start, end in value) or "none"
    return ascii_uppercase[value] if field in (MOST, LEAST) and isinstance(value, int) else str(value)
