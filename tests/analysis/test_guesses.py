from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from surprise_annotator.analysis.guesses import TOO_FEW, against_chance


def guesses(right):
    """`right` has a row per stem and a column per annotator."""
    cells = product(*map(range, np.shape(right)))
    rows = [(stem, annotator, int(right[stem][annotator]), 0.25) for stem, annotator in cells]
    return pd.DataFrame(rows, columns=["stem_id", "annotator", "right", "chance"])


def uneven(rng, stems, annotators, rate=0.25, by_stem=0.12, by_annotator=0.1):
    """Stems and annotators differ, and the rate over all of them is exactly `rate`."""
    chances = rate + rng.choice([-by_stem, by_stem], (stems, 1)) + rng.choice([-by_annotator, by_annotator], annotators)
    return guesses(rng.random((stems, annotators)) < chances)


def test_the_variances_by_stem_and_by_annotator_add_up():
    table = uneven(np.random.default_rng(1), 30, 12, 0.5, 0.25, 0.2)
    # In an even design, the jackknife's variance of a mean is the squared standard error of the clusters' means.
    by_stem, by_reader = (table.groupby(name)["right"].mean().sem() ** 2 for name in ("stem_id", "annotator"))
    variance = by_stem + by_reader - table["right"].sem() ** 2
    t = stats.t(min(variance**2 / (by_stem**2 / 29 + by_reader**2 / 11), 40), scale=variance**0.5)
    found, share = against_chance(table), table["right"].mean()
    assert (found.p, found.interval.high) == pytest.approx((2 * t.sf(share - 0.25), share + t.ppf(0.975)))


def test_one_sharp_annotator_or_a_few_easy_stems_are_not_taken_for_a_general_leak():
    one_person = np.array([[1, *(int((stem + at) % 4 == 0) for at in range(3))] for stem in range(40)])
    for table in (guesses(one_person), guesses(one_person.T)):
        assert stats.binomtest(table["right"].sum(), len(table), 0.25).pvalue < 0.001
        assert against_chance(table).p > 0.3


def test_guesses_that_are_all_right_are_a_leak_and_not_a_division_by_zero():
    error = (0.25 * 0.75 / 120) ** 0.5
    assert against_chance(guesses(np.ones((30, 4)))).p == pytest.approx(2 * stats.t.sf(0.75 / error, 29), abs=0)


def test_two_annotators_get_a_share_but_no_test():
    found = against_chance(guesses([[1, 0]] * 5))
    assert (found.right, found.p) == (0.5, TOO_FEW)


def test_a_blind_that_holds_is_rarely_called_broken():
    rng = np.random.default_rng(2)
    assert np.mean([against_chance(uneven(rng, 30, 6)).p < 0.05 for _ in range(200)]) <= 0.08
