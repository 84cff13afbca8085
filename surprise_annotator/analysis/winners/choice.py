"""The source choice model: which source is placed above which, whoever else was on the ballot.

Checked against tests/reference/findings.R.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from surprise_annotator.analysis.plumbing import grading
from surprise_annotator.analysis.plumbing.arrays import Selection
from surprise_annotator.analysis.plumbing.estimates import Estimate, effective_count
from surprise_annotator.analysis.plumbing.inference import blank, holm
from surprise_annotator.analysis.plumbing.values import Grade, GradedTerm, Missing
from surprise_annotator.analysis.sources.profiles import MAX_CONTRASTED
from surprise_annotator.analysis.winners.results import Comparison, Gap, SourceChoiceModel, VoteContrast
from surprise_annotator.analysis.winners.rivals import Rivals


def source_choice_model(selection: Selection, connected: Sequence[Rivals] | Missing) -> SourceChoiceModel | Missing:
    if isinstance(connected, Missing):
        return connected
    rows = selection.most
    reference, *others = rows.sources
    contrasts = _corrected([rivals.gap(*pair) for rivals in connected for pair in _pairs(rivals)])
    comparisons = tuple(_comparison(rivals, contrasts) for rivals in connected)
    against_reference = comparisons[0].terms if comparisons[0].baseline == reference else {}
    return SourceChoiceModel(
        reference=reference,
        terms={name: against_reference.get(name) or blank(GradedTerm, _apart(reference)) for name in others},
        contrasts=contrasts,
        comparisons=comparisons,
        effective_readers=effective_count(rows, rows.annotator),
        stems=rows.stems,
        ballots=rows.ballots,
    )


def source_estimate(connected: Sequence[Rivals] | Missing, source: str, against: str) -> Estimate | Missing:
    """The log-odds that one source is placed above another, to be set against those on other ballots."""
    if isinstance(connected, Missing):
        return connected
    for rivals in connected:
        if source in rivals.names and against in rivals.names:
            return rivals.estimate(rivals.model, rivals.names.index(source), rivals.names.index(against))
    return _apart(against)


def _apart(reference: str) -> Missing:
    return Missing(f"No chain of shared ballots connects some sources with “{reference}”, so they are not compared.")


def _pairs(rivals: Rivals) -> Iterator[tuple[int, int]]:
    """Every pair or, among very many sources, those with the baseline."""
    for first, second in combinations(range(len(rivals.sources)), 2):
        if first == 0 or len(rivals.sources) <= MAX_CONTRASTED:
            yield first, second


def _corrected(gaps: Sequence[Gap]) -> tuple[VoteContrast, ...]:
    by_stem, for_readers = grading.corrected([gap.p for gap in gaps], [gap.reader_p for gap in gaps], holm)
    return tuple(
        VoteContrast(**vars(replace(gap, grade=grading.grade(p, reader_p))), p_holm=p, reader_p_holm=reader_p)
        for gap, p, reader_p in zip(gaps, by_stem, for_readers, strict=True)
    )


def _comparison(rivals: Rivals, contrasts: Sequence[VoteContrast]) -> Comparison:
    """Compare a set of sources. A source leads if it beats every other, and is last if it loses to every other.

    Each is one joint claim, so its tests need no correction.
    """
    names, ranking = rivals.names, rivals.ranking()
    wins = [_defeat(rivals, ranking, other) for other in ranking[1:]]
    losses = [rivals.gap(other, ranking[-1]) for other in ranking[:-1]]
    lead, last = _joint_grade(wins), _joint_grade(losses)
    stated = [] if lead is not Grade.UNCLEAR else list(_clear_of_baseline(rivals, contrasts))
    for claim, gaps in ((last, losses), (lead, wins)):
        if claim is not Grade.UNCLEAR:
            stated += (replace(gap, grade=claim) for gap in gaps)
    # A gap that is part of several claims has the grade of the strongest.
    clear = {(gap.first, gap.second): gap for gap in sorted(stated, key=_strength)}
    grades = {frozenset((gap.first, gap.second)): gap.grade for gap in sorted((*contrasts, *stated), key=_strength)}
    terms = {
        name: term if isinstance(term.p, Missing) else replace(term, grade=grades[frozenset((name, names[0]))])
        for name, term in rivals.terms(rivals.model).items()
    }
    level = tuple(gap for gap in wins if not _first_wins(gap))
    order = [names[source] for source in ranking]
    return Comparison(
        sources=tuple(order),
        baseline=names[0],
        terms=terms,
        top=(order[0], *(gap.second for gap in level)),
        grade=lead,
        level=level,
        last_grade=last,
        clear=tuple(clear[pair] for pair in sorted(clear, key=lambda pair: [*map(order.index, pair)])),
        stems=rivals.rows.stems,
        ballots=rivals.rows.ballots,
    )


def _strength(gap: Gap) -> tuple[bool, bool]:
    return gap.is_clear, gap.grade is Grade.READERS


def _joint_grade(gaps: Sequence[Gap]) -> Grade:
    return grading.weakest(gap.grade if _first_wins(gap) else Grade.UNCLEAR for gap in gaps)


def _defeat(rivals: Rivals, ranking: Sequence[int], source: int) -> Gap:
    """The strongest source against this one.

    Where those two never met and have no finite odds ratio, a clear defeat by any stronger source stands in.
    """
    best = ranking[0]
    direct = rivals.gap(best, source)
    if rivals.tier[best] == rivals.tier[source] or not isinstance(direct.p, Missing):
        return direct
    others = (rivals.gap(stronger, source) for stronger in ranking[1 : ranking.index(source)])
    return next(filter(_first_wins, others), direct)


def _first_wins(gap: Gap) -> bool:
    return gap.is_clear and gap.ahead == gap.first


def _clear_of_baseline(rivals: Rivals, contrasts: Sequence[VoteContrast]) -> Iterator[Gap]:
    names = rivals.names
    for contrast in contrasts:
        if contrast.first == names[0] and contrast.is_clear:
            other = names.index(contrast.second)
            winner_first = rivals.gap(0, other) if contrast.ahead == names[0] else rivals.gap(other, 0)
            yield replace(winner_first, grade=contrast.grade)
