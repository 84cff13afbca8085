"""Which criteria go with being voted most surprising."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from surprise_annotator.analysis.results import (
    ConditionalModel,
    Grade,
    GradedCriterionTerm,
    Missing,
    Model,
    Results,
    Term,
    known,
    limits,
)
from surprise_annotator.report import marks
from surprise_annotator.report.cells import (
    CI,
    Entry,
    columns,
    count,
    criterion_names,
    number,
    p_value,
    ratio,
    ratio_interval,
    tabulate,
    word,
)
from surprise_annotator.report.description import Chart, Number, Table
from surprise_annotator.report.many_criteria import charts_in_turn
from surprise_annotator.report.marks import PlottedEstimate
from surprise_annotator.report.palette import Palette
from surprise_annotator.report.phrases import FOR_WHOM, NO_PROOF, by_grade, reasons
from surprise_annotator.report.terms import (
    BOTH_COLUMNS,
    BOTH_INTERVALS,
    BOTH_NOTE,
    BOTH_TESTS,
    CAMERON_MILLER,
    both_cells,
    change_phrase,
    coefficient,
    differences,
    estimate,
    graded_interval,
    odds_phrase,
)
from surprise_annotator.report.topic import DETAIL, MAIN, TERMINAL, Citation, Evidence, Output, Part, Topic
from surprise_annotator.report.topics.design import PAPER_CITATION
from surprise_annotator.text.words import listed, p_text, rounded

if TYPE_CHECKING:
    from matplotlib.figure import Figure


# A gap in leniency, as a share of the scale's range, that is wide enough to blame for a difference between the models.
WIDE_LENIENCY = 0.25
NOT_SHOWN = "The annotators are too few, or differ too much, to show the same of other readers."
AIC_NOTE = (
    "AIC cannot rank these models: each conditions on different totals, and the mixed model on none, "
    "so their likelihoods are not comparable."
)
GAIL = Citation(
    "Gail, M. H., Lubin, J. H., & Rubinstein, L. V. (1981). Likelihood calculations for matched case-control "
    "studies and survival studies with tied death times. Biometrika, 68(3), 703–707."
)


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    results = evidence.results
    if not results.codebook.keys and output is not Output.DASHBOARD:
        return
    if output is Output.REPORT and isinstance(results.votes, Missing):
        yield f"This section is left out, as it needs votes. {results.votes.reason}"
        return
    if output in MAIN:
        yield finding(results)
    if output is Output.DASHBOARD:
        yield advice(results)
    if output in MAIN:
        yield from charts_in_turn(results, forest_chart)
    if output in TERMINAL | Output.DASHBOARD:
        yield graded_table(results)
    if output in MAIN:
        yield regression_table(results)
        yield model_comparison(results)
        yield fit_table(results)
    if output is Output.REPORT:  # after the tables that Bissell et al. number
        yield graded_table(results)
    if output in DETAIL:
        yield whole_scale_table(results)


def summary(results: Results) -> list[str]:
    return [finding(results), model_comparison(results)] if results.codebook.keys else []


def finding(results: Results) -> str:
    """The finding rests on the ballot model, which does not mind how each annotator uses the scale."""
    model = results.ballot_model
    if isinstance(model, Missing):
        return f"The criteria cannot be related to the votes. {model.reason}"
    names = criterion_names(results)
    sentences = []
    for grade, keys in by_grade(list(names), lambda key: model.terms[key].grade):
        sentences += _clear_links(grade, [(names[key], model.terms[key]) for key in keys])
        if grade is Grade.ANNOTATORS:
            sentences += reasons(model.terms[key].reader_p for key in keys) or [NOT_SHOWN]
    if unclear := [names[key] for key, term in model.terms.items() if term.grade is Grade.UNCLEAR]:
        which = "any criterion" if len(unclear) == len(names) > 1 else listed(unclear)
        sentences.append(f"The votes show no clear link with {which}, {NO_PROOF}.")
    sentences += reasons(term.p for term in model.terms.values())
    held = ", with the other criteria held equal" if len(names) > 1 else ""
    sentences.append(f"These are associations within each annotator’s ballots{held}.")
    return " ".join(sentences)


def advice(results: Results) -> str | None:
    model = results.ballot_model
    if isinstance(model, Missing) or not any(term.grade is Grade.ANNOTATORS for term in model.terms.values()):
        return None
    return "To learn whether a link holds for readers in general, add annotators. More stems do not average out tastes."


def _clear_links(grade: Grade, terms: Sequence[tuple[str, GradedCriterionTerm]]) -> list[str]:
    strongest_first = sorted(terms, key=lambda named: -abs(coefficient(named[1])))
    sides = []
    if higher := [name for name, term in strongest_first if coefficient(term) > 0]:
        sides.append(f"higher on {listed(higher)}")
    if lower := [name for name, term in strongest_first if coefficient(term) < 0]:
        sides.append(f"lower on {listed(lower)}")
    changes = []
    for name, term in strongest_first:
        odds = known(term.odds_ratio)
        changes.append(f"{change_phrase(odds)} odds on {name} ({odds_phrase(odds, graded_interval(term))})")
    return [
        f"{FOR_WHOM[grade]}, the odds of being voted most surprising are higher for endings "
        f"rated {', and '.join(sides)}.",
        f"One more point goes with {listed(changes)}.",
    ]


def model_comparison(results: Results) -> str:
    ballot, stem = results.ballot_model, results.stem_model
    if isinstance(ballot, Missing):
        if isinstance(stem, Missing):
            return finding(results)
        return (
            "Only the stem model could be fitted. It compares different annotators’ ratings, so no finding rests on it."
        )
    if isinstance(stem, Missing):
        return f"Bissell et al.’s stem model could not be fitted. {stem.reason}"
    different, names = differences(ballot, stem), criterion_names(results)
    if not different:
        return (
            "With errors that allow for stems, Bissell et al.’s stem model reaches the ballot model’s conclusion on "
            "every criterion that both can test."
        )

    def detail(key: str) -> str:
        return f"{names[key]} (odds ratio {_brief(stem.terms[key])}, against {_brief(ballot.terms[key])})"

    ways = [f"{how} on {listed([detail(key) for key in keys])}" for how, keys in different.items()]
    text = f"Bissell et al.’s stem model differs from the ballot model {'; and '.join(ways)}."
    # Scale use is blamed only where the estimates lie over a standard error apart and the annotators do differ.
    wide = WIDE_LENIENCY * (len(results.codebook.scale) - 1)
    gaps = {}
    for key in chain(*different.values()):
        apart = abs(coefficient(stem.terms[key]) - coefficient(ballot.terms[key]))
        gap = _leniency_gap(results, key)
        if apart > known(ballot.terms[key].se) and gap >= wide:
            gaps[names[key]] = gap
    if gaps:
        return (
            f"{text} The stem model compares one annotator’s ratings with another’s, and these annotators use the "
            f"scale differently: on {listed(list(gaps))}, their ratings of the same endings lie up to "
            f"{rounded(max(gaps.values()), '.1f')} points apart. "
            "The ballot model compares endings within one annotator’s ballot, so the findings rest on it."
        )
    return (
        f"{text} The stem model also compares one annotator’s ratings with another’s, which can shift its "
        "estimates. The findings rest on the ballot model."
    )


def _brief(term: Term) -> str:
    return f"{Number(known(term.odds_ratio), kind='ratio')} with {p_text(known(term.p))}"


def _leniency_gap(results: Results, key: str) -> float:
    """The points between the most lenient and the most severe annotator on one criterion."""
    if isinstance(results.annotators, Missing):
        return 0.0
    leniencies = [one.leniency[key] for one in results.annotators.values()]
    measured = [leniency for leniency in leniencies if not isinstance(leniency, Missing)]
    if not measured:
        return 0.0
    # Each leniency is measured from the others' mean, which stretches a gap among m annotators by m / (m − 1).
    return (max(measured) - min(measured)) * (len(measured) - 1) / len(measured)


def methods(evidence: Evidence) -> Iterator[str | Citation]:
    results = evidence.results
    if _neither_fitted(results):
        return
    if not isinstance(results.ballot_model, Missing):
        yield (
            "The most vote was regressed on the criteria by conditional logistic regression, stratified by annotator "
            "and stem (the ballot model, on which the findings rest)."
        )
    if not isinstance(results.stem_model, Missing):
        yield (
            f"The stem model ({PAPER_CITATION}) is a conditional logistic regression of that vote stratified by stem "
            "alone, with the exact likelihood (Gail et al., 1981)."
        )
        yield GAIL
    yield "Ballots that lacked a rating or the vote were left out of these regressions whole."
    if isinstance(results.source_choice_model, Missing):
        yield BOTH_TESTS
        yield CAMERON_MILLER
    else:
        yield "The ballot model was tested in both ways, as the sources were, and the stem model for these annotators."


def models(results: Results) -> dict[str, Model | Missing]:
    return {
        "Ballot model": results.ballot_model,
        "Stem model": results.stem_model,
        "Best–worst model": results.best_worst_model,
        "Mixed model": results.mixed_model,
    }


def _neither_fitted(results: Results) -> Missing | None:
    ballot, stem = results.ballot_model, results.stem_model
    return ballot if isinstance(ballot, Missing) and isinstance(stem, Missing) else None


def regression_table(results: Results) -> Table | Missing:
    if missing := _neither_fitted(results):
        return missing

    ballot, stem = results.ballot_model, results.stem_model

    def within(key: str) -> tuple[Entry, ...]:
        return (ballot,) * 3 if isinstance(ballot, Missing) else both_cells(ballot.terms[key])[:3]

    def pooled(key: str) -> tuple[Entry, ...]:
        if isinstance(stem, Missing):
            return (stem,) * 6
        term = stem.terms[key]
        default = ratio(term.odds_ratio), ratio_interval(limits(term.ci_low, term.ci_high)), p_value(term.p)
        return *default, number(term.coef, 3), number(term.se, 3), p_value(term.p_model)

    return tabulate(
        "Regression",
        "Conditional logistic regressions of being voted most surprising on the criteria.",
        (
            *columns("Criterion"),
            *columns("OR", CI, "p", group="Ballot model"),
            *columns("OR", CI, "p", group="Stem model"),
            *columns("β", "SE", "p", group="Stem, Bissell et al.’s form"),
        ),
        ((name, *within(key), *pooled(key)) for key, name in criterion_names(results).items()),
        "OR is the odds ratio for one more point, with the other criteria held equal. The ballot model compares "
        "endings within one annotator’s ballot; the stem model pools all annotators of a stem. Intervals and p are for "
        "these annotators, and allow for their judging the same endings. Bissell et al.’s form does not.",
    )


def graded_table(results: Results) -> Table | Missing:
    model = results.ballot_model
    if isinstance(model, Missing):
        return model
    return tabulate(
        "Readers in general",
        "The ballot model’s odds ratios, tested for these annotators and for readers in general.",
        (*columns("Criterion"), *BOTH_COLUMNS, *columns("Grade")),
        (
            (name, *both_cells(model.terms[key]), word(model.terms[key].grade))
            for key, name in criterion_names(results).items()
        ),
        BOTH_NOTE,
        f"By their shares of the ballots, the annotators count as {Number(model.effective_readers, 1)} readers.",
    )


def fit_table(results: Results) -> Table | Missing:
    fitted = {name: model for name, model in models(results).items() if not isinstance(model, Missing)}
    if not fitted and (missing := _neither_fitted(results)):
        return missing

    def tests(model: Model) -> tuple[Entry, ...]:
        if not isinstance(model, ConditionalModel):
            return ("",) * 5
        ranking = number(model.c_index, 3), number(model.c_index_se, 3)
        return number(model.lr_chi2), count(model.lr_df), p_value(model.lr_p), *ranking

    notes = ["C is how often the model ranks a chosen ending above an unchosen one; 0.5 is chance.", AIC_NOTE]
    if not isinstance(results.mixed_model, Missing):
        notes.append(f"The mixed model’s SD between annotators is {Number(results.mixed_model.annotator_sd, 3)}.")
    return tabulate(
        "Model fit",
        "Fit of the models.",
        (
            *columns("Model", "Ballots", "Log-likelihood", "AIC"),
            *columns("χ²", "df", "p", group="Likelihood ratio test"),
            *columns("C", "SE", group="C-index"),
        ),
        (
            (name, count(model.ballots), number(model.loglik), number(model.aic), *tests(model))
            for name, model in fitted.items()
        ),
        *notes,
    )


def whole_scale_table(results: Results) -> Table | Missing:
    if missing := _neither_fitted(results):
        return missing

    def cells(model: Model | Missing, key: str) -> tuple[Entry, ...]:
        if isinstance(model, Missing):
            return model, model
        term = model.terms[key]
        return ratio(term.scale_odds_ratio, 3), ratio_interval(limits(term.scale_ci_low, term.scale_ci_high), 3)

    scale = results.codebook.scale
    return tabulate(
        "Whole scale",
        f"Odds ratios across the whole scale: a rating of {scale[-1]} against one of {scale[0]}.",
        (*columns("Criterion"), *columns("OR", CI, group="Ballot model"), *columns("OR", CI, group="Stem model")),
        (
            (name, *cells(results.ballot_model, key), *cells(results.stem_model, key))
            for key, name in criterion_names(results).items()
        ),
        "The intervals are for these annotators.",
    )


def forest_chart(results: Results) -> Chart | Missing:
    if missing := _neither_fitted(results):
        return missing
    names = criterion_names(results)

    series = {
        name: [PlottedEstimate(model) if isinstance(model, Missing) else estimate(model.terms[key]) for key in names]
        for name, model in (("Ballot model", results.ballot_model), ("Stem model", results.stem_model))
    }

    def draw(figure: Figure, palette: Palette) -> None:
        axes = figure.subplots()
        marks.odds_ratios(figure, axes, series, palette)
        marks.name_rows(axes, list(names.values()))
        axes.set_xlabel("Odds ratio for one more point (logarithmic scale)")

    caption = f"Odds of being voted most surprising for one more point on each criterion. {BOTH_INTERVALS}"
    return Chart("Odds ratios", caption, draw, 0.9 + marks.rows_height(list(names.values()), 0.36))


TOPIC = Topic("Regression", parts, page="Regression", summary=summary, methods=methods)
