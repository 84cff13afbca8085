"""The figure and the table of the criteria whose link with the vote is a curve."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from surprise_annotator.analysis.results import Interval, Missing, Results
from surprise_annotator.report import marks
from surprise_annotator.report.cells import columns, criterion_names, holds_for, number, p_value, tabulate
from surprise_annotator.report.description import PAGE_HEIGHT, Chart, Table
from surprise_annotator.report.palette import Palette
from surprise_annotator.report.terms import BOTH_P_COLUMNS, CORRECTED_NOTE
from surprise_annotator.report.topics.links import curves

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ACROSS, MAX_PANELS = 3, 12


def curves_chart(results: Results) -> Chart | None:
    found, names = list(curves(results).items())[:MAX_PANELS], criterion_names(results)
    if not found:
        return None
    across, down = min(len(found), ACROSS), math.ceil(len(found) / ACROSS)

    def draw(figure: Figure, palette: Palette) -> None:
        grid = figure.subplots(down, across, squeeze=False).flatten()
        for axes, (key, (curve, _)) in zip(grid, found, strict=False):
            shown = {point.rating: point.odds_ratio for point in curve.points if isinstance(point.odds_ratio, float)}
            axes.plot(list(shown), list(shown.values()), "o-", color=palette.series[0], linewidth=marks.THIN)
            for point in curve.points:
                if isinstance(point.ci, Interval):
                    axes.vlines(
                        point.rating, point.ci.low, point.ci.high, color=palette.series[0], linewidth=marks.THIN
                    )
            axes.axhline(1, color=palette.muted, linewidth=0.8, linestyle=(0, (4, 3)), zorder=1)
            axes.set(yscale="log", xticks=[point.rating for point in curve.points])
            ticks = marks.ratio_ticks(*axes.get_ylim())
            axes.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
            axes.minorticks_off()
            axes.grid(axis="y")
            axes.set(xlabel=marks.label(names[key], 66 // across), ylabel=f"Odds against a rating of {curve.against}")
        for unused in grid[len(found) :]:
            unused.set_visible(False)

    caption = (
        "Odds of being voted most surprising at each rating, where the link is a curve, with 95% intervals. "
        "The other criteria are held equal, and the scale is logarithmic."
    )
    return Chart("Curves", caption, draw, min(PAGE_HEIGHT, 2.2 * down))


def shapes_table(results: Results) -> Table | None:
    if isinstance(results.shapes, Missing):
        return None
    names = criterion_names(results)
    return tabulate(
        "Curves",
        "Tests for a curved link: each criterion’s square, added to the ballot model in turn.",
        (*columns("Criterion", "β of the square"), *BOTH_P_COLUMNS, *columns("Curve holds for")),
        (
            (
                names[key],
                number(shape.coef, 3),
                *map(p_value, (shape.p, shape.p_fdr, shape.reader_p, shape.reader_p_fdr)),
                holds_for(shape.grade, otherwise="no clear curve"),
            )
            for key, shape in results.shapes.items()
        ),
        CORRECTED_NOTE,
        "A curve needs a corrected p under .025, and must remain when source, position and length are allowed for.",
    )
