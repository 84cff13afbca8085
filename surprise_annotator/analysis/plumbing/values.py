"""The values that results of every subject are made of."""

import math
from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Missing:
    reason: str  # whole sentences, fit for a paper. They never name an annotator
    advice: str = ""  # what the lead can do about it, which no report shows

    @property
    def with_advice(self) -> str:
        return f"{self.reason} {self.advice}".strip()


LEVEL = 0.05  # of every test
Number = float | Missing
NO_RESAMPLING = Missing("This needs resampling, which is turned off.")


def known(value: Number) -> float:
    """A value that cannot be missing here, such as any field of a `Term` whose `p` is known."""
    assert not isinstance(value, Missing)
    return value


def significant(p: Number) -> bool:
    return not isinstance(p, Missing) and p < LEVEL


def finite_or(value: float, missing: Missing) -> Number:
    """The value, unless the arithmetic gave NaN or infinity."""
    return float(value) if math.isfinite(value) else missing


def reasons(**parts: object) -> dict[str, str]:
    """The reason for each part that is missing, by its name."""
    return {name: part.reason for name, part in parts.items() if isinstance(part, Missing)}


@dataclass(frozen=True)
class Estimate:
    """A number with its 95% interval."""

    value: Number
    ci_low: Number
    ci_high: Number


@dataclass(frozen=True)
class Interval:
    low: float
    high: float


def limits(low: Number, high: Number) -> Interval | Missing:
    if isinstance(low, Missing):
        return low
    return high if isinstance(high, Missing) else Interval(low, high)


@dataclass(frozen=True)
class Term:
    """One coefficient. All its fields are numbers, or all are the same `Missing`. Limits are of the odds ratio."""

    coef: Number
    odds_ratio: Number
    ci_low: Number  # the default: the larger of the two standard errors, with t on stems − 1
    ci_high: Number
    p: Number
    cluster_se: Number
    se: Number  # Bissell et al.'s form: the model's own standard error, with the normal distribution
    ci_low_model: Number
    ci_high_model: Number
    p_model: Number


@dataclass(frozen=True)
class CriterionTerm(Term):
    """The odds ratio of a `Term` is per point. These run from the lowest point of the scale to the highest."""

    scale_odds_ratio: Number
    scale_ci_low: Number
    scale_ci_high: Number


class Grade(StrEnum):
    """For whom a finding has been shown to hold, from the most that can be claimed to the least."""

    READERS = "readers in general"
    ANNOTATORS = "these annotators only"
    UNCLEAR = "no clear link"


@dataclass(frozen=True)
class Assessment:
    """The one test of an estimate against 0: for these annotators, and then for readers in general."""

    value: Number
    ci: Interval | Missing
    p: Number
    reader_se: Number
    reader_df: Number
    reader_ci: Interval | Missing
    reader_p: Number


@dataclass(frozen=True)
class Difference:
    """One of a family of gaps or differences. Its grade follows the corrected p. The intervals are not corrected."""

    difference: Number
    ci: Interval | Missing
    p: Number
    p_fdr: Number
    reader_ci: Interval | Missing
    reader_p: Number
    reader_p_fdr: Number
    grade: Grade | Missing


@dataclass(frozen=True)
class ReaderTest:
    """A second test of a `Term`, which takes the annotators as a sample of readers. It is never the bolder one."""

    reader_se: Number
    reader_df: Number
    reader_p: Number
    reader_ci_low: Number
    reader_ci_high: Number
    grade: Grade | Missing


@dataclass(frozen=True)
class GradedTerm(ReaderTest, Term):
    """A source's coefficient, or that of length, with both tests."""


@dataclass(frozen=True)
class GradedCriterionTerm(ReaderTest, CriterionTerm):
    """A criterion's coefficient, with both tests."""
