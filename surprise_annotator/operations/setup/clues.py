"""Asking for clues, and their table."""

from collections.abc import Sequence
from dataclasses import replace

from surprise_annotator.study.answers import Log
from surprise_annotator.study.model import Study
from surprise_annotator.tasks.ballot.markings import markings

CLUE_HEADINGS = ("stem_id", "source", "annotator", "start", "end", "text", "simulated")


def require_clues(study: Study, required: bool) -> Study:
    """Choose whether the packets written from now on ask for clues on each ending. Submitted ballots still count."""
    return replace(study, clues_required=required)


def clue_rows(study: Study, log: Log) -> list[Sequence[object]]:
    """A row for each clue, and a blank one for an ending that was given none."""
    simulated = {annotator.name for annotator in study.annotators if annotator.simulated}
    rows: list[Sequence[object]] = []
    for marking in markings(study, log):
        text = study.stem_by_id[marking.stem_id].text
        clues: list[Sequence[object]] = [(start, end, text[start:end]) for start, end in marking.clues]
        for clue in clues or [(None, None, "")]:
            rows.append(
                (marking.stem_id, marking.source, marking.annotator, *clue, int(marking.annotator in simulated))
            )
    return rows
