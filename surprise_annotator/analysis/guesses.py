"""Whether annotators pick the ending that a person wrote more often, or less, than chance would."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from surprise_annotator.analysis.plumbing.values import Interval, Missing, Number

TOO_FEW = Missing("A test against chance needs guesses from at least three annotators on at least three stems.")
NO_GUESSES = Missing("No guess at which ending a person wrote counts.")
FEWEST = 3


@dataclass(frozen=True)
class Guesses:
    guesses: int
    stems: int
    annotators: int
    right: float  # the share of the guesses
    chance: float  # the share that blind guessing would get right
    interval: Interval | Missing  # of `right`
    p: Number  # two-sided, as always picking the wrong one also tells the sources apart


def check_of_the_blind(guesses: pd.DataFrame | None) -> Guesses | Missing:
    return NO_GUESSES if guesses is None or guesses.empty else against_chance(guesses)


def against_chance(guesses: pd.DataFrame) -> Guesses:
    """Test rows of `stem_id`, `annotator`, `right` (1 or 0) and `chance`.

    Guesses on one stem go together, and so do one person's. The variance is clustered both ways (Cameron, Gelbach &
    Miller, 2011), and is never taken to be below either one-way variance or that of blind guessing. The t distribution
    has one degree of freedom fewer than there are stems or annotators, whichever are fewer. The variance is checked
    against statsmodels' `cov_cluster_2groups`, and the error rate by simulation.
    """
    count, stems, annotators = len(guesses), guesses["stem_id"].nunique(), guesses["annotator"].nunique()
    right, chance = float(guesses["right"].mean()), float(guesses["chance"].mean())
    if min(stems, annotators) < FEWEST:
        return Guesses(count, stems, annotators, right, chance, TOO_FEW, TOO_FEW)
    residuals = guesses["right"] - guesses["chance"] - (right - chance)

    def clustered(*by: str) -> float:
        sums = residuals.groupby([guesses[name] for name in by]).sum()
        return float(len(sums) / (len(sums) - 1) * (sums**2).sum() / count**2)

    by_stem, by_annotator = clustered("stem_id"), clustered("annotator")
    both = by_stem + by_annotator - clustered("stem_id", "annotator")
    blind = (guesses["chance"] * (1 - guesses["chance"])).sum() / count**2
    se, df = float(np.sqrt(max(both, by_stem, by_annotator, blind))), min(stems, annotators) - 1
    reach = float(stdtrit(df, 0.975)) * se
    interval = Interval(max(0.0, right - reach), min(1.0, right + reach))
    return Guesses(count, stems, annotators, right, chance, interval, float(2 * stdtr(df, -abs(right - chance) / se)))
