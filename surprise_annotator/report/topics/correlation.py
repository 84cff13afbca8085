"""How alike each source's ratings are to the reference's."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from surprise_annotator.analysis.results import (
    Missing,
    Results,
)
from surprise_annotator.report import marks
from surprise_annotator.report.cells import (
    CI,
    coefficient,
    coefficient_interval,
    columns,
    criterion_names,
    tabulate,
)
from surprise_annotator.report.description import PAGE_HEIGHT, Chart, Table
from surprise_annotator.report.many_criteria import charts_in_turn
from surprise_annotator.report.marks import CROWDED, PAGE_ROWS
from surprise_annotator.report.palette import Palette
from surprise_annotator.report.phrases import reasons
from surprise_annotator.report.topic import DETAIL, Evidence, Output, Part, Topic
from surprise_annotator.text.words import bounded, listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    """The section on correlations. A report puts the finding and the figure in its section on the ratings."""
    results = evidence.results
    if not results.codebook.keys:
        return
    if output is Output.DASHBOARD:
        yield finding(results)
        yield from charts_in_turn(results, spearman_chart)
    if output in DETAIL:
        yield spearman_table(results)


def finding(results: Results) -> str:
    if isinstance(results.spearman, Missing):
        return results.spearman.reason
    by_source = {name: one["overall"] for name, one in results.spearman.items()}
    overall = {name: rho for name, rho in by_source.items() if not isinstance(rho, Missing)}
    if not overall:
        return " ".join(reasons(by_source.values()))
    ranked = [f"{bounded(overall[name])} for {name}" for name in sorted(overall, key=lambda name: -overall[name])]
    return (
        f"Across stories and criteria, the correlation (Spearman’s ρ) with the ratings of endings by "
        f"{results.reference} was {listed(ranked)}."
    )


def methods(evidence: Evidence) -> Iterator[str]:
    results = evidence.results
    if not isinstance(results.spearman, Missing):
        yield (
            f"Each source’s mean ratings were correlated with those of {results.reference} by Spearman’s ρ, "
            "paired by story."
        )


def spearman_table(results: Results) -> Table | Missing:
    if isinstance(results.spearman, Missing):
        return results.spearman
    if isinstance(results.spearman_ci, Missing):
        return results.spearman_ci
    names = {"overall": "Overall", **criterion_names(results)}
    return tabulate(
        "Correlation",
        f"Each ρ with the ratings of {results.reference}, with its interval.",
        columns("Source", "Criterion", "ρ", CI),
        (
            (source, name, coefficient(found[key]), coefficient_interval(results.spearman_ci[source][key]))
            for source, found in results.spearman.items()
            for key, name in names.items()
        ),
        "Overall is across stories and criteria, so it also reflects which criteria are rated high. The intervals "
        "are on Fisher’s z scale, and count each story once.",
    )


def spearman_chart(results: Results) -> Chart | Missing:
    if isinstance(results.spearman, Missing):
        return results.spearman
    sources, names = list(results.spearman), {**criterion_names(results), "overall": "Overall"}
    values = [[found[key] for key in names] for found in results.spearman.values()]
    if len(sources) > PAGE_ROWS:
        return CROWDED
    overall = values[0][-1]
    if isinstance(overall, Missing) and all(isinstance(rho, Missing) for row in values for rho in row):
        return overall

    def draw(figure: Figure, palette: Palette) -> None:
        axes = figure.subplots()
        marks.correlation_grid(axes, values, palette)
        axes.axvline(len(names) - 1.5, color=palette.paper, linewidth=6)
        marks.name_rows(axes, sources)
        marks.name_columns(axes, list(names.values()), sources)

    caption = f"Spearman’s ρ between the mean ratings of each source and those of {results.reference}, paired by story."
    slanted = marks.slant_height(list(names.values()), sources)
    return Chart("Correlation", caption, draw, min(PAGE_HEIGHT, 0.5 + slanted + marks.rows_height(sources, 0.26)))


TOPIC = Topic("Correlation with the reference", parts, page="Sources", methods=methods)
