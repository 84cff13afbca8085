"""The findings on which source wins, in sentences. They rest on the source choice model."""

import math
from collections.abc import Iterator, Sequence

from surprise_annotator.analysis.results import (
    AfterLength,
    Comparison,
    Gap,
    Grade,
    GradedTerm,
    LengthCheck,
    LengthModel,
    Missing,
    Results,
    SourceChoiceModel,
    known,
)
from surprise_annotator.report.description import Number
from surprise_annotator.report.phrases import HOLDS, NO_PROOF, by_grade, reasons
from surprise_annotator.report.terms import change_phrase, odds_phrase
from surprise_annotator.text.words import listed, p_text, percent

Pairs = set[tuple[str, str]]

MAX_COMPARISONS = 6  # that a finding goes through


def finding(results: Results) -> str:
    if isinstance(results.votes, Missing):
        return results.votes.reason
    model = results.source_choice_model
    if isinstance(model, Missing):
        return f"The sources’ votes cannot be compared. {model.reason}"
    sentences = list(_connections(model, results.sources))
    tested = {(one.first, one.second) for one in model.contrasts if not isinstance(one.p, Missing)}
    for comparison in model.comparisons[:MAX_COMPARISONS]:
        among = f"Among {listed(sorted(comparison.sources))}, " if len(model.comparisons) > 1 else ""
        sentences += _lead(comparison, among, tested)
        sentences += reasons(term.p for term in comparison.terms.values())
    if not isinstance(results.length_model, Missing):
        sentences += _length(results.length_model)
        sentences += _length_itself(results.length_model.length, model)
    return " ".join(dict.fromkeys(sentences))


def _connections(model: SourceChoiceModel, sources: Sequence[str]) -> Iterator[str]:
    if (separate := len(model.comparisons)) > 1:
        yield f"There are {separate:,} separate comparisons, as no chain of shared ballots connects their sources."
    if separate > MAX_COMPARISONS:
        yield f"The first {MAX_COMPARISONS} follow, and the tables have them all."
    compared = {source for comparison in model.comparisons for source in comparison.sources}
    if alone := [source for source in sources if source not in compared]:
        yield f"No ballot with a most vote sets {listed(alone)} against another source."


def _lead(comparison: Comparison, among: str, tested: Pairs) -> Iterator[str]:
    if comparison.grade is Grade.UNCLEAR:
        no_source = f"{among}no source" if among else "No source"
        yield (
            f"{no_source} clearly leads the vote for most surprising: {listed(comparison.top)} cannot be told apart "
            "at the top."
        )
        yield from _against_baseline(comparison, tested)
        return
    endings = f"{among}endings" if among else "Endings"
    yield f"{endings} from {comparison.top[0]} lead the vote for most surprising, which {HOLDS[comparison.grade]}."
    margins = [_margin(gap, comparison.grade) for gap in comparison.clear if gap.first == comparison.top[0]]
    yield f"Head to head, their odds of that vote are {listed(margins)}."
    if further := [_beats(gap, comparison.grade) for gap in comparison.clear if gap.first != comparison.top[0]]:
        yield f"In turn, {listed(further)}."


def _against_baseline(comparison: Comparison, tested: Pairs) -> Iterator[str]:
    for grade, gaps in by_grade(comparison.clear, lambda gap: gap.grade):
        beats = [_beats(gap, grade) for gap in gaps]
        yield f"Head to head, {listed(beats)}, which after Holm’s correction {HOLDS[grade]}."
    named = {name for gap in comparison.clear for name in (gap.first, gap.second)}
    unclear = [
        _with_odds(name, term)
        for name, term in comparison.terms.items()
        if name not in named and (comparison.baseline, name) in tested
    ]
    if unclear:
        which = "There" if len(comparison.sources) == 2 else "Allowing for the number of comparisons, there"
        yield f"{which} is no clear difference from {comparison.baseline} for {listed(unclear)}, {NO_PROOF}."


def _with_odds(source: str, term: GradedTerm) -> str:
    if isinstance(term.odds_ratio, Missing):
        return source
    return f"{source} (odds ratio {Number(term.odds_ratio, kind='ratio')})"


def _beats(gap: Gap, grade: Grade) -> str:
    return f"{gap.first} beats {gap.second} ({_evidence(gap, grade)})"


def _margin(gap: Gap, grade: Grade) -> str:
    if isinstance(gap.odds_ratio, Missing):
        return f"higher than those of {gap.second} ({_evidence(gap, grade)})"
    return f"{change_phrase(gap.odds_ratio)} than those of {gap.second} ({_evidence(gap, grade)})"


def _evidence(gap: Gap, grade: Grade) -> str:
    """The figures of the test that the grade rests on."""
    interval, p = (gap.reader_ci, gap.reader_p) if grade is Grade.READERS else (gap.ci, gap.p)
    if isinstance(gap.odds_ratio, Missing):
        return f"{gap.second} never won against {gap.first}; {p_text(known(p))}"
    return odds_phrase(gap.odds_ratio, interval)


def _length(model: LengthModel) -> Iterator[str]:
    def checks(outcome: AfterLength) -> list[LengthCheck]:
        return [check for check in model.checks if check.outcome is outcome]

    if entangled := checks(AfterLength.ENTANGLED):
        yield f"Length and source cannot be told apart for {listed([_lengths(check) for check in entangled])}."
    if lost := checks(AfterLength.LOST):
        yield f"Once length is allowed for, the difference for {_pairs(lost)} is no longer clear."
    if weaker := checks(AfterLength.WEAKER):
        yield f"Once length is allowed for, the difference for {_pairs(weaker)} {HOLDS[Grade.ANNOTATORS]}."
    if remaining := checks(AfterLength.SURVIVES):
        yield f"The difference for {_pairs(remaining)} remains once length is allowed for."


def _length_itself(term: GradedTerm, model: SourceChoiceModel) -> Iterator[str]:
    """The term is fitted to the first comparison alone."""
    opening = "Apart from source"
    if len(model.comparisons) > 1:
        opening = f"Among {listed(sorted(model.comparisons[0].sources))}, and apart from source"
    if term.grade is Grade.UNCLEAR:
        yield f"{opening}, the votes show no clear link with length."
    elif not isinstance(term.grade, Missing):
        twice = change_phrase(math.pow(2, known(term.coef)))
        yield f"{opening}, an ending twice as long has {twice} odds, which {HOLDS[term.grade]}."


def _pairs(checks: Sequence[LengthCheck]) -> str:
    """As in “human against owl and wren”."""
    losers: dict[str, list[str]] = {}
    for check in checks:
        losers.setdefault(check.first, []).append(check.second)
    return listed([f"{winner} against {listed(beaten)}" for winner, beaten in losers.items()])


def _lengths(check: LengthCheck) -> str:
    pair = _pairs([check])
    if isinstance(check.longer, Missing) or isinstance(check.shorter, Missing):
        return pair
    which, share = ("longer", check.longer) if check.longer >= check.shorter else ("shorter", check.shorter)
    return f"{pair} ({which} on {percent(share)} of their ballots)"
