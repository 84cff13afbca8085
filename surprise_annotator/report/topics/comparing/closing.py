"""Whether later sources close the gap to the reference."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from surprise_annotator.analysis.comparing.results import ClosingGap
from surprise_annotator.analysis.results import ABOUT_EQUAL, Gap, Grade, Interval, Missing, Outcome, Results, known
from surprise_annotator.report import marks
from surprise_annotator.report.description import PAGE_HEIGHT, Chart
from surprise_annotator.report.palette import Palette
from surprise_annotator.report.phrases import HOLDS, if_only_these
from surprise_annotator.report.terms import ONE_INTERVAL, share_phrase, times_phrase
from surprise_annotator.report.topic import MAIN, Evidence, Finding, Output, Part, Topic, Weight
from surprise_annotator.text.words import p_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DOUBTS = {
    Outcome.ENTANGLED: "cannot be told apart from {}",
    Outcome.LOST: "is no longer clear once {} is allowed for",
    Outcome.WEAKER: "cannot be said of other readers once {} is allowed for",
}


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    results = evidence.results
    if output not in MAIN or not results.options.order:
        return
    if isinstance(closing := results.closing_gap, Missing):
        yield closing
        return
    yield finding(closing)
    yield gap_chart(closing)


def summary(results: Results) -> Iterator[Finding]:
    if not isinstance(closing := results.closing_gap, Missing):
        yield Finding(finding(closing, in_full=False), Weight.CLEAR if closing.change.is_clear else Weight.UNCLEAR)


def finding(closing: ClosingGap, in_full: bool = True) -> str:
    change = closing.change
    first, last = closing.gaps[change.second], closing.gaps[change.first]
    course = f"from {_standing(first, 'placed above it ')} to {_standing(last)}"
    if isinstance(change.p, Missing):
        return f"The change in the gap to {first.second} {course} cannot be tested. {change.p.reason}"
    evidence = _last_against_first(change)
    if not change.is_clear:
        return f"The gap to {first.second} did not clearly change {course}: {evidence}."
    assert isinstance(change.grade, Grade)
    doubts = [DOUBTS[outcome].format(what) for what, outcome in closing.checks.items() if outcome in DOUBTS]
    claim = f"The gap to {first.second} {_verb(first, last, change)} {course}"
    if in_full:
        claim += f": {evidence}"
    if doubts:
        return f"{claim}, although this {', and '.join(doubts)}."
    return f"{claim}, which {HOLDS[change.grade]}." if in_full else f"{claim}{if_only_these(change.grade)}."


def _verb(first: Gap, last: Gap, change: Gap) -> str:
    """The verb for how the gap changed. It has narrowed only if it was there to begin with, and has not opened on the
    other side."""
    rose = change.ahead == change.first
    began_ahead, ended_ahead = first.ahead == first.first, last.ahead == last.first
    if not first.is_clear:
        return "opened" if last.is_clear and rose == ended_ahead else "changed"
    if rose == began_ahead:
        return "widened"
    if last.is_clear and ended_ahead != began_ahead:
        return "was reversed"
    return "closed" if last.about_equal else "narrowed"


def _standing(gap: Gap, lead_in: str = "") -> str:
    return gap.first if isinstance(gap.share, Missing) else f"{gap.first} ({lead_in}{times_phrase(gap.share)})"


def in_hundred(interval: Interval) -> tuple[float, float]:
    return 100 * interval.low / (1 + interval.low), 100 * interval.high / (1 + interval.high)


def _last_against_first(gap: Gap) -> str:
    if isinstance(gap.share, Missing) or isinstance(gap.interval, Missing):
        return f"between those two, {gap.ahead} never lost ({p_text(known(gap.p))})"
    low, high = in_hundred(gap.interval)
    return f"against {gap.second}, {gap.first} won {times_phrase(gap.share)} (95% CI [{low:.0f}, {high:.0f}])"


def _verdict(gap: Gap) -> tuple[str, bool]:
    if isinstance(gap.p, Missing):
        return "not tested", False
    verdict = "no clear gap"
    if gap.about_equal:
        verdict = "about equal"
    elif gap.is_clear:
        verdict = "ahead" if gap.ahead == gap.first else "behind"
    return verdict if isinstance(gap.share, Missing) else f"{share_phrase(gap.share)}, {verdict}", gap.is_clear


def gap_chart(closing: ClosingGap) -> Chart | Missing:
    names, gaps = list(closing.gaps), list(closing.gaps.values())
    if len(gaps) > marks.PAGE_ROWS:
        return marks.CROWDED
    reference = gaps[0].second
    shares = [
        marks.PlottedEstimate(
            gap.share if isinstance(gap.share, Missing) else 100 * gap.share,
            gap.interval if isinstance(gap.interval, Missing) else Interval(*in_hundred(gap.interval)),
        )
        for gap in gaps
    ]

    def draw(figure: Figure, palette: Palette) -> None:
        axes = figure.subplots()
        axes.axvspan(100 * (1 - ABOUT_EQUAL), 100 * ABOUT_EQUAL, color=palette.grid, alpha=0.7, linewidth=0, zorder=0)
        axes.text(50, 1.02, "about equal", transform=axes.get_xaxis_transform(), ha="center", color=palette.muted)
        marks.dots(axes, {"": shares}, palette)
        marks.reference_line(axes, 50, palette)
        marks.name_rows(axes, names)
        axes.set_xlim(0, 100)
        axes.set_xlabel(f"Times in 100 placed above {marks.label(reference, lines=1)}")
        marks.row_notes(axes, "", [_verdict(gap) for gap in gaps], palette)

    caption = (
        f"How often each source’s ending was placed above that by {reference} in surprise, with its 95% interval. "
        f"{ONE_INTERVAL} A source is called about equal only if its 90% interval for readers in general lies within "
        "the band."
    )
    return Chart("Closing the gap", caption, draw, min(PAGE_HEIGHT, 0.8 + marks.rows_height(names, 0.3)))


def methods(evidence: Evidence) -> Iterator[str]:
    if not isinstance(closing := evidence.results.closing_gap, Missing):
        yield (
            f"To test whether the gap to {evidence.results.reference} changed, the last source in the given order "
            f"({closing.change.first}) was compared with the first ({closing.change.second})."
        )


TOPIC = Topic("Closing the gap", parts, summary=summary, methods=methods)
