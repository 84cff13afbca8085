"""The figure that reads like a table: each row has a name, a dot with its interval, its numbers and a verdict."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from surprise_annotator.analysis.results import Grade, Interval, Missing
from surprise_annotator.report import marks
from surprise_annotator.report.description import Chart, ChartRow
from surprise_annotator.report.palette import MARKERS, Palette

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.text import Text

MAX_ROWS = 60
# These are in inches. The rows share ROOM, which is what the first screen of a small laptop has left for them.
ROOM, LOWEST_ROW, TALLEST_ROW = 3.1, 0.35, 0.6
HEAD, FOOT, LEGEND, EDGE, GAP, NARROWEST_PLOT = 0.3, 0.45, 0.25, 0.08, 0.28, 2.2
LARGE, SMALL = 9.5, 8.3  # points


@dataclass(frozen=True)
class Dot:
    value: float | Missing
    interval: Interval | Missing | None = None
    grade: Grade = Grade.UNCLEAR  # A dot is full for readers in general, open for these annotators, and else grey.
    chance: float | Missing | None = None
    number: str = ""  # written above it, where a row has several dots


@dataclass(frozen=True)
class Words:
    """One cell, with a main line and a lesser one under it."""

    main: str = ""
    lesser: str = ""
    stands_out: bool = False
    recedes: bool = False


@dataclass(frozen=True)
class Row:
    name: str
    dots: tuple[Dot, ...]  # one for each scale
    cells: Mapping[str, Words]  # by the heading of their column
    sentence: str
    source: str = ""
    groups: Mapping[str, float] = field(default_factory=dict)  # the estimate in each group that is compared
    groups_differ: bool = False


@dataclass(frozen=True)
class Scale:
    """The axis of one panel."""

    title: str
    low: float
    high: float
    neutral: float | None = None
    sides: tuple[str, str] | None = None  # what it means to lie to the left of `neutral`, and to the right
    logarithmic: bool = False
    band: tuple[float, float] | None = None
    tick: Callable[[float], str] | None = None


def glance_chart(name: str, caption: str, scales: Sequence[Scale], rows: Sequence[Row]) -> Chart:
    if len(rows) > MAX_ROWS:
        caption += f" These are the first {MAX_ROWS} of {len(rows):,} rows, and the tables have them all."
        rows = rows[:MAX_ROWS]
    groups = list(dict.fromkeys(group for row in rows for group in row.groups))
    foot = FOOT + (LEGEND if groups else 0)
    height = HEAD + foot + len(rows) * min(max(ROOM / len(rows), LOWEST_ROW), TALLEST_ROW)

    def draw(figure: Figure, palette: Palette) -> None:
        figure.set_layout_engine("none")
        table = figure.add_axes((0, foot / height, 1, 1 - (HEAD + foot) / height), ylim=(len(rows) - 0.5, -0.5))
        table.set_axis_off()
        table.set_xlim(0, figure.get_figwidth())
        for at in range(len(rows) + 1):
            table.axhline(at - 0.5, color=palette.grid, linewidth=0.7, clip_on=False)
        left, right = _write_columns(table, rows, palette)
        width = (right - left + GAP) / len(scales)
        for at, scale in enumerate(scales):
            box = table.get_position()
            across = [inches / figure.get_figwidth() for inches in (left + at * width, width - GAP)]
            axes = figure.add_axes((across[0], box.y0, across[1], box.height), ylim=table.get_ylim())
            _draw_scale(axes, scale, width if len(scales) > 1 else None, palette)
            for y, row in enumerate(rows):
                _draw_dot(axes, y - (0.13 if row.groups else 0), row.dots[at], bool(groups), palette)
            _draw_groups(axes, rows, groups, palette)
        if groups:
            place = ((left + right) / 2 / figure.get_figwidth(), 0)
            figure.legend(loc="lower center", bbox_to_anchor=place, ncols=8, borderaxespad=0, handletextpad=0)

    return Chart(name, caption, draw, height, rows=tuple(ChartRow(row.sentence, row.source) for row in rows))


def _write_columns(table: Axes, rows: Sequence[Row], palette: Palette) -> tuple[float, float]:
    """Write the names on the left and the cells on the right. Returns the inches between which the plot fits."""
    names = [
        table.text(0, y, marks.label(row.name), va="center", size=LARGE, linespacing=1) for y, row in enumerate(rows)
    ]
    headings = dict.fromkeys(heading for row in rows for heading in row.cells)
    columns = [names, *(_write_column(table, heading, rows, palette) for heading in headings)]
    widths = [GAP + max(text.get_window_extent().width for text in column) / table.figure.dpi for column in columns]
    whole = table.get_xlim()[1]
    shrink = min(1, (whole - 2 * EDGE - NARROWEST_PLOT) / sum(widths))
    left, right = EDGE + shrink * widths[0], whole - EDGE - shrink * sum(widths[1:])
    starts = [EDGE, *(right + shrink * (GAP + sum(widths[1:at])) for at in range(1, len(columns)))]
    for column, start in zip(columns, starts, strict=True):
        for text in column:
            text.set(x=start, fontsize=shrink * float(text.get_fontsize()))
    return left, right


def _write_column(table: Axes, heading: str, rows: Sequence[Row], palette: Palette) -> list[Text]:
    from matplotlib.transforms import offset_copy

    above = offset_copy(table.get_xaxis_transform(), table.get_figure(root=True), y=5, units="points")
    texts = [table.text(0, 1, heading, transform=above, color=palette.muted, size=SMALL)]
    for y, row in enumerate(rows):
        words = row.cells.get(heading, Words())
        main = table.text(0, y, words.main, va="bottom" if words.lesser else "center", size=LARGE)
        main.set(weight="bold" if words.stands_out else "normal", color=palette.muted if words.recedes else palette.ink)
        texts.append(main)
        texts.append(table.text(0, y + 0.05, words.lesser, va="top", size=SMALL, color=palette.muted))
    return texts


def _draw_scale(axes: Axes, scale: Scale, inches: float | None, palette: Palette) -> None:
    """Draw a panel's axis. `inches` is the width of a panel that is one of several. Its title then stands above it."""
    axes.set(facecolor="none", yticks=[], xscale="log" if scale.logarithmic else "linear", xlim=(scale.low, scale.high))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelcolor=palette.muted, labelsize=SMALL)
    axes.grid(axis="x")
    if scale.logarithmic:
        ticks = marks.ratio_ticks(scale.low, scale.high)
        axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        axes.minorticks_off()
    elif tick := scale.tick:
        axes.xaxis.set_major_formatter(lambda value, _: tick(value))
    if inches:
        axes.set_xticks([scale.low, scale.high])
        axes.set_title(
            marks.label(scale.title, max(int(inches / 0.07), 6)), loc="center", size=SMALL, pad=5, linespacing=0.9
        )
    else:
        axes.set_xlabel(scale.title, color=palette.muted, size=SMALL)
    if scale.band:
        axes.axvspan(*scale.band, color=palette.grid, alpha=0.6, linewidth=0, zorder=0)
    if scale.neutral is None:
        return
    marks.reference_line(axes, scale.neutral, palette)
    if scale.sides:
        style: dict[str, Any] = {"xycoords": ("data", "axes fraction"), "textcoords": "offset points", "size": SMALL}
        less, more = scale.sides
        axes.annotate(f"← {less}", (scale.neutral, 1), (-6, 5), ha="right", color=palette.muted, **style)
        axes.annotate(f"{more} →", (scale.neutral, 1), (6, 5), ha="left", color=palette.muted, **style)


