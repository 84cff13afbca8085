"""Whether the odds follow a criterion in a curve, as in an optimal zone of predictability, and not in a line."""

from dataclasses import replace

import numpy as np

from surprise_annotator.analysis.plumbing.arrays import Design, Selection
from surprise_annotator.analysis.plumbing.estimates import Estimate
from surprise_annotator.analysis.plumbing.grading import assess, differences, grade, odds_term, weakest
from surprise_annotator.analysis.plumbing.values import LEVEL, Difference, Grade, Interval, Missing, known, significant
from surprise_annotator.analysis.regression.choices import most_votes
from surprise_annotator.analysis.regression.fitting import ChoiceFit, Predictors, fit_choices
from surprise_annotator.analysis.regression.predictors import controls, criteria
from surprise_annotator.analysis.regression.results import ChoiceModel, Curve, CurvePoint, Shape, Slope

MAX_POINTS = 11
# A curve is each criterion's second chance of a finding. At the usual level, up to 9% of studies with no effect at all
# would state a link or a curve, and at half of it 6% do.
CURVE_LEVEL = LEVEL / 2
NO_SQUARE = Missing("The ratings do not spread over enough points to show a curve.")
STRAIGHT = Missing("The link is not clearly curved.")


def shapes(selection: Selection, ballot_model: ChoiceModel | Missing) -> dict[str, Shape] | Missing:
    """The ballot model with the square of one criterion at a time, and one correction across the criteria."""
    if isinstance(ballot_model, Missing):
        return ballot_model
    rows = selection.rated
    # A fit is large, and only one whose square is clear is needed again.
    squares = differences({key: _square(_fit(rows, key, {})) for key in rows.codebook.keys})
    return {key: _shape(rows, key, square) for key, square in squares.items()}


def _fit(rows: Design, key: str, held_equal: Predictors) -> ChoiceFit | Missing:
    """Fit the model with a criterion's square as the last column."""
    ratings = criteria(rows)
    return fit_choices(most_votes(rows), ratings, {**held_equal, "square": ratings[key] ** 2})


def _square(fit: ChoiceFit | Missing) -> Estimate | Missing:
    if isinstance(fit, Missing):
        return fit
    estimate = fit.along(np.eye(len(fit.names))[-1])
    return NO_SQUARE if isinstance(estimate, Missing) else estimate


def _shape(rows: Design, key: str, square: Difference) -> Shape:
    alone = grade(square.p_fdr, square.reader_p_fdr, CURVE_LEVEL)
    shape = Shape(square.difference, square.p, square.reader_p, square.p_fdr, square.reader_p_fdr, alone, STRAIGHT)
    if alone not in (Grade.READERS, Grade.ANNOTATORS):
        return shape
    # A source whose endings win, and are rated in the middle, would make a peak of its own.
    adjusted = assess(_square(_fit(rows, key, controls(rows))))
    holds_for = weakest([alone, grade(adjusted.p, adjusted.reader_p)])
    if holds_for is Grade.UNCLEAR or known(adjusted.value) * known(square.difference) < 0:
        return replace(shape, grade=Grade.UNCLEAR)
    return replace(shape, grade=holds_for, curve=_curve(rows, key, holds_for))


def _curve(rows: Design, key: str, holds_for: Grade) -> Curve:
    fit = _fit(rows, key, {})
    assert not isinstance(fit, Missing)  # The same fit gave the square.
    line, square, low = fit.weights(key), np.eye(len(fit.names))[-1], rows.codebook.low
    ratings = criteria(rows)[key]
    lowest, highest = int(ratings.min()), int(ratings.max())
    points = np.unique(np.linspace(lowest, highest, MAX_POINTS).round()).astype(int).tolist()
    middle = points[len(points) // 2]

    def slope(rating: int) -> Slope:
        test = assess(fit.along(line + 2 * rating * square))
        if not significant(test.reader_p if holds_for is Grade.READERS else test.p):
            return Slope.UNCLEAR
        return Slope.RISING if known(test.value) > 0 else Slope.FALLING

    def point(rating: int) -> CurvePoint:
        if rating == middle:
            return CurvePoint(rating + low, 1.0, Interval(1.0, 1.0))
        term = odds_term(fit.along((rating - middle) * line + (rating**2 - middle**2) * square))
        return CurvePoint(rating + low, term.odds_ratio, replace(term, grade=holds_for).interval)

    ends = slope(lowest), slope(highest)
    turn: float | Missing = Missing("The slope is not clear on both sides of a peak or a dip.")
    if set(ends) == {Slope.RISING, Slope.FALLING}:
        turn = low - float(fit.beta @ line) / (2 * float(fit.beta @ square))
    return Curve(*ends, turn=turn, against=middle + low, points=tuple(map(point, points)))
