"""The source choice model: which source wins, whoever else was on the ballot. Checked against R's `coxph`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components, shortest_path

from surprise_annotator.analysis.plumbing import grading
from surprise_annotator.analysis.plumbing.arrays import NO_VOTES, Design, Floats, Ints, Selection
from surprise_annotator.analysis.plumbing.estimates import effective_count
from surprise_annotator.analysis.plumbing.inference import FEW_STEMS, MIN_STEMS, blank, holm, term
from surprise_annotator.analysis.plumbing.values import Grade, GradedTerm, Missing, limits
from surprise_annotator.analysis.regression.choices import most_votes
from surprise_annotator.analysis.regression.fitting import ChoiceFit, Predictors, fit_choices
from surprise_annotator.analysis.sources.profiles import MAX_CONTRASTED, ONE_SOURCE
from surprise_annotator.analysis.winners.head_to_head import (
    defeats,
    meetings,
    sweep,
    tiers,
    too_rare,
)
from surprise_annotator.analysis.winners.results import Comparison, Gap, SourceChoiceModel, VoteContrast

# The model holds an indicator for every row and source, and a matrix of sources by sources for each annotator.
MAX_SOURCES, MAX_CELLS = 200, 30_000_000
TOO_MANY = Missing("There are too many sources to compare head to head.", "Pool some in groups.")
ENTANGLED = Missing("Length moves in step with source, so their effects cannot be told apart.")
NO_RIVALS = Missing("No ballot with a most vote shows two different sources.")


@dataclass(frozen=True, eq=False)
class Rivals:
    """Connected sources and their ballots. Here a source is its place in `sources`, so the baseline is 0."""

    rows: Design
    sources: Ints  # their codes in `rows`

    @property
    def names(self) -> list[str]:
        return [self.rows.sources[code] for code in self.sources]

    @cached_property
    def model(self) -> ChoiceFit | Missing:
        return self.fit()

    def fit(self, controls: Predictors | None = None) -> ChoiceFit | Missing:
        """Every source has a coefficient, so only their differences mean anything."""
        indicators = {self.rows.sources[code]: self.rows.source == code for code in self.sources}
        return fit_choices(most_votes(self.rows), indicators, controls)

    @cached_property
    def tier(self) -> Ints:
        return tiers(self.rows)[self.sources]

    @cached_property
    def wins(self) -> Floats:
        return np.asarray(defeats(self.rows)[self.sources][:, self.sources].toarray())

    def ranking(self) -> list[int]:
        """The strongest first: by how many it has beaten, directly or through others, and then by its coefficient."""
        beaten = np.isfinite(shortest_path(self.wins > 0, unweighted=True)).sum(axis=1)
        strength = np.zeros(len(beaten)) if isinstance(self.model, Missing) else self.model.beta.round(9)
        return [int(source) for source in np.lexsort((-strength, -beaten))]

    def term(self, first: int, second: int, model: ChoiceFit | Missing) -> GradedTerm:
        """`first` against `second`, in a model whose leading coefficients are these sources'."""
        if rare := too_rare(self.rows, self.sources[first]) or too_rare(self.rows, self.sources[second]):
            return blank(GradedTerm, rare)
        if self.tier[first] != self.tier[second]:
            return blank(GradedTerm, self._infinite(first, second))
        if isinstance(model, Missing):
            return blank(GradedTerm, model)
        weights = np.zeros(len(model.beta))
        weights[[first, second]] = 1, -1
        return term_along(model, weights, ENTANGLED)

    def gap(self, first: int, second: int) -> Gap:
        names = self.names[first], self.names[second]
        found = gap_of(*names, self.term(first, second, self.model))
        if self.tier[first] == self.tier[second] or not self.wins[first, second] + self.wins[second, first]:
            return found
        winner, loser = self.sources[[first, second] if self.wins[first, second] else [second, first]]
        p, for_readers = sweep(meetings(self.rows, winner, loser), winner, loser)
        ahead = self.rows.sources[winner]
        return replace(found, ahead=ahead, p=p, reader_p=for_readers, grade=grading.grade(p, for_readers))

    def _infinite(self, first: int, second: int) -> Missing:
        against_others = self.wins - np.diag(np.diag(self.wins))
        for source in (first, second):
            if not against_others[source].any():
                return Missing(f"“{self.names[source]}” never won a vote, so it has no finite odds ratio.")
        for source in (first, second):
            if not against_others[:, source].any():
                return Missing(f"“{self.names[source]}” never lost a vote, so it has no finite odds ratio.")
        return Missing(
            f"No chain of wins runs both ways between “{self.names[first]}” and “{self.names[second]}”, "
            "so they have no finite odds ratio."
        )


def term_along(model: ChoiceFit, weights: Floats, undetermined: Missing) -> GradedTerm:
    estimate = model.along(weights)
    if isinstance(estimate, Missing):
        return blank(GradedTerm, undetermined)
    by_stem = term(float(estimate.value), *model.model_errors(weights), model.choices.ballots.stems)
    if isinstance(by_stem.p, Missing):
        return blank(GradedTerm, by_stem.p)
    return GradedTerm(**vars(by_stem), **vars(grading.reader_test(grading.assess(estimate))))


