"""What a meeting sees of one stem. Gathering it reads all the ratings, so it runs in the background."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from surprise_annotator.operations.decide.decisions import has_unpinned_ballots
from surprise_annotator.study.clues import Clues
from surprise_annotator.study.codebook import Codebook
from surprise_annotator.study.model import Study
from surprise_annotator.study.stems import Stem
from surprise_annotator.tasks.ballot.answers import is_submitted
from surprise_annotator.tasks.ballot.known import is_known
from surprise_annotator.tasks.ballot.markings import markings

if TYPE_CHECKING:
    from surprise_annotator.operations.exchange.dataset import Dataset


@dataclass(frozen=True)
class Voice:
    """What one annotator made of one ending."""

    annotator: str
    ratings: dict[str, int]  # by the criterion's key
    vote: str  # most, least or nothing
    comment: str


@dataclass(frozen=True)
class Material:
    stem_id: str
    codebook: Codebook
    voices: dict[str, list[Voice]]  # by source, in an order that does not follow the sources
    # A table of ratings has none of the rest.
    round: Study | None = None  # with the assignments of this stem alone
    clues: dict[str, list[Clues]] | None = None  # by source
    still_to_rate: tuple[str, ...] = ()
    needs_pin: bool = False

    @property
    def stem(self) -> Stem | None:
        return self.round.stem_by_id[self.stem_id] if self.round else None


def gather(dataset: Dataset, latest: Study | None, exclude: Collection[str], stem_id: str) -> Material:
    """Gather what the meeting shows of a stem. `latest` is the dataset's round as it now stands, with the pins made
    since."""
    from surprise_annotator.ratings import ending_names

    rows, codebook = dataset.rows(exclude), dataset.ratings.codebook
    voices: dict[str, list[Voice]] = {}
    rows = rows[rows["stem_id"] == stem_id]
    for row in rows.assign(source=ending_names(rows)).to_dict("records"):
        ratings = {key: int(row[key]) for key in codebook.keys if not math.isnan(row[key])}
        vote = next((vote for vote in ("most", "least") if row[vote] == 1), "")
        voices.setdefault(row["source"], []).append(Voice(row["annotator"], ratings, vote, row["comment"] or ""))
    salt = f"{latest.id if latest else ''} {stem_id}"
    order = sorted(voices, key=lambda source: hashlib.sha256(f"{salt} {source}".encode()).digest())
    material = Material(stem_id, codebook, {source: voices[source] for source in order})
    if latest is None:
        return material

    log = dataset.log
    own = replace(
        latest, assignments=tuple(assignment for assignment in latest.assignments if assignment.stem_id == stem_id)
    )
    clues: dict[str, list[Clues]] = {}
    for marking in markings(own, log):
        if marking.annotator not in exclude:
            clues.setdefault(marking.source, []).append(marking.clues)
    due = tuple(
        assignment.annotator
        for assignment in own.assignments_that_count
        if not (
            assignment.withdrawn
            or assignment.pinned
            or is_submitted(log, assignment.task)
            or is_known(log, assignment.task)
        )
    )
    return replace(
        material, round=own, clues=clues, still_to_rate=due, needs_pin=has_unpinned_ballots(own, stem_id, log)
    )
