"""Figures and tables for a ratings table with more criteria, or more points, than one page shows."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from surprise_annotator.analysis.results import Missing, Results
from surprise_annotator.report.description import Chart
from surprise_annotator.study.codebook import MAX_CRITERIA, MAX_POINTS

_BANDS = 10


def charts_in_turn(results: Results, chart: Callable[[Results], Chart | Missing]) -> Iterator[Chart | Missing]:
    """The chart, or else one for each dozen or so criteria. `chart` draws the criteria of the codebook that it gets."""
    criteria = results.codebook.criteria
    count = math.ceil(len(criteria) / MAX_CRITERIA)
    if count <= 1:
        yield chart(results)
        return
    size = math.ceil(len(criteria) / count)
    for number, start in enumerate(range(0, len(criteria), size), start=1):
        some = criteria[start : start + size]
        part = chart(results.changed(codebook=replace(results.codebook, criteria=some)))
        if isinstance(part, Missing):
            yield part
            return
        which = f"Criteria {start + 1} to {start + len(some)} of {len(criteria)}."
        yield replace(part, name=f"{part.name} {number}", caption=f"{part.caption} {which}")


def bands(scale: range) -> dict[str, range]:
    """The scale's points by their label: each alone or, on a wide scale, about ten runs of them such as `10–19`."""
    if len(scale) <= MAX_POINTS:
        return {str(point): range(point, point + 1) for point in scale}
    size = math.ceil((len(scale) - 1) / _BANDS)
    starts = list(scale[:-1:size])  # the last point never stands alone, so 0–100 ends with 90–100
    runs = [range(start, end) for start, end in zip(starts, [*starts[1:], scale.stop], strict=True)]
    return {f"{run[0]}{' to ' if scale[0] < 0 else '–'}{run[-1]}": run for run in runs}
