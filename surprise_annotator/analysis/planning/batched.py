"""The ballot model and the source choice model, with both their tests, on many studies at once.

The p values are those that `analyze` gives for each study alone, which a test checks.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from surprise_annotator.analysis.planning.world import Readership
from surprise_annotator.analysis.plumbing.arrays import Floats, Ints, Mask
from surprise_annotator.analysis.plumbing.estimates import MIN_READERS, Error, effective
from surprise_annotator.analysis.plumbing.inference import ZERO

# A fit that is still moving after so many steps has separated votes, for which `analyze` gives no estimate.
MAX_STEPS, LONGEST_STEP = 15, 2
TOLERANCE = 1e-3  # the last step is taken too, so the error is about the square of this
RIDGE = 1e-9  # keeps one study in which a criterion does not vary from stopping its batch
MAX_LOG_ODDS = 300  # keeps a separated study from overflowing


@dataclass(frozen=True)
class BatchFit:
    """The ballot model of each study, at its maximum."""

    beta: Floats  # study × criterion
    settled: Mask  # per study
    chances: Floats  # study × ending × ballot
    scores: Floats  # study × criterion × ballot
    informations: Floats  # study × criterion × criterion × ballot


@dataclass(frozen=True)
class Tests:
    """Each is study × effect. Where a study gives no test, its p is 1."""

    estimate: Floats
    model_se: Floats
    stem_se: Floats  # the larger of the model's and the sandwich's
    reader_se: Floats
    p: Floats
    reader_p: Floats


def fit_choices(ratings: Floats, most: Ints, shown: Mask | None = None) -> BatchFit:
    """Newton's method. `shown` is ending × ballot, for a pilot whose ballots differ in their endings."""
    studies, criteria = ratings.shape[:2]
    # Measured from the chosen ending, a ballot's score is minus its expected rating.
    x = ratings - np.take_along_axis(ratings, most[:, None, None], axis=2)
    beta, moving = np.zeros((studies, criteria)), np.arange(studies)
    for _ in range(MAX_STEPS):
        left = x if len(moving) == studies else x[moving]
        weighted = left * _chances(left, beta[moving], shown)[:, None]
        expected = weighted.sum(axis=2)
        information = _rows(weighted) @ _rows(left).mT - expected @ expected.mT + RIDGE * np.eye(criteria)
        step = -np.linalg.solve(information, expected.sum(axis=2, keepdims=True))[..., 0]
        length = np.linalg.norm(step, axis=1, keepdims=True)
        beta[moving] += step / np.maximum(1, length / LONGEST_STEP)
        moving = moving[length[:, 0] > TOLERANCE]
        if not len(moving):
            break
    chances = _chances(x, beta, shown)
    expected = np.einsum("sceb,seb->scb", x, chances)
    x -= expected[:, :, None]
    informations = np.einsum("sceb,sdeb->scdb", x * chances[:, None], x)
    return BatchFit(beta, ~np.isin(np.arange(studies), moving), chances, -expected, informations)


def criterion_tests(choices: BatchFit, seating: Readership) -> Tests:
    return _tests(choices.beta, choices.settled, choices.scores, seating.by_annotator(choices.informations), seating)


def gap_tests(most: Ints, seating: Readership) -> Tests:
    """The first source against the second.

    Where every ballot has the same sources, the source choice model's odds ratio is the ratio of their votes, and every
    ballot holds an equal share of the information.
    """
    first, second = (most == 0)[:, None], (most == 1)[:, None]
    both_won = (first.any(axis=2) & second.any(axis=2))[:, 0]
    wins, losses = (np.maximum(votes.sum(axis=2, keepdims=True), 1) for votes in (first, second))
    information = 1 / (1 / wins + 1 / losses)
    scores = information * (first / wins - second / losses)
    shares = seating.loads / seating.loads.sum()
    return _tests(np.log(wins / losses)[..., 0], both_won, scores, information[..., None] * shares, seating)


def _tests(beta: Floats, fitted: Mask, scores: Floats, by_annotator: Floats, seating: Readership) -> Tests:
    """`scores` has ballots as its last axis, and the informations `by_annotator` have annotators."""
    stems, readers = len(seating.readers), effective(seating.loads)
    informations = np.moveaxis(by_annotator, -1, 1) + RIDGE * np.eye(beta.shape[1])
    covariance = np.linalg.inv(informations.sum(axis=1))
    variance = np.diagonal(covariance, axis1=1, axis2=2)
    sandwich = ((covariance @ seating.by_stem(scores)) ** 2).sum(axis=2) * stems / (stems - 1)
    stem_se = np.sqrt(np.maximum(variance, sandwich))
    p = np.where(fitted[:, None], 2 * stdtr(stems - 1, -np.abs(beta) / stem_se), 1)
    model_se = np.sqrt(np.abs(variance))
    if readers < MIN_READERS - ZERO:
        return Tests(beta, model_se, stem_se, np.full(beta.shape, np.nan), p, np.ones(beta.shape))
    others = informations.sum(axis=1, keepdims=True) - informations
    steps = np.linalg.solve(others, seating.by_annotator(scores).mT[..., None])[..., 0]
    spread = np.sqrt((steps**2).mean(axis=1) * (len(seating.loads) - 1))
    return Tests(beta, model_se, stem_se, spread, p, np.maximum(p, Error(spread, readers - 1).p(beta)))


def _rows(x: Floats) -> Floats:
    return x.reshape(*x.shape[:2], -1)


def _chances(x: Floats, beta: Floats, shown: Mask | None) -> Floats:
    odds = np.exp(np.minimum(beta[:, None] @ _rows(x), MAX_LOG_ODDS)).reshape(len(x), *x.shape[2:])
    if shown is not None:
        odds *= shown
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
