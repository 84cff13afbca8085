"""Which criteria go with being voted most surprising."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from surprise_annotator.analysis.comparing.results import Family
from surprise_annotator.analysis.results import (
    ConditionalModel,
    Grade,
    Missing,
    Model,
    Results,
    limits,
)
from surprise_annotator.report import marks
from surprise_annotator.report.cells import (
    CI,
    Entry,
    coefficient,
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
from surprise_annotator.report.terms import ONE_INTERVAL, estimate
from surprise_annotator.report.topic import DETAIL, MAIN, Citation, Evidence, Output, Part, Topic
from surprise_annotator.report.topics import checks
from surprise_annotator.report.topics.comparing.findings import differing
from surprise_annotator.report.topics.links import curves, finding, summary
from surprise_annotator.report.topics.rival_models import models
from surprise_annotator.report.topics.shapes import curves_chart
from surprise_annotator.text.words import bounded, listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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
    has_both = results.codebook.keys and not isinstance(results.votes, Missing)
    if output in Output.REPORT | DETAIL and not has_both:
        return
    is_told = output is Output.DASHBOARD and isinstance(results.ballot_model, Missing)  # Its first screen says why.
    if output in MAIN and not is_told:
        yield finding(results)
    if output is Output.DASHBOARD:
        yield advice(results)
    if output is Output.REPORT:
        yield from charts_in_turn(results, forest_chart)
    if output in MAIN:
        yield regression_table(results)
        yield curves_chart(results)
    if output is Output.REPORT:
        yield checks.finding(results)
    if output in DETAIL:
        yield fit_table(results)
    if output in Output.WORKBOOK | Output.FOLDED:
        yield whole_scale_table(results)


def advice(results: Results) -> str | None:
    model = results.ballot_model
    if isinstance(model, Missing) or not any(term.grade is Grade.ANNOTATORS for term in model.terms.values()):
        return None
    return "To learn whether a link holds for readers in general, add annotators. More stems do not average out tastes."


def methods(evidence: Evidence) -> Iterator[str | Citation]:
    results = evidence.results
    if _neither_fitted(results):
        return
    if not isinstance(results.ballot_model, Missing):
        yield (
            "The vote for the most surprising ending was related to the criteria by conditional logistic regression "
            "within each ballot. The findings rest on this “ballot model”, whose p values were corrected for the "
            "number of criteria (Benjamini & Hochberg, 1995)."
        )
        yield BENJAMINI_HOCHBERG
        yield from _guards(results)
    if not isinstance(results.stem_model, Missing):
        yield (
            "The regression of Bissell et al. (2025), here called the “stem model”, pools all the annotators of a "
            "story. It was fitted by exact likelihood (Gail et al., 1981)."
        )
        yield GAIL


def _guards(results: Results) -> Iterator[str]:
    if not isinstance(results.adjusted_model, Missing) and results.adjusted_model.controls:
        yield f"A link is claimed only if it remains after allowing for {listed(results.adjusted_model.controls)}."
    if not isinstance(results.shapes, Missing):
        yield "Each criterion’s square was added in turn, to test for a curve, at a corrected level of 2.5%."
    if not isinstance(results.others_model, Missing):
        yield "To rule out private liking, each rating was also replaced by the other annotators’ mean."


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
            return (stem,) * 3
        term = stem.terms[key]
        return ratio(term.odds_ratio), ratio_interval(limits(term.ci_low, term.ci_high)), p_value(term.p)

    return tabulate(
        "Regression",
        "Conditional logistic regressions of being voted most surprising on the criteria.",
        (
            *columns("Criterion"),
            *columns("OR", CI, "p", "Holds for", group="Ballot model"),
            *columns("OR", CI, "p", group="Stem model"),
        ),
        ((name, *within(key), *pooled(key)) for key, name in criterion_names(results).items()),
        "OR is the odds ratio for one more point, with the other criteria held equal. The ballot model compares "
        "endings within one annotator’s ballot, and its p is corrected for the number of criteria. The stem model is "
        "Bissell et al.’s, with errors that allow for shared endings.",
        _fit(stem),
        ONE_INTERVAL,
    )


def _fit(stem: ConditionalModel | Missing) -> str:
    if isinstance(stem, Missing):
        return ""
    figures = [f"χ²({stem.lr_df}) = {Number(stem.lr_chi2)}", f"AIC = {Number(stem.aic)}"]
    if not isinstance(stem.c_index, Missing):
        figures.append(f"C = {bounded(stem.c_index)}")
    return f"Its fit is {', '.join(figures)}."


def fit_table(results: Results) -> Table | Missing:
    fitted = {name: model for name, model in models(results).items() if not isinstance(model, Missing)}
    if not fitted and (missing := _neither_fitted(results)):
        return missing

    def tests(model: Model) -> tuple[Entry, ...]:
        if not isinstance(model, ConditionalModel):
            return ("",) * 5
        ranking = coefficient(model.c_index, 3), coefficient(model.c_index_se, 3)
        return number(model.lr_chi2), count(model.lr_df), p_value(model.lr_p), *ranking

    notes = ["C is how often the model ranks a chosen ending above an unchosen one; .5 is chance.", AIC_NOTE]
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
    return Chart("Odds ratios", caption, draw, 0.75 + marks.rows_height(list(names.values()), 0.28))


TOPIC = Topic("Regression", parts, page="Regression", summary=summary, methods=methods)
