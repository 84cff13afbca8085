"""Which criteria go with the vote, at a glance."""

import math
from collections.abc import Iterator, Sequence

from surprise_annotator.analysis.comparing.results import Family, Measure
from surprise_annotator.analysis.results import (
    Grade,
    GradedCriterionTerm,
    Interval,
    Missing,
    Results,
    Slope,
    Step,
    known,
)
from surprise_annotator.report.cells import criterion_names, odds_places
from surprise_annotator.report.description import MISSING, Chart, IntervalCell, Number
from surprise_annotator.report.phrases import NO_PROOF, for_whom
from surprise_annotator.report.topic import Part
from surprise_annotator.report.topics import links
from surprise_annotator.report.topics.comparing.findings import comparisons, differing
from surprise_annotator.report.topics.glance import groups
from surprise_annotator.report.topics.glance.figure import Dot, Row, Scale, Words, glance_chart
from surprise_annotator.text.words import listed, percent, rounded

MAX_NAMED = 3  # criteria in one sentence
WIDEST = 50  # The axis ends at this odds ratio and at its inverse, so that one wide interval leaves room for the rest.
ESTIMATE, VERDICT = "Odds ratio, 95% CI", "With a higher rating"


def parts(results: Results) -> Iterator[Part]:
    model = results.ballot_model
    if isinstance(model, Missing):
        yield "The criteria cannot be related to the votes."
        yield model
        return
    curved = links.curves(results)
    clearest_first = dict(sorted(model.terms.items(), key=lambda item: _rank(results, *item)))
    clear = {key: term for key, term in clearest_first.items() if term.is_clear and key not in curved}
    yield _answer(results, clear, list(model.terms.values()))
    yield " ".join(_notes(results, clear))
    yield chart(results, clearest_first)


def _rank(results: Results, key: str, term: GradedCriterionTerm) -> tuple[int, bool, float]:
    grade = links.curves(results)[key][1] if key in links.curves(results) else term.grade
    is_alike = Measure(Family.CRITERIA, criterion=key) not in differing(results, Family.CRITERIA)
    size = 0 if isinstance(term.coef, Missing) else abs(term.coef)
    return len(Grade) if isinstance(grade, Missing) else list(Grade).index(grade), is_alike, -size


def _some(results: Results, keys: Sequence[str]) -> str:
    names = [criterion_names(results)[key] for key in keys]
    if len(names) > MAX_NAMED:
        names[MAX_NAMED - 1 :] = [f"{len(names) - MAX_NAMED + 1} other criteria"]
    return listed(names)


def _answer(results: Results, clear: links.Terms, terms: Sequence[GradedCriterionTerm]) -> str:
    if clear:
        sides: dict[str, list[str]] = {}
        for key, term in list(clear.items())[:MAX_NAMED]:
            sides.setdefault("higher" if known(term.coef) > 0 else "lower", []).append(key)
        rated = ", or ".join(f"{side} on {_some(results, keys)}" for side, keys in sides.items())
        return f"Endings rated {rated}{',' if len(sides) > 1 else ''} were voted most surprising more often."
    if curved := list(links.curves(results)):
        return f"The vote for the most surprising ending follows {_some(results, curved)} in a curve."
    if all(isinstance(term.grade, Missing) for term in terms):
        return "No criterion’s link with the vote can be tested."
    if ways := differing(results, Family.CRITERIA):
        way = next(iter(ways.values()))
        which = _some(results, [measure.criterion for measure in ways if ways[measure] == way])
        return f"The vote’s link with {which} differs {way}."
    return "No criterion shows a clear link with the vote."


def _notes(results: Results, clear: links.Terms) -> Iterator[str]:
    if further := list(clear)[MAX_NAMED:]:
        yield f"The vote is also linked with {_some(results, further)}."
    grades = {key: term.grade for key, term in clear.items()}
    if not clear:
        grades = {key: grade for key, (_, grade) in links.curves(results).items()}
    general = [key for key, grade in grades.items() if grade is Grade.READERS]
    if general and len(general) < len(grades):
        yield f"That holds for readers in general on {_some(results, general)}, and otherwise for these annotators."
    elif grades:
        yield for_whom(Grade.READERS if general else Grade.ANNOTATORS, results.counts.annotators)
    yield from links.by_others(results, clear, in_full=False)
    if clear and (curved := list(links.curves(results))):
        yield f"The vote follows {_some(results, curved)} in a curve."
    if not grades and differing(results, Family.CRITERIA):
        yield from _in_each_group(results)
        yield "With all the ballots taken together, no criterion shows a clear link."
    else:
        yield from groups.notes(results, Family.CRITERIA)


