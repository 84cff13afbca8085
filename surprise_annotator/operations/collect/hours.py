"""The table of hours, to pay people from."""

from collections.abc import Sequence

from surprise_annotator.study.answers import Log
from surprise_annotator.study.model import Study
from surprise_annotator.tasks.hours import hours_worked


def hours_table(study: Study, log: Log) -> tuple[list[str], list[Sequence[object]]]:
    """Headings and rows for an export."""
    rounds = study.rounds if study.earlier else ()
    headings = ["name", "stems_submitted", "practice_hours", "rating_hours", "other_hours", "total_hours"]
    headings += [f"stem_hours_{study_round.round}" for study_round in rounds]
    rows: list[Sequence[object]] = []
    for own in hours_worked(study, log):
        hours = [
            own.practice,
            own.rating,
            own.other,
            own.total,
            *(own.by_round[study_round.number] for study_round in rounds),
        ]
        rows.append((own.name, own.submitted, *(round(person_hours, 3) for person_hours in hours), int(own.simulated)))
    return [*headings, "simulated"], rows
