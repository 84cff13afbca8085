"""What a comparison by an attribute finds, and what an order of the sources does."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Generic, TypeVar

from surprise_annotator.analysis.plumbing.on_demand import OnDemand
from surprise_annotator.analysis.plumbing.values import Assessment, Difference, Grade, Missing, Number
from surprise_annotator.analysis.winners.results import Gap, Outcome
from surprise_annotator.study.attributes import Subject

if TYPE_CHECKING:
    from surprise_annotator.analysis.results import Results

Value = TypeVar("Value")


class Family(StrEnum):
    """Measures of one kind, whose differences share one correction."""

    CRITERIA = "criteria"
    SOURCES = "sources"
    RATINGS = "ratings"
    AGREEMENT = "agreement"


@dataclass(frozen=True)
class Measure:
    """One thing that is estimated in each level."""

    family: Family
    source: str = ""
    criterion: str = ""


@dataclass(frozen=True)
class Measures(Generic[Value]):
    """A value for each measure that the ratings have."""

    criteria: dict[str, Value]  # the ballot model's coefficients
    sources: dict[str, Value]  # the log-odds of being placed above the reference
    ratings: dict[str, dict[str, Value]]  # the gap in ratings from the reference, per source and then criterion
    agreement: dict[str, Value]  # ordinal alpha, per criterion

    @classmethod
    def of(cls, values: dict[Measure, Value]) -> "Measures[Value]":
        found: Measures[Value] = cls({}, {}, {}, {})
        for measure, value in values.items():
            if measure.family is Family.RATINGS:
                found.ratings.setdefault(measure.source, {})[measure.criterion] = value
            else:
                getattr(found, measure.family)[measure.source or measure.criterion] = value
        return found

    def by_measure(self) -> dict[Measure, Value]:
        found = {Measure(Family.CRITERIA, criterion=key): value for key, value in self.criteria.items()}
        found |= {Measure(Family.SOURCES, source): value for source, value in self.sources.items()}
        for source, gaps in self.ratings.items():
            found |= {Measure(Family.RATINGS, source, key): value for key, value in gaps.items()}
        return found | {Measure(Family.AGREEMENT, criterion=key): value for key, value in self.agreement.items()}


@dataclass(frozen=True)
class Size:
    stems: int
    annotators: int
    ballots: int


@dataclass(frozen=True)
class Contrast:
    """One measure in the first level, minus the same measure in the second."""

    measure: Measure
    first: str
    second: str
    test: Difference

    @property
    def is_clear(self) -> bool:
        return self.test.grade in (Grade.READERS, Grade.ANNOTATORS)


@dataclass(frozen=True)
class ByAttribute:
    """The results in each level of one attribute. Two levels differ only if the test of their difference says so."""

    subject: Subject
    between_readers: bool  # Nobody is in two levels, so only the test for readers in general can find a difference.
    ballots_left_out: int  # These have no level, or endings of more than one.
    sizes: dict[str, Size]  # per level, in the order in which they are shown
    estimates: dict[str, Measures[Assessment]]  # per level
    differences: dict[str, dict[str, Measures[Difference]]]  # for each pair of levels, in the order of code points
    levels: OnDemand[dict[str, "Results"]] = OnDemand()  # the whole analysis of each, without resampling

    def contrasts(self) -> Iterator[Contrast]:
        for first, others in self.differences.items():
            for second, measures in others.items():
                for measure, test in measures.by_measure().items():
                    yield Contrast(measure, first, second, test)

    def rests_on_readers(self, test: Difference) -> bool:
        """Whether the grade of a difference, and so its p and interval, come from the test for readers in general."""
        return self.between_readers or test.grade is Grade.READERS

    def deciding_p(self, test: Difference) -> Number:
        """The corrected p on which the grade of a difference rests."""
        return test.reader_p_fdr if self.rests_on_readers(test) else test.p_fdr

    def clearest(self) -> list[Contrast]:
        """For each measure, the pair of levels that differs most clearly. The clearest of all comes first."""

        def doubt(contrast: Contrast) -> tuple[int, float, float]:
            test = contrast.test
            p = self.deciding_p(test)
            if isinstance(test.grade, Missing) or isinstance(p, Missing) or isinstance(test.p, Missing):
                return len(Grade), 1, 1
            return list(Grade).index(test.grade), p, test.p

        found: dict[Measure, Contrast] = {}
        for contrast in sorted(self.contrasts(), key=doubt):
            found.setdefault(contrast.measure, contrast)
        return list(found.values())


@dataclass(frozen=True)
class ClosingGap:
    """How the sources stand against the reference, in the order that the lead has given them."""

    gaps: dict[str, Gap]  # Each source is the `first` of its gap, and the reference is the `second`.
    change: Gap  # the last source against the first, which is the difference between their gaps
    checks: dict[str, Outcome]  # what becomes of a clear change once "length" or "position" is allowed for
