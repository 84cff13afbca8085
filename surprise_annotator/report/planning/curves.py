"""Power as stems or annotators are added, as a figure and as a table."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Literal

from surprise_annotator.analysis.planning.options import GROUP_DIFFERENCE, SOURCE_GAP
from surprise_annotator.analysis.planning.results import Forecast, Plan
from surprise_annotator.report import marks
from surprise_annotator.report.cells import columns, count, percent, tabulate
from surprise_annotator.report.description import Chart, Table
from surprise_annotator.report.palette import MARKERS, Palette
from surprise_annotator.report.planning.phrases import TESTS, effect_names
from surprise_annotator.text.words import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Axis = Literal["stems", "annotators"]


def curve_chart(plan: Plan, points: Sequence[Forecast], axis: Axis) -> Chart:
    names, numbers = effect_names(plan), [getattr(point, axis) for point in points]

    def draw(figure: Figure, palette: Palette) -> None:
        from matplotlib.ticker import MaxNLocator, PercentFormatter

        panels = figure.subplots(1, 2, sharey=True)
        for axes, (test, title) in zip(panels, TESTS.items(), strict=True):
            # Six colours and seven markers, so that no two criteria look alike. The other effects are in ink.
            for key, colour, marker in zip(names, cycle(palette.series[:-1]), cycle(MARKERS)):
                axes.plot(
                    numbers,
                    [getattr(point.of(key), test) for point in points],
                    color=colour if key in plan.names else palette.ink,
                    linestyle={SOURCE_GAP: "--", GROUP_DIFFERENCE: ":"}.get(key, "-"),
                    marker=marker,
                    markersize=3.5,
                    label=marks.label(names[key], lines=1),
                )
            axes.axhline(plan.wanted_power, color=palette.muted, linewidth=0.8, linestyle=(0, (4, 3)), zorder=1)
            marks.reference_line(axes, getattr(plan.design, axis), palette)
            axes.set(title=title, xlabel=axis.capitalize(), ylim=(0, 1.03), xlim=(0, None))
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
            axes.grid(axis="y")
        panels[0].set_ylabel("Power")
        panels[0].yaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right upper")

    caption = f"{_caption(plan, axis)} Grey lines mark this design and the goal."
    return Chart(f"Power by {axis}", caption, draw, 2.7)


def curve_table(plan: Plan, points: Sequence[Forecast], axis: Axis) -> Table:
    """A column for each design, and a row for each effect and test."""
    rows = [
        (name, title, *(percent(getattr(point.of(key), test)) for point in points))
        for key, name in effect_names(plan).items()
        for test, title in TESTS.items()
    ]
    return tabulate(
        f"Power by {axis}",
        _caption(plan, axis),
        (*columns("Effect", "Holds for"), *columns(*(str(getattr(p, axis)) for p in points), group=axis.capitalize())),
        [*rows, ("Hours", "", *(count(p.hours) for p in points)), ("Cost", "", *(count(p.cost) for p in points))],
        f"From at least {min(point.studies for point in points):,} simulated studies a column.",
    )


def _caption(plan: Plan, axis: Axis) -> str:
    design = plan.design
    if axis == "stems":
        return f"Power as stems are added, each read by {design.per_stem} of {counted(design.annotators, 'annotator')}."
    return f"Power as the {design.stems:,} stems are shared among more annotators, up to {design.per_stem} to a stem."
