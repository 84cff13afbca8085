"""Whose endings surprise most, at a glance."""

from collections.abc import Iterator
from dataclasses import replace

from surprise_annotator.analysis.comparing.results import Family, Measure
from surprise_annotator.analysis.results import (
    ABOUT_EQUAL,
    Comparison,
    Gap,
    Grade,
    Interval,
    Missing,
    Outcome,
    Results,
    SourceChoiceModel,
)
from surprise_annotator.report import marks
from surprise_annotator.report.description import MISSING, Chart
from surprise_annotator.report.phrases import NO_PROOF, for_whom
from surprise_annotator.report.terms import share_phrase, times_in_hundred
from surprise_annotator.report.topic import Part
from surprise_annotator.report.topics import winners
from surprise_annotator.report.topics.comparing import closing
from surprise_annotator.report.topics.glance import groups, ratings
from surprise_annotator.report.topics.glance.figure import Dot, Row, Scale, Words, glance_chart
from surprise_annotator.text.words import listed

MAX_NAMED = 3  # sources at the top that the answer names
ESTIMATE, VERDICT = "Share, 95% CI", "Verdict"
EQUAL = Words("About equal", groups.FOR[Grade.READERS], stands_out=True)


def parts(results: Results) -> Iterator[Part]:
    model = results.source_choice_model
    if isinstance(model, Missing):
        yield from ratings.parts(results, results.votes if isinstance(results.votes, Missing) else model)
        return
    if len(model.comparisons) > 1:
        answer = f"The sources fall into {len(model.comparisons):,} sets, which no ballot connects."
        notes = ["Each source is set against the baseline of its own set."]
    else:
        answer, *notes = _answer(results, model.comparisons[0])
        if len(model.comparisons[0].sources) < len(results.sources):
            notes.append("That leaves out the sources that no vote sets against another.")
    if not isinstance(results.closing_gap, Missing):
        notes.append(closing.finding(results.closing_gap))
    elif results.options.order:
        notes.append(results.closing_gap.with_advice)
    yield answer
    yield " ".join([*notes, *groups.notes(results, Family.SOURCES)])
    yield chart(results, model)


def _answer(results: Results, comparison: Comparison) -> Iterator[str]:
    """The answer, and then whatever qualifies it."""
    best, last = comparison.sources[0], comparison.sources[-1]
    wins = [gap for gap in comparison.clear if winners.is_part_of_lead(comparison, gap)]
    losses = [gap for gap in comparison.clear if winners.is_part_of_last(comparison, gap)]
    last_doubt = winners.although(results, losses, comparison.last_grade)
    has_last = bool(losses) and len(comparison.sources) > 2
    if wins:
        doubt = winners.although(results, wins, comparison.grade)
        rivals = f"those by {last}" if len(comparison.sources) == 2 else "all others"
        yield f"Endings by {best} were placed above {rivals} in surprise{doubt}."
        if not doubt:
            yield for_whom(comparison.grade, results.counts.annotators)
    elif len(comparison.sources) == 2 and all(gap.about_equal for gap in comparison.level):
        yield f"For readers in general, endings by {best} and by {last} are about equally surprising."
    else:
        top = comparison.top
        named = listed(top) if 1 < len(top) <= MAX_NAMED else "the sources"
        among = f"{'between' if len(top) == 2 else 'among'} {named}"
        if has_last and not last_doubt and comparison.last_grade is Grade.READERS:
            yield f"There is no clear winner {among}, and endings by {last} came last."
            return
        yield f"There is no clear winner {among}."
        if not has_last and len(comparison.clear) <= MAX_NAMED:
            yield from winners.other_gaps(results, comparison.clear)
    if has_last:
        with_whom = " with these annotators" if comparison.last_grade is Grade.ANNOTATORS else ""
        yield f"Endings by {last} came last{with_whom}{last_doubt}."


def chart(results: Results, model: SourceChoiceModel) -> Chart:
    rows = []
    for comparison in model.comparisons:
        in_order = [source for source in results.sources if source in comparison.sources]
        for source in in_order if results.options.order else comparison.sources:
            if source == comparison.baseline:
                rows.append(_baseline_row(results, source))
                continue
            row = _row(results, model, comparison, source)
            if comparison.baseline == results.reference:
                row = groups.with_groups(results, Measure(Family.SOURCES, source), row)
            rows.append(row)
    is_one = len(model.comparisons) == 1
    rival = marks.label(model.comparisons[0].baseline, lines=1) if is_one else "its baseline"
    caption = (
        f"A dot shows how often, out of 100 ballots that put the two in order, a source is placed above {rival} "
        "in surprise."
    )
    scale = Scale(f"Times in 100 placed above {rival}", 0, 100, 50, ("less surprising", "more surprising"))
    if results.options.order or any(row.cells[VERDICT] == EQUAL for row in rows):
        scale = replace(scale, band=(100 * (1 - ABOUT_EQUAL), 100 * ABOUT_EQUAL))
        caption += " It is called about equal only if its 90% interval for readers in general lies within the band."
    return glance_chart("Head to head", caption, [scale], rows)


