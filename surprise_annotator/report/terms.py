"""The coefficients of any logistic model, in sentences and in tables."""

from surprise_annotator.analysis.results import (
    Grade,
    GradedCriterionTerm,
    GradedTerm,
    Interval,
    Missing,
    Model,
    ReaderTest,
    Term,
    known,
    limits,
    significant,
)
from surprise_annotator.report.cells import CI, Entry, columns, number, p_value, ratio, ratio_interval
from surprise_annotator.report.description import Number
from surprise_annotator.report.marks import PlottedEstimate
from surprise_annotator.report.topic import Citation
from surprise_annotator.text.words import rounded

TERM_COLUMNS = (
    *columns("β", "OR"),
    *columns("Cluster SE", CI, "p", group="Allowing for stems"),
    *columns("SE", CI, "p", group="Bissell et al.’s form"),
)
TERM_NOTE = (
    "Allowing for stems, intervals and p use the larger of the two standard errors, with t on one less than the "
    "number of stems. Bissell et al.’s form uses the model’s own standard error, which ignores that annotators judge "
    "the same endings. Both are about these annotators."
)
BOTH_COLUMNS = (
    *columns("OR"),
    *columns(CI, "p", group="These annotators"),
    *columns(CI, "p", group="Readers in general"),
)
BOTH_NOTE = (
    "The test for these annotators takes the stems as a sample. The test for readers in general also takes the "
    "annotators as one."
)
BOTH_INTERVALS = (
    "Thick lines are 95% intervals for these annotators, and thin ones, where wider, for readers in general."
)
BOTH_TESTS = (
    "Each coefficient was tested twice. For these annotators, the 95% interval and p-value use the larger of the "
    "model’s standard error and one clustered by stem (Cameron & Miller, 2015), with t on one less than the number of "
    "stems. For readers in general, they are the more cautious of those and of a one-step jackknife over annotators, "
    "with t on one less than their effective number. A finding quotes the interval of the test that it rests on."
)
CAMERON_MILLER = Citation(
    "Cameron, A. C., & Miller, D. L. (2015). A practitioner’s guide to cluster-robust inference. "
    "Journal of Human Resources, 50(2), 317–372."
)


def term_cells(term: Term) -> tuple[Entry, ...]:
    return (
        number(term.coef, 3),
        ratio(term.odds_ratio),
        number(term.cluster_se, 3),
        ratio_interval(limits(term.ci_low, term.ci_high)),
        p_value(term.p),
        number(term.se, 3),
        ratio_interval(limits(term.ci_low_model, term.ci_high_model)),
        p_value(term.p_model),
    )


def both_cells(term: GradedTerm | GradedCriterionTerm) -> tuple[Entry, ...]:
    return (
        ratio(term.odds_ratio),
        ratio_interval(limits(term.ci_low, term.ci_high)),
        p_value(term.p),
        ratio_interval(limits(term.reader_ci_low, term.reader_ci_high)),
        p_value(term.reader_p),
    )


def estimate(term: Term) -> PlottedEstimate:
    """A term for a figure, with both intervals if it has both."""
    for_readers = limits(term.reader_ci_low, term.reader_ci_high) if isinstance(term, ReaderTest) else None
    return PlottedEstimate(term.odds_ratio, limits(term.ci_low, term.ci_high), for_readers)


def graded_interval(term: GradedCriterionTerm) -> Interval | Missing:
    """The interval of the test that the term's grade rests on."""
    if term.grade is Grade.READERS:
        return limits(term.reader_ci_low, term.reader_ci_high)
    return limits(term.ci_low, term.ci_high)


def coefficient(term: Term) -> float:
    return known(term.coef)


def change_phrase(odds_ratio: float) -> str:
    """The change in the odds, in words: an odds ratio of 0.61 is “39% lower”."""
    if odds_ratio < 0.01:
        return "over 99% lower"
    change = abs(odds_ratio - 1)
    return f"{rounded(change, f'.{odds_places(odds_ratio) - 2}%')} {'higher' if odds_ratio > 1 else 'lower'}"


def odds_phrase(odds_ratio: float, interval: Interval | Missing | None = None) -> str:
    def shown(value: float) -> Number:
        return Number(value, odds_places(odds_ratio), "ratio")

    if not isinstance(interval, Interval):
        return f"odds ratio {shown(odds_ratio)}"
    return f"odds ratio {shown(odds_ratio)}, 95% CI {shown(interval.low)} to {shown(interval.high)}"


def odds_places(odds_ratio: float) -> int:
    """One point of a scale of 100 moves the odds so little that two places would show no change."""
    return 4 if abs(odds_ratio - 1) < 0.02 else 2


def differences(one: Model, other: Model) -> dict[str, list[str]]:
    """The criteria on which two models reach different conclusions, under the words for how they differ."""
    found: dict[str, list[str]] = {}
    for key, first in one.terms.items():
        second = other.terms[key]
        if isinstance(first.p, Missing) or isinstance(second.p, Missing):
            continue
        opposite = coefficient(first) * coefficient(second) < 0
        if significant(first.p) != significant(second.p):
            found.setdefault("in sign and significance" if opposite else "in significance", []).append(key)
        elif opposite and significant(first.p):  # Where both find nothing, a sign means nothing.
            found.setdefault("in sign", []).append(key)
    return found
