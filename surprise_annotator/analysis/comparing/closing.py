"""Whether the gap to the reference closes along the order of the sources."""

from collections.abc import Sequence
from dataclasses import replace

from surprise_annotator.analysis.comparing.results import ClosingGap
from surprise_annotator.analysis.plumbing.values import Missing
from surprise_annotator.analysis.winners import checks
from surprise_annotator.analysis.winners.results import Gap, Outcome, SourceChoiceModel
from surprise_annotator.analysis.winners.rivals import Rivals

UNORDERED = Missing("The sources have not been put in order.")
TOO_FEW = Missing("To see whether the gap closes, two of the reference’s rivals must be in the order, and have votes.")


def closing_gap(
    connected: Sequence[Rivals] | Missing, model: SourceChoiceModel | Missing, order: Sequence[str]
) -> ClosingGap | Missing:
    """Test whether the gap to the reference closes. The lead chose the first and the last source, so their one test
    needs no correction."""
    if not order:
        return UNORDERED
    if isinstance(connected, Missing):
        return connected
    if isinstance(model, Missing):
        return model
    rivals = connected[0]
    places = [rivals.names.index(name) for name in order if name in rivals.names[1:]]
    if rivals.names[0] != model.reference or len(places) < 2:
        return TOO_FEW
    gaps = {}
    for place in places:
        gap, term = rivals.gap(place, 0), model.terms[rivals.names[place]]
        # The term's grade allows for the number of sources.
        gaps[gap.first] = gap if isinstance(term.grade, Missing) else replace(gap, grade=term.grade)
    first, last = places[0], places[-1]
    change = rivals.gap(last, first)
    winner_first = change if change.ahead == change.first else rivals.gap(first, last)
    return ClosingGap(gaps, change, _checks(rivals, model, winner_first) if change.is_clear else {})


def _checks(rivals: Rivals, model: SourceChoiceModel, gap: Gap) -> dict[str, Outcome]:
    claimed = replace(model, comparisons=(replace(model.comparisons[0], clear=(gap,)),))
    length, position = checks.length_model([rivals], claimed), checks.position_model([rivals], claimed)
    found = {}
    if not isinstance(length, Missing):
        found["length"] = length.checks[0].outcome
    if not isinstance(position, Missing):
        found["position"] = position.checks[0].outcome
    return found