def _draw_dot(axes: Axes, y: float, dot: Dot, beside_groups: bool, palette: Palette) -> None:
    """Draw a row's dot. The groups have the colours of the figure that compares them, so beside them the dot has the
    colour of the text."""
    if isinstance(dot.value, Missing):
        return
    colour = palette.ink if beside_groups else palette.series[0]
    if dot.grade is Grade.UNCLEAR:
        colour = palette.muted
    if dot.number:
        y += 0.2
        behind = {"facecolor": palette.paper, "linewidth": 0, "pad": 0.5}
        axes.text(dot.value, y - 0.17, dot.number, ha="center", va="bottom", size=SMALL - 0.5, bbox=behind)
    if isinstance(dot.chance, float):
        axes.vlines(dot.chance, y - 0.2, y + 0.2, color=palette.muted, linewidth=1.4)
    if isinstance(dot.interval, Interval):
        axes.plot([dot.interval.low, dot.interval.high], [y, y], color=colour, linewidth=2, solid_capstyle="round")
    face = palette.paper if dot.grade is Grade.ANNOTATORS else colour
    size = 5.5 if dot.number or dot.grade is Grade.UNCLEAR else 8
    axes.plot(_within(axes, dot.value), y, "o", color=colour, mfc=face, mew=1.7, markersize=size, clip_on=False)


def _draw_groups(axes: Axes, rows: Sequence[Row], groups: Sequence[str], palette: Palette) -> None:
    for at, group in enumerate(groups):
        colour, marker = palette.series[at % len(palette.series)], (*MARKERS, "*")[at]
        # A legend passes over a label that starts with an underscore.
        name = f" {marks.label(group, max(10, 60 // len(groups)), lines=1)}"
        axes.plot([], [], marker, color=colour, markersize=5, label=name)
        for y, row in enumerate(rows):
            if group in row.groups:
                size, alpha = (6.5, 1) if row.groups_differ else (4, 0.6)
                x = _within(axes, row.groups[group])
                axes.plot(x, y + 0.23, marker, color=colour, markersize=size, alpha=alpha, mew=0, clip_on=False)


def _within(axes: Axes, value: float) -> float:
    low, high = axes.get_xlim()
    return min(max(value, low), high)
