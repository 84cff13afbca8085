"""The models of each annotator's own choices: the ballot model, and the best–worst model."""

from surprise_annotator.analysis.plumbing.arrays import Design, Floats, Selection
from surprise_annotator.analysis.plumbing.estimates import effective_count
from surprise_annotator.analysis.plumbing.grading import assess, reader_test
from surprise_annotator.analysis.plumbing.inference import MIN_STEMS, across_scale, blank, term
from surprise_annotator.analysis.plumbing.values import GradedCriterionTerm, Missing
from surprise_annotator.analysis.regression.choices import Choices, best_and_worst, most_votes
from surprise_annotator.analysis.regression.conditional import conditional_model, too_thin, unfittable
from surprise_annotator.analysis.regression.fitting import ChoiceFit, Predictors, fit_choices
from surprise_annotator.analysis.regression.results import ChoiceModel
from surprise_annotator.analysis.regression.strata import stratify


def ballot_model(selection: Selection) -> ChoiceModel | Missing:
    return too_thin(selection) or _on_criteria(most_votes(selection.rated))


def best_worst_model(selection: Selection) -> ChoiceModel | Missing:
    if missing := too_thin(selection):
        return missing
    if selection.rated_both.stems < MIN_STEMS:
        return Missing(f"This needs ballots with both votes on at least {MIN_STEMS} stems.")
    return _on_criteria(best_and_worst(selection.rated_both))


def criteria(rows: Design) -> dict[str, Floats]:
    """The ratings as predictors."""
    return dict(zip(rows.codebook.keys, rows.ratings.T, strict=True))


def choice_model(choices: Choices, predictors: Predictors, points: int) -> ChoiceModel | Missing:
    """The model on any predictors that run over so many points."""
    fit = fit_choices(choices, predictors)
    if isinstance(fit, Missing):
        return fit
    terms = {name: _term(fit, name, points) for name in predictors}
    summary = conditional_model(fit.strata, fit.maximum, choices.ballots, terms)
    return ChoiceModel(**vars(summary), effective_readers=effective_count(choices.ballots, choices.ballots.annotator))


def _on_criteria(choices: Choices) -> ChoiceModel | Missing:
    rows = choices.ballots
    x = rows.ratings[choices.row] * choices.sign[:, None]
    strata = stratify(x, choices.chosen, choices.choice, rows.stem[choices.row])
    return unfittable(strata, rows.codebook) or choice_model(choices, criteria(rows), rows.points)


def _term(fit: ChoiceFit, name: str, points: int) -> GradedCriterionTerm:
    estimate = fit.estimate(name)
    if isinstance(estimate, Missing):
        return blank(GradedCriterionTerm, estimate)
    by_stem = term(float(estimate.value), *fit.model_errors(fit.weights(name)), fit.choices.ballots.stems)
    if isinstance(by_stem.p, Missing):
        return blank(GradedCriterionTerm, by_stem.p)
    return GradedCriterionTerm(**vars(across_scale(by_stem, points)), **vars(reader_test(assess(estimate))))
