"""Whether the differences between sources remain among endings of equal length, or in the same position."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from surprise_annotator.analysis.plumbing import grading
from surprise_annotator.analysis.plumbing.arrays import Floats, Ints, recode, sum_by
from surprise_annotator.analysis.plumbing.inference import ZERO
from surprise_annotator.analysis.plumbing.values import Grade, GradedTerm, Missing, Number
from surprise_annotator.analysis.regression.fitting import ChoiceFit
from surprise_annotator.analysis.regression.predictors import indicators, log_length, places
from surprise_annotator.analysis.winners.head_to_head import meeting, sweep
from surprise_annotator.analysis.winners.results import (
    Check,
    Gap,
    LengthCheck,
    LengthModel,
    Outcome,
    PositionCheck,
    PositionModel,
    SourceChoiceModel,
)
from surprise_annotator.analysis.winners.rivals import Rivals

# Where one source's ending is the longer, or the earlier, this often, a model could only extrapolate to equal ones.
NEARLY_ALWAYS = 0.95
NO_TEXTS = Missing("The ratings come without the endings’ texts, so length was not checked.")
NO_POSITIONS = Missing("The ratings do not say where each ending was shown.")
IN_STEP = Missing("Length moves in step with source, or accounts for every vote, so it has no odds ratio of its own.")


def length_model(connected: Sequence[Rivals] | Missing, plain: SourceChoiceModel | Missing) -> LengthModel | Missing:
    """Refit the sources with the endings' length. Each set of connected sources has its own fit. `length` is that of
    the first, which holds the reference."""
    if isinstance(connected, Missing):
        return connected
    if isinstance(plain, Missing):
        return plain
    if any(np.isnan(rivals.rows.words).any() for rivals in connected):
        return NO_TEXTS
    slopes: list[GradedTerm] = []
    terms: dict[str, GradedTerm] = {}
    checks = []
    for rivals, comparison in zip(connected, plain.comparisons, strict=True):
        lengths = log_length(rivals.rows)
        model = rivals.fit({"length": lengths})
        slopes.append(_slope(model))
        terms |= rivals.terms(model)
        for gap in comparison.clear:
            check, longer, shorter = _check(rivals, model, gap, lengths)
            checks.append(LengthCheck(**vars(check), longer=longer, shorter=shorter))
    return LengthModel(slopes[0], terms, tuple(checks))


def position_model(
    connected: Sequence[Rivals] | Missing, plain: SourceChoiceModel | Missing
) -> PositionModel | Missing:
    if isinstance(connected, Missing):
        return connected
    if isinstance(plain, Missing):
        return plain
    terms: dict[str, GradedTerm] = {}
    checks = []
    for rivals, comparison in zip(connected, plain.comparisons, strict=True):
        if not (place := places(rivals.rows)).any():
            continue
        model = rivals.fit({"position": indicators(place)})
        terms |= rivals.terms(model)
        for gap in comparison.clear:
            check, later, earlier = _check(rivals, model, gap, place)
            checks.append(PositionCheck(**vars(check), earlier=earlier, later=later))
    return PositionModel(terms, tuple(checks)) if terms else NO_POSITIONS


def _slope(model: ChoiceFit | Missing) -> GradedTerm:
    if isinstance(model, Missing):
        return grading.odds_term(model)
    estimate = model.along(np.eye(len(model.names))[-1])
    return grading.odds_term(IN_STEP if isinstance(estimate, Missing) else estimate)


def _check(
    rivals: Rivals, model: ChoiceFit | Missing, before: Gap, values: Floats | Ints
) -> tuple[Check, Number, Number]:
    """The gap in the refitted model, and the shares of its ballots on which the winner had more `values`, and less."""
    first, second = rivals.names.index(before.first), rivals.names.index(before.second)
    winner, loser = rivals.sources[[first, second]]
    after = rivals.gap_in(model, first, second)
    shown = meeting(rivals.rows, winner, loser)
    if not shown.any():
        unmet = Missing("No ballot shows both sources.")
        return Check(**vars(after), outcome=_outcome(before, after)), unmet, unmet

    met = rivals.rows.where(shown)
    ballot = recode(met.ballot)
    own, rival = (
        sum_by(ballot, values[shown] * mask) / sum_by(ballot, mask)
        for mask in (met.source == winner, met.source == loser)
    )
    more, less = own > rival + ZERO, own < rival - ZERO
    if rivals.tier[first] != rivals.tier[second]:
        # With no odds ratio to adjust, the winner must also have swept the ballots that lacked its usual difference.
        usual = more if more.sum() >= less.sum() else less
        p, for_readers = sweep(met.where(~usual[ballot]), winner, loser)
        after = replace(after, ahead=before.first, p=p, reader_p=for_readers, grade=grading.grade(p, for_readers))
    one_sided = max(more.mean(), less.mean()) >= NEARLY_ALWAYS
    outcome = Outcome.ENTANGLED if one_sided else _outcome(before, after)
    return Check(**vars(after), outcome=outcome), float(more.mean()), float(less.mean())


def _outcome(before: Gap, after: Gap) -> Outcome:
    if isinstance(after.grade, Missing):
        return Outcome.ENTANGLED
    if after.grade is Grade.UNCLEAR or after.ahead != before.ahead:
        return Outcome.LOST
    if before.grade is Grade.READERS and after.grade is Grade.ANNOTATORS:
        return Outcome.WEAKER
    return Outcome.SURVIVES