def _in_each_group(results: Results) -> Iterator[str]:
    """For each attribute, the link that differs most clearly between its groups."""
    for found in comparisons(results).values():
        clear = [one.measure for one in found.clearest() if one.is_clear and one.measure.family is Family.CRITERIA]
        if clear:
            name = criterion_names(results)[clear[0].criterion]
            factors = groups.by_group(results, found, clear[0])
            yield f"One more point on {name} multiplies the odds of a vote by {factors}."


def chart(results: Results, terms: links.Terms) -> Chart | None:
    rows = [
        groups.with_groups(results, Measure(Family.CRITERIA, criterion=key), _row(results, key, term))
        for key, term in terms.items()
    ]
    if all(isinstance(term.odds_ratio, Missing) for term in terms.values()):
        return None
    ends = [value for row in rows for value in row.groups.values()]
    for dot in (row.dots[0] for row in rows):
        if isinstance(dot.interval, Interval):
            ends += [dot.interval.low, dot.interval.high]
    reach = max((abs(math.log(end)) for end in ends if end > 0), default=1)
    high = math.exp(min(1.08 * reach, math.log(WIDEST)))
    scale = Scale("Odds ratio for one more point", 1 / high, high, 1, ("fewer votes", "more votes"), logarithmic=True)
    caption = "A dot shows how one more point multiplies the odds of the vote, with the other criteria held equal."
    return glance_chart("Odds ratios", caption, [scale], rows)


def _row(results: Results, key: str, term: GradedCriterionTerm) -> Row:
    name = criterion_names(results)[key]
    if key in links.curves(results):
        return _curve_row(results, key)
    if isinstance(term.odds_ratio, Missing) or isinstance(term.grade, Missing):
        reason = next(value for value in (term.odds_ratio, term.grade) if isinstance(value, Missing))
        return Row(name, (Dot(reason),), {ESTIMATE: Words(MISSING), VERDICT: Words("Not tested")}, reason.reason)
    interval = term.interval
    is_wide = isinstance(interval, Interval) and interval.high - interval.low > 0.1
    places = 2 if is_wide else odds_places(term.odds_ratio)
    limits = IntervalCell(interval.low, interval.high, places, "ratio") if isinstance(interval, Interval) else ""
    lowered = list(links.lost_links(results, {key: term}))
    if term.is_clear:
        verdict = Words("More votes" if term.odds_ratio > 1 else "Fewer votes", groups.FOR[term.grade], stands_out=True)
        sentences = [
            f"With one more point on {name}, the odds of being voted most surprising were {_change(term.odds_ratio)}.",
            *(lowered or [for_whom(term.grade, results.counts.annotators)]),
            *links.by_others(results, {key: term}, in_full=True),
        ]
    else:
        verdict = Words("No clear link", _why_unclear(results, key, term))
        sentences = lowered or [f"All the votes together show no clear link with {name}, {NO_PROOF}."]
    cells = {ESTIMATE: Words(str(Number(term.odds_ratio, places, "ratio")), str(limits)), VERDICT: verdict}
    return Row(name, (Dot(term.odds_ratio, term.interval, term.grade),), cells, " ".join(sentences))


def _change(odds_ratio: float) -> str:
    if odds_ratio >= 2:
        return f"{rounded(odds_ratio, '.1f')} times as high"
    change = abs(odds_ratio - 1)
    amount = percent(change) if 0.02 < change < 0.99 else rounded(change, ".1%")
    return f"{amount} {'higher' if odds_ratio > 1 else 'lower'}"


def _why_unclear(results: Results, key: str, term: GradedCriterionTerm) -> str:
    """The words for a row whose interval, or whose groups, would otherwise seem to contradict its verdict."""
    if term.lowered_by is Step.CORRECTION:
        return "after the correction"
    if term.lowered_by is Step.ADJUSTMENT:
        adjusted = results.adjusted_model
        return f"apart from {'source' if isinstance(adjusted, Missing) else ', '.join(adjusted.controls)}"
    differs = Measure(Family.CRITERIA, criterion=key) in differing(results, Family.CRITERIA)
    return "in all groups together" if differs else ""


def _curve_row(results: Results, key: str) -> Row:
    """The row of a curved link. It has no odds ratio, as one for each point would misstate a curve."""
    curve, grade = links.curves(results)[key]
    sentence = dict(zip(links.curves(results), links.curve_sentences(results), strict=True))[key]
    turn = "" if isinstance(curve.turn, Missing) else f"turns near {rounded(curve.turn, '.1f')}"
    course = "An uneven change"
    if turn:
        course = "More, then fewer" if curve.low_end is Slope.RISING else "Fewer, then more"
    cells = {ESTIMATE: Words("A curve", turn), VERDICT: Words(course, groups.FOR[grade], stands_out=True)}
    return Row(criterion_names(results)[key], (Dot(Missing(sentence)),), cells, sentence)
