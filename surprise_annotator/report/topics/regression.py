"""Which criteria go with being voted most surprising."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from surprise_annotator.analysis.comparing.results import Family
from surprise_annotator.analysis.results import (
    ConditionalModel,
    Grade,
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
    holds_for,
    number,
    p_value,
    ratio,
    ratio_interval,
    tabulate,
)
from surprise_annotator.report.description import Chart, Number, Table
from surprise_annotator.report.many_criteria import charts_in_turn
from surprise_annotator.report.marks import PlottedEstimate
from surprise_annotator.report.palette import Palette
from surprise_annotator.report.terms import BOTH_TESTS, CAMERON_MILLER, ONE_INTERVAL, coefficient, differences, estimate
from surprise_annotator.report.topic import DETAIL, MAIN, Citation, Evidence, Output, Part, Topic
from surprise_annotator.report.topics.comparing.findings import differing
from surprise_annotator.report.topics.design import PAPER_CITATION
from surprise_annotator.report.topics.links import curves, finding, summary
from surprise_annotator.report.topics.shapes import curves_chart
from surprise_annotator.text.words import listed, p_text, rounded

if TYPE_CHECKING:
    from matplotlib.figure import Figure


# A gap in leniency, as a share of the scale's range, that is wide enough to blame for a difference between the models.
WIDE_LENIENCY = 0.25
AIC_NOTE = (
    "AIC cannot rank these models: each conditions on different totals, and the mixed model on none, "
    "so their likelihoods are not comparable."
)
BENJAMINI_HOCHBERG = Citation(
    "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false discovery rate: A practical and powerful approach to "
    "multiple testing. Journal of the Royal Statistical Society: Series B, 57(1), 289–300."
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
        if output is not Output.DASHBOARD:
            yield from charts_in_turn(results, forest_chart)
        yield regression_table(results)
        yield curves_chart(results)
        yield model_comparison(results)
        yield fit_table(results)
    if output in DETAIL:
        yield whole_scale_table(results)


def advice(results: Results) -> str | None:
    model = results.ballot_model
    if isinstance(model, Missing) or not any(term.grade is Grade.ANNOTATORS for term in model.terms.values()):
        return None
    return "To learn whether a link holds for readers in general, add annotators. More stems do not average out tastes."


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
            "and stem (the ballot model, on which the findings rest). Its p values were corrected across the criteria "
            "(Benjamini & Hochberg, 1995)."
        )
        yield BENJAMINI_HOCHBERG
        yield from _guards(results)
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


def _guards(results: Results) -> Iterator[str]:
    if not isinstance(results.adjusted_model, Missing) and results.adjusted_model.controls:
        yield f"A link is claimed only if it remains after allowing for {listed(results.adjusted_model.controls)}."
    if not isinstance(results.shapes, Missing):
        yield "Each criterion’s square was added in turn, to test for a curve, at a corrected level of 2.5%."
    if not isinstance(results.others_model, Missing):
        yield "To test for private liking, each rating was replaced by the other annotators’ mean for that ending."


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

    by_level = {measure.criterion: f"differs {way}" for measure, way in differing(results, Family.CRITERIA).items()}

    def within(key: str) -> tuple[Entry, ...]:
        if isinstance(ballot, Missing):
            return (ballot,) * 4
        term = ballot.terms[key]
        p = term.reader_p_fdr if term.grade is Grade.READERS else term.p_fdr
        verdict = "a curve" if key in curves(results) else holds_for(term.grade, by_level.get(key, Grade.UNCLEAR.value))
        return ratio(term.odds_ratio), ratio_interval(term.interval), p_value(p), verdict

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
            *columns("OR", CI, "p", "Holds for", group="Ballot model"),
            *columns("OR", CI, "p", group="Stem model"),
            *columns("β", "SE", "p", group="Stem, Bissell et al.’s form"),
        ),
        ((name, *within(key), *pooled(key)) for key, name in criterion_names(results).items()),
        "OR is the odds ratio for one more point, with the other criteria held equal. The ballot model compares "
        "endings within one annotator’s ballot, and its p is corrected for the number of criteria. The stem model "
        "pools all annotators of a stem. Both allow for shared endings; Bissell et al.’s form does not.",
        ONE_INTERVAL,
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
        (*columns("Criterion"), *columns("OR", group="Ballot model"), *columns("OR", CI, group="Stem model")),
        (
            (name, cells(results.ballot_model, key)[0], *cells(results.stem_model, key))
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

    caption = f"Odds of being voted most surprising for one more point on each criterion. {ONE_INTERVAL}"
    return Chart("Odds ratios", caption, draw, 0.9 + marks.rows_height(list(names.values()), 0.36))


TOPIC = Topic("Regression", parts, page="Regression", summary=summary, methods=methods)