def gap_of(first: str, second: str, term: GradedTerm) -> Gap:
    ahead = term.coef
    return Gap(
        first=first,
        second=second,
        ahead=ahead if isinstance(ahead, Missing) else first if ahead >= 0 else second,
        odds_ratio=term.odds_ratio,
        ci=limits(term.ci_low, term.ci_high),
        p=term.p,
        reader_ci=limits(term.reader_ci_low, term.reader_ci_high),
        reader_p=term.reader_p,
        grade=term.grade,
    )


def sets_of_rivals(selection: Selection) -> list[Rivals] | Missing:
    """The sets of sources that chains of shared ballots connect, in the order of their first sources."""
    rows = selection.most
    if not len(rows):
        return NO_VOTES
    if len(rows.sources) < 2:
        return ONE_SOURCE
    if rows.stems < MIN_STEMS:
        return FEW_STEMS
    count, group = connected_components(defeats(rows), connection="weak")
    members = sorted((np.flatnonzero(group == number) for number in range(count)), key=lambda codes: codes[0])
    rival_codes = [codes for codes in members if len(codes) > 1]
    compared = sum(map(len, rival_codes))
    if compared > MAX_SOURCES or compared * len(rows) > MAX_CELLS:
        return TOO_MANY
    found = [Rivals(rows.where(np.isin(rows.source, codes)), codes) for codes in rival_codes]
    return found or NO_RIVALS


def source_choice_model(selection: Selection, connected: Sequence[Rivals] | Missing) -> SourceChoiceModel | Missing:
    if isinstance(connected, Missing):
        return connected
    rows = selection.most
    reference, *others = rows.sources
    contrasts = _adjusted([rivals.gap(*pair) for rivals in connected for pair in _pairs(rivals)])
    comparisons = tuple(_comparison(rivals, contrasts) for rivals in connected)
    against_reference = comparisons[0].terms if comparisons[0].baseline == reference else {}
    apart = Missing(f"No chain of shared ballots connects some sources with “{reference}”, so they are not compared.")
    return SourceChoiceModel(
        reference=reference,
        terms={name: against_reference.get(name) or blank(GradedTerm, apart) for name in others},
        contrasts=contrasts,
        comparisons=comparisons,
        effective_readers=effective_count(rows, rows.annotator),
        stems=rows.stems,
        ballots=rows.ballots,
    )


def _pairs(rivals: Rivals) -> Iterator[tuple[int, int]]:
    """Every pair or, among very many sources, those with the baseline."""
    for first, second in combinations(range(len(rivals.sources)), 2):
        if first == 0 or len(rivals.sources) <= MAX_CONTRASTED:
            yield first, second


def _adjusted(gaps: Sequence[Gap]) -> tuple[VoteContrast, ...]:
    by_stem, for_readers = grading.corrected([gap.p for gap in gaps], [gap.reader_p for gap in gaps], holm)
    return tuple(
        VoteContrast(**vars(replace(gap, grade=grading.grade(p, reader_p))), p_holm=p, reader_p_holm=reader_p)
        for gap, p, reader_p in zip(gaps, by_stem, for_readers, strict=True)
    )


def _comparison(rivals: Rivals, contrasts: Sequence[VoteContrast]) -> Comparison:
    """A source leads if it beats every other. That is one joint claim, so its tests need no correction."""
    names, ranking = rivals.names, rivals.ranking()
    best = names[ranking[0]]
    gaps = [_defeat(rivals, ranking, other) for other in ranking[1:]]
    level = [gap.second for gap in gaps if not _first_wins(gap)]
    if level:
        grade, gaps = Grade.UNCLEAR, list(_clear_of_baseline(rivals, contrasts))
    else:
        grade = grading.weakest(gap.grade for gap in gaps)
    return Comparison(
        sources=tuple(names[source] for source in ranking),
        baseline=names[0],
        terms={names[source]: rivals.term(source, 0, rivals.model) for source in range(1, len(names))},
        top=(best, *level),
        grade=grade,
        clear=tuple(gaps),
        stems=rivals.rows.stems,
        ballots=rivals.rows.ballots,
    )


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
    return is_clear(gap) and gap.ahead == gap.first


def _clear_of_baseline(rivals: Rivals, contrasts: Sequence[VoteContrast]) -> Iterator[Gap]:
    names = rivals.names
    for contrast in contrasts:
        if contrast.first == names[0] and is_clear(contrast):
            other = names.index(contrast.second)
            winner_first = rivals.gap(0, other) if contrast.ahead == names[0] else rivals.gap(other, 0)
            yield replace(winner_first, grade=contrast.grade)


def is_clear(gap: Gap) -> bool:
    return gap.grade in (Grade.READERS, Grade.ANNOTATORS)
