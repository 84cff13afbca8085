"""The ballot model, on which the findings about criteria rest, and the refits that guard them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from surprise_annotator.analysis.plumbing.arrays import Design, Selection, select, sum_by, total_by
from surprise_annotator.analysis.plumbing.estimates import Estimate, effective_count
from surprise_annotator.analysis.plumbing.grading import (
    assess,
    corrected,
    false_discoveries,
    grade,
    reader_test,
    weakest,
)
from surprise_annotator.analysis.plumbing.inference import MIN_STEMS, across_scale, blank, term
from surprise_annotator.analysis.plumbing.values import Grade, GradedCriterionTerm, Missing, Step, known
from surprise_annotator.analysis.regression.choices import Choices, best_and_worst, most_votes
from surprise_annotator.analysis.regression.conditional import conditional_model, too_thin, unfittable
from surprise_annotator.analysis.regression.fitting import ChoiceFit, Predictors, fit_choices
from surprise_annotator.analysis.regression.predictors import controls, criteria
from surprise_annotator.analysis.regression.results import ChoiceModel, Refit
from surprise_annotator.analysis.regression.strata import stratify

NO_OTHERS = Missing(f"This needs endings that other annotators rated too, on at least {MIN_STEMS} stems.")


def ballot_model(selection: Selection, adjusted: Refit | Missing | None = None) -> ChoiceModel | Missing:
    """Fit the ballot model. Its grades follow the adjusted model too, which is fitted here unless it is given."""
    choices = most_votes(selection.rated)
    if missing := too_thin(selection) or _unfittable(choices):
        return missing
    model = choice_model(choices, criteria(selection.rated), selection.rated.points)
    return guarded(model, adjusted or adjusted_model(selection))


def ballot_estimates(selection: Selection) -> dict[str, Estimate | Missing]:
    """The ballot model's coefficient for each criterion, to be set against that of other ballots."""
    rows, choices = selection.rated, most_votes(selection.rated)
    fit = too_thin(selection) or _unfittable(choices) or fit_choices(choices, criteria(rows))
    return {key: fit if isinstance(fit, Missing) else fit.estimate(key) for key in rows.codebook.keys}


def best_worst_model(selection: Selection) -> ChoiceModel | Missing:
    rows = selection.rated_both
    if missing := too_thin(selection):
        return missing
    if rows.stems < MIN_STEMS:
        return Missing(f"This needs ballots with both votes on at least {MIN_STEMS} stems.")
    choices = best_and_worst(rows)
    return _unfittable(choices) or choice_model(choices, criteria(rows), rows.points)


def adjusted_model(selection: Selection) -> Refit | Missing:
    """The ballot model with source, position and length, so that no criterion is credited with their effects."""
    rows = selection.rated
    return (
        too_thin(selection) or _unfittable(most_votes(rows)) or refit(rows, criteria(rows), rows.points, controls(rows))
    )


def others_model(design: Design) -> Refit | Missing:
    """The ballot model with the other annotators' mean in place of each rating, which private liking cannot move."""
    first = design.rated_once().ratings
    values, is_rated = np.nan_to_num(first), ~np.isnan(first)
    own = np.unique(design.ending * len(design.annotators) + design.annotator, return_inverse=True)[1]
    totals, counts = (total_by(design.ending, part) - sum_by(own, part)[own] for part in (values, is_rated))
    selection = select(replace(design, ratings=totals / np.where(counts > 0, counts, np.nan)))
    rows = selection.rated
    if design.codebook.keys and selection.most.stems >= MIN_STEMS > rows.stems:
        return NO_OTHERS
    return too_thin(selection) or _unfittable(most_votes(rows)) or refit(rows, criteria(rows), rows.points, {})


def choice_model(choices: Choices, predictors: Predictors, points: int) -> ChoiceModel | Missing:
    """The model on any predictors that run over so many points, with one correction across them."""
    fit, rows = fit_choices(choices, predictors), choices.ballots
    if isinstance(fit, Missing):
        return fit
    if not fit.maximum.rank:
        return Missing("The endings that are compared do not differ in any way that could explain a vote.")
    summary = conditional_model(fit.strata, fit.maximum, rows, _terms(fit, predictors, points))
    return ChoiceModel(**vars(summary), effective_readers=effective_count(rows, rows.annotator))


def refit(rows: Design, predictors: Predictors, points: int, held_equal: Predictors) -> Refit | Missing:
    """The model of the most votes, with terms for the predictors alone."""
    fit = fit_choices(most_votes(rows), predictors, held_equal)
    if isinstance(fit, Missing):
        return fit
    return Refit(_terms(fit, predictors, points), tuple(held_equal), rows.stems, rows.ballots)


def guarded(model: ChoiceModel | Missing, adjusted: Refit | Missing) -> ChoiceModel | Missing:
    """The model, with no grade above that of the adjusted model. A link must have the same sign in both."""
    if isinstance(model, Missing):
        return model
    terms = dict(model.terms)
    for name, plain in model.terms.items():
        if isinstance(plain.grade, Missing):
            continue
        after = blank(GradedCriterionTerm, adjusted) if isinstance(adjusted, Missing) else adjusted.terms[name]
        lower = weakest([plain.grade, after.grade])
        if lower is not Grade.UNCLEAR and known(plain.coef) * known(after.coef) < 0:
            lower = Grade.UNCLEAR
        if lower is not plain.grade:
            terms[name] = replace(plain, grade=lower, lowered_by=Step.ADJUSTMENT)
    return replace(model, terms=terms)


def _unfittable(choices: Choices) -> Missing | None:
    rows = choices.ballots
    x = rows.ratings[choices.row] * choices.sign[:, None]
    return unfittable(stratify(x, choices.chosen, choices.choice, rows.stem[choices.row]), rows.codebook)


def _terms(fit: ChoiceFit, predictors: Predictors, points: int) -> Mapping[str, GradedCriterionTerm]:
    alone = {name: _term(fit, name, points) for name in predictors}
    p_values, for_readers = [one.p for one in alone.values()], [one.reader_p for one in alone.values()]
    terms = {}
    for name, p, reader_p in zip(alone, *corrected(p_values, for_readers, false_discoveries), strict=True):
        terms[name] = replace(alone[name], p_fdr=p, reader_p_fdr=reader_p)
        if grade(p, reader_p) != alone[name].grade:
            terms[name] = replace(terms[name], grade=grade(p, reader_p), lowered_by=Step.CORRECTION)
    return terms


def _term(fit: ChoiceFit, name: str, points: int) -> GradedCriterionTerm:
    """The term before any correction."""
    estimate = fit.estimate(name)
    if isinstance(estimate, Missing):
        return blank(GradedCriterionTerm, estimate)
    by_stem = term(float(estimate.value), *fit.model_errors(fit.weights(name)), fit.choices.ballots.stems)
    if isinstance(by_stem.p, Missing):
        return blank(GradedCriterionTerm, by_stem.p)
    for_readers = reader_test(assess(estimate))
    return GradedCriterionTerm(
        **vars(across_scale(by_stem, points)),
        **vars(for_readers),
        p_fdr=by_stem.p,
        reader_p_fdr=for_readers.reader_p,
        lowered_by=Step.NOTHING,
    )
