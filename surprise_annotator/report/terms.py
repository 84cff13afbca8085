"""The coefficients of any logistic model, in sentences and in tables."""

from collections.abc import Mapping

from surprise_annotator.analysis.results import (
    Coefficient,
    Grade,
    GradedCriterionTerm,
    GradedTerm,
    Interval,
    Missing,
    Model,
    Term,
    known,
    limits,
    significant,
)
from surprise_annotator.report.cells import (
    CI,
    Entry,
    columns,
    holds_for,
    number,
    odds_places,
    p_value,
    ratio,
    ratio_interval,
    tabulate,
)
from surprise_annotator.report.description import IntervalCell, Number, Table
from surprise_annotator.report.marks import PlottedEstimate
from surprise_annotator.report.topic import Citation
from surprise_annotator.text.words import counted, listed

TERM_COLUMNS = (
    *columns("β", "OR"),
    *columns("Cluster SE", CI, "p", group="Allowing for stems"),
    *columns("SE", "p", group="Bissell et al.’s form"),
)
TERM_NOTE = (
    "Allowing for stems, intervals and p use the larger of the two standard errors, with t on one less than the "
    "number of stems. Bissell et al.’s form uses the model’s own standard error, which ignores that annotators judge "
    "the same endings. Both are about these annotators."
)
BOTH_P_COLUMNS = (
    *columns("p", "Corr.", group="These annotators"),
    *columns("p", "Corr.", group="Readers in general"),
)
CORRECTED_NOTE = "The corrected p (Corr.) allows for the number of criteria, by Benjamini and Hochberg’s method."
ONE_INTERVAL = "An interval is for readers in general where the result holds for them, and else for these annotators."
ADDED, LOST, REVERSED = "found a link with {}", "found no clear link with {}", "reversed the link with {}"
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
        p_value(term.p_model),
    )


def estimate(term: Coefficient) -> PlottedEstimate:
    """A term for a figure, with its one interval."""
    if isinstance(term, GradedTerm) and term.grade is Grade.READERS:
        return PlottedEstimate(term.odds_ratio, reader_ci=term.interval)
    return PlottedEstimate(term.odds_ratio, term.interval)


def graded_table(name: str, caption: str, names: Mapping[str, str], terms: Mapping[str, GradedCriterionTerm]) -> Table:
    """A model of each annotator's own choices in full. `names` are those of its predictors, by key."""
    return tabulate(
        name,
        caption,
        (*columns("Criterion", "β", "SE", "OR", CI), *BOTH_P_COLUMNS, *columns("Holds for")),
        (
            (
                names[key],
                *(number(value, 3) for value in (term.coef, _larger_se(term))),
                *(ratio(term.odds_ratio), ratio_interval(term.interval)),
                *map(p_value, (term.p, term.p_fdr, term.reader_p, term.reader_p_fdr)),
                holds_for(term.grade),
            )
            for key, term in terms.items()
        ),
        "SE is the larger of the model’s own and that which allows for shared stories.",
        CORRECTED_NOTE,
        ONE_INTERVAL,
    )


def _larger_se(term: Term) -> float | Missing:
    if isinstance(term.se, Missing) or isinstance(term.cluster_se, Missing):
        return term.se
    return max(term.se, term.cluster_se)


def coefficient(term: Coefficient) -> float:
    return known(term.coef)


def times_in_hundred(share: float) -> int:
    """A chance as a whole number. An estimate is never certain, so it is never 0 or 100."""
    return min(max(round(100 * share), 1), 99)


def times_phrase(share: float) -> str:
    """A chance in a sentence, so that 0.57 is “57 times in 100”."""
    return f"{counted(times_in_hundred(share), 'time')} in 100"


def share_phrase(share: float) -> str:
    """A chance in a table or a figure, so that 0.57 is “57 to 43”."""
    return f"{times_in_hundred(share)} to {100 - times_in_hundred(share)}"


def odds_phrase(odds_ratio: float, interval: Interval | Missing | None = None, per_point: bool = False) -> str:
    """An odds ratio in words, such as “OR = 0.43 per point, 95% CI [0.29, 0.65]”."""
    is_wide = isinstance(interval, Interval) and interval.high - interval.low > 0.1
    places = 2 if is_wide else odds_places(odds_ratio)
    phrase = f"OR = {Number(odds_ratio, places, 'ratio')}{' per point' if per_point else ''}"
    if not isinstance(interval, Interval):
        return phrase
    return f"{phrase}, 95% CI {IntervalCell(interval.low, interval.high, places, 'ratio')}"


def departures(ballot: Model, other: Model, names: Mapping[str, str]) -> str:
    """How another model's conclusions depart from the ballot model's, as in “reversed the link with Valence”."""
    ways = {how: listed([names[key] for key in keys]) for how, keys in differences(ballot, other).items()}
    return ", and ".join(how.format(which) for how, which in ways.items())


def differences(ballot: Model, other: Model) -> dict[str, list[str]]:
    """The criteria on which the two reach different conclusions, under the words for what the other model did."""
    found: dict[str, list[str]] = {}
    for key, first in ballot.terms.items():
        second = other.terms[key]
        if isinstance(first.p, Missing) or isinstance(second.p, Missing):
            continue
        if significant(first.p) != significant(second.p):
            found.setdefault(ADDED if significant(second.p) else LOST, []).append(key)
        elif significant(first.p) and coefficient(first) * coefficient(second) < 0:
            found.setdefault(REVERSED, []).append(key)
    return found
