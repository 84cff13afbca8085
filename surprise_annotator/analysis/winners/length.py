"""Whether the differences between sources remain among endings of equal length."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from surprise_annotator.analysis.plumbing import grading
from surprise_annotator.analysis.plumbing.arrays import recode, sum_by
from surprise_annotator.analysis.plumbing.inference import ZERO, blank
from surprise_annotator.analysis.plumbing.values import Grade, GradedTerm, Missing
from surprise_annotator.analysis.regression.fitting import ChoiceFit
from surprise_annotator.analysis.winners.choice import Rivals, gap_of, is_clear, term_along
from surprise_annotator.analysis.winners.head_to_head import meetings, sweep
from surprise_annotator.analysis.winners.results import AfterLength, Gap, LengthCheck, LengthModel, SourceChoiceModel

# Where one source's ending is the longer, or the shorter, this often, a model could only extrapolate to equal lengths.
NEARLY_ALWAYS = 0.95
NO_TEXTS = Missing("The ratings come without the endings’ texts, so length was not checked.")
IN_STEP = Missing("Length moves in step with source, or accounts for every vote, so it has no odds ratio of its own.")


def length_model(
    connected: Sequence[Rivals] | Missing, unadjusted: SourceChoiceModel | Missing
) -> LengthModel | Missing:
    """Each set of connected sources has its own fit. `length` is that of the first, which holds the reference."""
    if isinstance(connected, Missing):
        return connected
    if isinstance(unadjusted, Missing):
        return unadjusted
    if any(np.isnan(rivals.rows.words).any() for rivals in connected):
        return NO_TEXTS
    slopes: list[GradedTerm] = []
    terms: dict[str, GradedTerm] = {}
    checks: list[LengthCheck] = []
    for rivals, comparison in zip(connected, unadjusted.comparisons, strict=True):
        model = rivals.fit({"length": rivals.rows.log_length})
        slopes.append(_slope(model))
        terms |= {name: rivals.term(source, 0, model) for source, name in enumerate(rivals.names) if source}
        checks += (_check(rivals, model, gap) for gap in comparison.clear)
    return LengthModel(slopes[0], terms, tuple(checks))


def _slope(model: ChoiceFit | Missing) -> GradedTerm:
    if isinstance(model, Missing):
        return blank(GradedTerm, model)
    weights = np.eye(len(model.beta))[-1]
    return term_along(model, weights, IN_STEP)


def _check(rivals: Rivals, model: ChoiceFit | Missing, before: Gap) -> LengthCheck:
    first, second = rivals.names.index(before.first), rivals.names.index(before.second)
    winner, loser = rivals.sources[[first, second]]
    after = gap_of(before.first, before.second, rivals.term(first, second, model))
    met = meetings(rivals.rows, winner, loser)
    if not len(met):
        unmet = Missing("No ballot shows both sources.")
        return LengthCheck(**vars(after), longer=unmet, shorter=unmet, outcome=_outcome(before, after))

    ballot, lengths = recode(met.ballot), met.log_length
    own, rival = (
        sum_by(ballot, lengths * mask) / sum_by(ballot, mask) for mask in (met.source == winner, met.source == loser)
    )
    longer, shorter = own > rival + ZERO, own < rival - ZERO
    if rivals.tier[first] != rivals.tier[second]:
        # With no odds ratio to adjust, the winner must also have swept the ballots that lacked its usual difference.
        usual = longer if longer.sum() >= shorter.sum() else shorter
        p, for_readers = sweep(met.where(~usual[ballot]), winner, loser)
        after = replace(after, ahead=before.first, p=p, reader_p=for_readers, grade=grading.grade(p, for_readers))
    one_sided = max(longer.mean(), shorter.mean()) >= NEARLY_ALWAYS
    outcome = AfterLength.ENTANGLED if one_sided else _outcome(before, after)
    return LengthCheck(**vars(after), longer=float(longer.mean()), shorter=float(shorter.mean()), outcome=outcome)


def _outcome(before: Gap, after: Gap) -> AfterLength:
    if isinstance(after.grade, Missing):
        return AfterLength.ENTANGLED
    if not is_clear(after) or after.ahead != before.ahead:
        return AfterLength.LOST
    if before.grade is Grade.READERS and after.grade is Grade.ANNOTATORS:
        return AfterLength.WEAKER
    return AfterLength.SURVIVES
