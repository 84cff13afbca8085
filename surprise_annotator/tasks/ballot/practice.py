"""How a practice ballot compares with the lead's ratings."""

from collections.abc import Sequence
from typing import NamedTuple

from surprise_annotator.study.packet import Reference
from surprise_annotator.tasks.ballot.answers import Ballot


class PracticeRating(NamedTuple):
    ending: int
    criterion: int
    own: int
    leads: int

    @property
    def is_miss(self) -> bool:
        """Whether the rating is far from the lead's. One point apart is usual between any two readers, and is not a
        miss."""
        return abs(self.own - self.leads) > 1


def comparisons(ballot: Ballot, references: Sequence[Reference]) -> list[PracticeRating]:
    """Pair each of the annotator's ratings with the lead's, where both gave one. The lead need not have rated every
    ending."""
    return [
        PracticeRating(ending, criterion, own, leads)
        for ending, reference in enumerate(references)
        for criterion, (own, leads) in enumerate(zip(ballot.ratings[ending], reference.ratings, strict=False))
        if own is not None
    ]
