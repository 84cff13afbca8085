"""The clues in the ballots that count."""

from typing import NamedTuple

from surprise_annotator.study.answers import Log
from surprise_annotator.study.clues import Clues
from surprise_annotator.study.model import Study
from surprise_annotator.tasks.ballot.counting import CountedBallot, count_ballots


class Marking(NamedTuple):
    """What one annotator marked for one ending."""

    stem_id: str
    source: str
    annotator: str
    clues: Clues


def markings(study: Study, log: Log, *, with_excluded: bool = False) -> list[Marking]:
    count = count_ballots(study, log)
    return markings_in(study, count.ballots + count.excluded if with_excluded else count.ballots)


def markings_in(study: Study, ballots: list[CountedBallot]) -> list[Marking]:
    """The clues that a ballot marks for each ending. A ballot with no answer on clues gives no markings. In any other
    ballot, an ending with no marks has no clues."""
    return [
        Marking(assignment.stem_id, source, assignment.annotator, ballot.clues_of(assignment.order.index(source)) or ())
        for assignment, ballot, _ in ballots
        if ballot.clues
        for source in study.stem_by_id[assignment.stem_id].sources
    ]
