"""The levels side by side, with the tested difference beside them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from surprise_annotator.analysis.comparing.results import ByAttribute, Contrast, Family, Measure
from surprise_annotator.analysis.plumbing.values import Assessment
from surprise_annotator.analysis.results import Interval, Missing, Results
from surprise_annotator.report import marks
from surprise_annotator.report.cells import criterion_names
from surprise_annotator.report.description import Chart
from surprise_annotator.report.palette import MARKERS, Palette
from surprise_annotator.report.topics.comparing.findings import by_phrase, difference_cells, odds, share

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.typing import FillStyleType

MAX_DOTS, MIN_ROWS = 24, 6
SCALES: dict[Family, Callable[[float], float]] = {
    Family.CRITERIA: odds,
    Family.SOURCES: lambda log_odds: 100 * share(log_odds),
    Family.RATINGS: float,
    Family.AGREEMENT: float,
}


def measure_name(results: Results, measure: Measure) -> str:
    return ", ".join(filter(None, (measure.source, criterion_names(results).get(measure.criterion))))


def axis_title(results: Results, family: Family) -> str:
    reference = marks.label(str(results.reference), lines=1)
    return {
        Family.CRITERIA: "Odds ratio per point",
        Family.SOURCES: f"Times in 100 placed above {reference}",
        Family.RATINGS: f"Mean rating less that of {reference}",
        Family.AGREEMENT: "Krippendorff’s alpha",
    }[family]


def levels_chart(results: Results, name: str, found: ByAttribute, family: Family) -> Chart:
    clearest = {contrast.measure: contrast for contrast in found.clearest() if contrast.measure.family is family}
    estimates = {level: measures.by_measure() for level, measures in found.estimates.items()}
    kept = list(clearest)[: max(MIN_ROWS, MAX_DOTS // len(estimates))]
    rows = [measure for measure in next(iter(estimates.values())) if measure in kept]
    names, scale = [measure_name(results, measure) for measure in rows], SCALES[family]
    is_ratio = family in (Family.CRITERIA, Family.SOURCES)

    def draw(figure: Figure, palette: Palette) -> None:
        axes = figure.subplots()
        for at, (level, own) in enumerate(estimates.items()):
            shift = (at - (len(estimates) - 1) / 2) * 0.7 / len(estimates)
            colour, marker = palette.series[at % len(palette.series)], (*MARKERS, "*")[at]
            dots, spans = [], []
            for row, measure in enumerate(rows):
                value = own[measure].value
                span = _interval(found, own[measure])
                if not isinstance(value, Missing):
                    dots.append((scale(value), row + shift))
                if isinstance(span, Interval):
                    spans.append((row + shift, scale(span.low), scale(span.high)))
            if spans:
                axes.hlines(*zip(*spans, strict=True), color=colour, linewidth=marks.THIN)
            fill: FillStyleType = "full" if spans else "none"  # A full dot with no line would pass for a sure one.
            # A legend passes over a label that starts with an underscore.
            label = f" {marks.label(level, 18, lines=1)}"
            axes.plot([x for x, _ in dots], [y for _, y in dots], marker, color=colour, label=label, fillstyle=fill)
        _scale_axis(axes, family, palette)
        marks.name_rows(axes, names)
        axes.set_xlabel(axis_title(results, family))
        heading = "Ratio of the odds" if is_ratio else "Difference"
        marks.row_notes(axes, heading, [_verdict(found, clearest[measure], is_ratio) for measure in rows], palette)
        figure.legend(loc="outside upper left", ncols=min(len(estimates), 4), handletextpad=0, columnspacing=1)

    whom = "readers in general" if found.between_readers else "these annotators"
    pair = "the two groups" if len(estimates) == 2 else "the two groups that differ most clearly"
    caption = (
        f"{axis_title(results, family)}, {by_phrase(name, found)}, with 95% intervals for {whom}. Beside each row is "
        f"the test between {pair}. Its verdict allows for the number of comparisons, and its interval does not."
    )
    if any(all(isinstance(_interval(found, own[row]), Missing) for row in rows) for own in estimates.values()):
        caption += " A group with hollow marks has no interval."
    if len(rows) < len(clearest):
        caption += f" These are the {len(rows)} clearest of {len(clearest):,} rows."
    height = 1.0 + marks.rows_height(names, max(0.36, 0.11 * len(estimates)))
    return Chart(f"{family.title()} by {name}", caption, draw, height)


def _interval(found: ByAttribute, estimate: Assessment) -> Interval | Missing:
    return estimate.reader_ci if found.between_readers else estimate.ci


def _scale_axis(axes: Axes, family: Family, palette: Palette) -> None:
    axes.grid(axis="x")
    if family is Family.CRITERIA:
        marks.ratio_axis(axes, palette)
    elif family is Family.SOURCES:
        axes.set_xlim(0, 100)
        marks.reference_line(axes, 50, palette)
    else:
        marks.reference_line(axes, 0, palette)


def _verdict(found: ByAttribute, contrast: Contrast, is_ratio: bool) -> tuple[str, bool]:
    value, interval = difference_cells(found, contrast)
    if isinstance(interval, Missing) or isinstance(contrast.test.grade, Missing):
        return "not tested", False
    first, second = (marks.label(level, 14, lines=1) for level in (contrast.first, contrast.second))
    verdict = "differs" if contrast.is_clear else "no clear difference"
    return f"{first} {'÷' if is_ratio else '−'} {second}: {value} {interval}\n{verdict}", contrast.is_clear
