"""A stem that an annotator skips because they know the story."""

from surprise_annotator.study.answers import Log
from surprise_annotator.study.fields import Field
from surprise_annotator.tasks.ballot.answers import is_submitted

KNOWN: Field[bool] = Field("known", bool)  # False takes it back


def is_known(log: Log, task: str) -> bool:
    """Whether the stem was skipped as a known story. Skipping takes a submission back, so one that still stands was
    made on another computer, and is kept."""
    return bool(KNOWN.latest(log, task)) and not is_submitted(log, task)
