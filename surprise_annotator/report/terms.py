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
BOTH_P_COLUMNS = (
    *columns("p", "Corrected", group="These annotators"),
    *columns("p", "Corrected", group="Readers in general"),
)
CORRECTED_NOTE = "The corrected p allows for the number of criteria, by Benjamini and Hochberg’s method."
ONE_INTERVAL = "An interval is for readers in general where the result holds for them, and else for these annotators."
BOTH_TESTS = (
    "Each estimate was tested twice. The test for these annotators treats the stories as a sample. The test for "
    "readers in general treats the annotators as a sample too, by a jackknife that leaves out each story, each "
    "annotator and each ballot in turn (two-way clustering; Cameron & Miller, 2015). Each result is given with the "
    "95% interval of the test that it rests on."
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
        (*columns("Criterion", "β", "SE", "Cluster SE", "OR", CI), *BOTH_P_COLUMNS, *columns("Holds for")),
        (
            (
                names[key],
                *(number(value, 3) for value in (term.coef, term.se, term.cluster_se)),
                *(ratio(term.odds_ratio), ratio_interval(term.interval)),
                *map(p_value, (term.p, term.p_fdr, term.reader_p, term.reader_p_fdr)),
                holds_for(term.grade),
            )
            for key, term in terms.items()
        ),
        "SE is the model’s own, as in Bissell et al., and the cluster SE allows for stems.",
        CORRECTED_NOTE,
        ONE_INTERVAL,
    )


def coefficient(term: Coefficient) -> float:
    return known(term.coef)


def share_phrase(share: float) -> str:
    """A chance of 0.57 is “57 to 43”."""
    points = min(max(round(100 * share), 1), 99)
    return f"{points} to {100 - points}"


def odds_phrase(odds_ratio: float, interval: Interval | Missing | None = None, per_point: bool = False) -> str:
    """As in “OR = 0.43 per point, 95% CI [0.29, 0.65]”."""
    is_wide = isinstance(interval, Interval) and interval.high - interval.low > 0.1
    places = 2 if is_wide else odds_places(odds_ratio)
    phrase = f"OR = {Number(odds_ratio, places, 'ratio')}{' per point' if per_point else ''}"
    if not isinstance(interval, Interval):
        return phrase
    return f"{phrase}, 95% CI {IntervalCell(interval.low, interval.high, places, 'ratio')}"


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
