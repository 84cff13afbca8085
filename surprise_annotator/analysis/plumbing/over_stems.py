"""Ratios and correlations as estimates for these annotators, with the stem as the unit."""

import numpy as np

from surprise_annotator.analysis.plumbing.arrays import Floats, Ints, recode, sum_by
from surprise_annotator.analysis.plumbing.estimates import Changes, Estimate
from surprise_annotator.analysis.plumbing.inference import pearson


def ratio_over_stems(amounts: Floats, counts: Floats) -> Estimate:
    """The ratio of two sums, with an entry for each stem. Where the counts are all 1, its test is the usual t test."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return _estimate(_totals(amounts) / _totals(counts))


def correlation_over_stems(x: Floats, y: Floats, stem: Ints) -> Estimate:
    """Pearson's r, which is NaN where one side does not vary."""
    terms = np.column_stack([np.ones(len(x)), x, y, x * x, y * y, x * y])
    n, sum_x, sum_y, xx, yy, xy = _totals(sum_by(recode(stem), terms)).T
    some = np.maximum(n, 1)
    return _estimate(pearson(xy - sum_x * sum_y / some, xx - sum_x**2 / some, yy - sum_y**2 / some, n))


def _totals(by_stem: Floats) -> Floats:
    """The sum over all stems, and then the sum without each."""
    total = by_stem.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - by_stem])


def _estimate(values: Floats) -> Estimate:
    """Make an estimate from `values`, which are with all stems and then without each. The readers are not taken as a
    sample."""
    changes = Changes(np.arange(len(values) - 1, dtype=np.uint64), values[0] - values[1:])
    return Estimate(float(values[0]), changes, changes, changes, stems=len(values) - 1, readers=0)