def _baseline_row(results: Results, source: str) -> Row:
    role = "reference" if source == results.reference else "baseline"
    sentence = f"The other sources that it met are set against {source}, which is why it stands in the middle."
    return Row(source, (Dot(50),), {ESTIMATE: Words(), VERDICT: Words(f"The {role}")}, sentence, source)


def _row(results: Results, model: SourceChoiceModel, comparison: Comparison, source: str) -> Row:
    baseline, term = comparison.baseline, comparison.terms[source]
    pair = {source, baseline}
    contrast = next(gap for gap in model.contrasts if {gap.first, gap.second} == pair)
    stated = next((gap for gap in comparison.clear if {gap.first, gap.second} == pair), None)
    gap = stated or contrast
    grade = gap.grade if isinstance(term.grade, Missing) else term.grade
    against = "" if len(model.comparisons) == 1 else f" {marks.label(baseline, 16, lines=1)}"
    if isinstance(grade, Missing):
        cells = {ESTIMATE: Words(MISSING), VERDICT: Words("Not tested")}
        return Row(source, (Dot(grade),), cells, grade.reason, source)

    if isinstance(term.odds_ratio, Missing):
        dot, estimate = Dot(term.odds_ratio), Words("Never lost" if gap.ahead == source else "Never won")
        loser = baseline if gap.ahead == source else source
        opening = f"No ballot placed an ending by {loser} above one by {gap.ahead}"
    else:
        share, interval = term.odds_ratio / (1 + term.odds_ratio), term.interval
        if isinstance(interval, Interval):
            interval = Interval(*closing.in_hundred(interval))
        limits = f"[{interval.low:.0f}, {interval.high:.0f}]" if isinstance(interval, Interval) else ""
        dot, estimate = Dot(100 * share, interval), Words(share_phrase(share), limits)
        times = times_in_hundred(share)
        opening = (
            f"Where a ballot puts the two in order, an ending by {source} is placed above one by {baseline} "
            f"about {times} times in 100"
        )

    if grade is Grade.UNCLEAR:
        verdict, ending = _no_gap(contrast, dot)
        return Row(source, (dot,), {ESTIMATE: estimate, VERDICT: verdict}, f"{opening}. {ending}", source)
    side = f"{'More' if gap.ahead == source else 'Less'} surprising{f' than{against}' if against else ''}"
    grade, cause = _after_checks(results, source, baseline, grade)
    if cause and grade is Grade.UNCLEAR:
        verdict = Words(side, f"but it may be {cause}")
        ending = f"That gap is not clear once {cause} is allowed for."
    else:
        verdict = Words(side, groups.FOR[grade], stands_out=True)
        ending = for_whom(grade, results.counts.annotators)
        if cause:
            ending = f"That cannot be said of other readers once {cause} is allowed for."
    cells = {ESTIMATE: estimate, VERDICT: verdict}
    return Row(source, (replace(dot, grade=grade),), cells, f"{opening}. {ending}", source)


def _no_gap(contrast: Gap, dot: Dot) -> tuple[Words, str]:
    if contrast.about_equal:
        return EQUAL, "For readers in general, the two are about equal."
    if isinstance(dot.interval, Interval) and not dot.interval.low <= 50 <= dot.interval.high:
        ending = "That gap is not clear after the correction for the number of comparisons."
        return Words("No clear gap", "after the correction"), ending
    return Words("No clear gap"), f"The votes show no clear gap, {NO_PROOF}."


def _after_checks(results: Results, source: str, baseline: str, grade: Grade) -> tuple[Grade, str]:
    """The grade that a clear gap keeps when length and position are allowed for, and which of them lowered it."""
    kept = {}
    for what, model in (("length", results.length_model), ("position", results.position_model)):
        if isinstance(model, Missing):
            continue
        checks = [check for check in model.checks if {check.first, check.second} == {source, baseline}]
        if checks:
            outcomes = {Outcome.SURVIVES: grade, Outcome.WEAKER: Grade.ANNOTATORS}
            kept[what] = outcomes.get(checks[0].outcome, Grade.UNCLEAR)
        elif source in model.terms:
            refitted = model.terms[source].grade
            kept[what] = Grade.UNCLEAR if isinstance(refitted, Missing) else refitted
    lowest = max([grade, *kept.values()], key=list(Grade).index)
    causes = [what for what in kept if kept[what] is lowest and lowest is not grade]
    return lowest, " or ".join(causes)
