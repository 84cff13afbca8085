"""How each source's endings are rated on the criteria."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from surprise_annotator.analysis.comparing.results import Family
from surprise_annotator.analysis.results import (
    Grade,
    Interval,
    Missing,
    RatingContrast,
    Results,
    known,
)
from surprise_annotator.report import marks
from surprise_annotator.report.cells import (
    CI,
    columns,
    count,
    criterion_names,
    holds_for,
    interval,
    number,
    p_value,
    tabulate,
)
from surprise_annotator.report.description import PAGE_HEIGHT, Chart, Table
from surprise_annotator.report.many_criteria import bands, charts_in_turn
from surprise_annotator.report.marks import CROWDED, PAGE_ROWS
from surprise_annotator.report.palette import Palette
from surprise_annotator.report.phrases import (
    FOR_WHOM,
    HOLDS,
    NO_PROOF,
    by_grade,
    if_only_these,
    interval_phrase,
    reasons,
)
from surprise_annotator.report.terms import ONE_INTERVAL
from surprise_annotator.report.topic import DETAIL, MAIN, Evidence, Finding, Output, Part, Topic, Weight
from surprise_annotator.report.topics import correlation
from surprise_annotator.report.topics.comparing.findings import differing, overall_notes
from surprise_annotator.text.words import decimal, listed, rounded

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


UNTESTED = "The sources’ ratings cannot be compared."
MAX_CONTRASTS = {Output.SUPPLEMENT: 24, Output.WORKBOOK: 100_000, Output.FOLDED: 1000}


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    results = evidence.results
    if not results.codebook.keys:
        return
    if output is Output.REPORT:
        yield " ".join(dict.fromkeys([finding(results), correlation.finding(results)]))
        yield from charts_in_turn(results, correlation.spearman_chart)
    if output is Output.DASHBOARD:
        yield finding(results)
    if output in MAIN:
        yield from charts_in_turn(results, distributions_chart)
    if output in DETAIL:
        yield ratings_table(results)
        yield rating_contrasts_table(results, MAX_CONTRASTS[output])


def finding(results: Results) -> str:
    return " ".join([_differences(results), *overall_notes(results, Family.RATINGS), *uneven_blanks(results)]).strip()


def uneven_blanks(results: Results) -> Iterator[str]:
    """Ratings that are missing more often for one source than another may not be a fair sample of its endings."""
    names = criterion_names(results)
    if isinstance(results.blanks, Missing):
        return
    for source, gaps in results.blanks.items():
        for key, gap in gaps.items():
            if gap.grade in HOLDS:
                share = known(gap.difference)
                more, fewer = (source, results.reference) if share > 0 else (results.reference, source)
                yield (
                    f"Ratings of {names[key]} were more often left blank for {more} than for {fewer} (by "
                    f"{rounded(100 * abs(share), '.0f')} in 100), so its mean may be misleading."
                )


def summary(results: Results) -> Iterator[Finding]:
    """The summary's lines on ratings. Where there are votes, those are the main result, and the ratings are left to
    their own section."""
    if not isinstance(results.votes, Missing):
        return
    if clear := _clear(results):
        yield Finding(_widest_gap(results, clear))
    else:
        yield Finding(_differences(results), Weight.UNCLEAR)
    yield from map(Finding, uneven_blanks(results))


def _clear(results: Results) -> list[RatingContrast]:
    return [] if isinstance(results.contrasts, Missing) else [one for one in results.contrasts if one.grade in HOLDS]


def _differences(results: Results) -> str:
    if isinstance(results.contrasts, Missing):
        return results.contrasts.reason
    names = criterion_names(results)
    tested = [one for one in results.contrasts if not isinstance(one.p_holm, Missing)]
    if not tested:
        return " ".join([UNTESTED, *reasons(one.p_holm for one in results.contrasts)])
    clear = _clear(results)
    by_level = {measure.criterion for measure in differing(results, Family.RATINGS)}
    if not clear and not by_level:
        return f"The sources showed no clear difference in their mean ratings, {NO_PROOF}."
    sentences, named = [], set()
    for grade, contrasts in by_grade(clear, lambda one: one.grade):
        if keys := [key for key in names if key not in named and any(one.criterion == key for one in contrasts)]:
            which = "every criterion" if len(keys) == len(names) > 1 else listed([names[key] for key in keys])
            sentences.append(f"{FOR_WHOM[grade]}, the sources differed in their ratings on {which}.")
            named.update(keys)
    if unclear := list(dict.fromkeys(names[one.criterion] for one in tested if one.criterion not in named | by_level)):
        sentences.append(f"There was no clear difference on {listed(unclear)}.")
    if clear:
        sentences.append(_widest_gap(results, clear))
    return " ".join(sentences)


def _widest_gap(results: Results, clear: list[RatingContrast]) -> str:
    widest = max(clear, key=lambda one: abs(known(one.difference)))
    gap, span = known(widest.difference), _interval(widest)
    higher, lower = widest.first, widest.second
    if gap < 0:
        higher, lower = lower, higher
        span = span if isinstance(span, Missing) else Interval(-span.high, -span.low)
    return (
        f"The widest clear gap was on {criterion_names(results)[widest.criterion]}, where endings by {higher} were "
        f"rated above those by {lower} (by {decimal(abs(gap))} points{interval_phrase(span)})"
        f"{if_only_these(widest.grade)}."
    )


def _interval(contrast: RatingContrast) -> Interval | Missing:
    return contrast.reader_ci if contrast.grade is Grade.READERS else contrast.ci


def methods(evidence: Evidence) -> Iterator[str]:
    if not isinstance(evidence.results.contrasts, Missing):
        yield "The sources’ mean ratings were compared by t tests paired by story, with Holm’s correction."


def ratings_table(results: Results) -> Table | Missing:
    if isinstance(results.source_ratings, Missing):
        return results.source_ratings
    scale = bands(results.codebook.scale)
    return tabulate(
        "Ratings by source",
        "Ratings of each source on each criterion.",
        (*columns("Criterion", "Source", "Mean", CI, "SD"), *columns(*scale, group="Ratings of")),
        (
            (
                name,
                source,
                number(found[key].mean),
                interval(found[key].mean_ci),
                number(found[key].sd),
                *(count(sum(found[key].counts[point] for point in band)) for band in scale.values()),
            )
            for key, name in criterion_names(results).items()
            for source, found in results.source_ratings.items()
        ),
        "Each stem weighs the same in a mean. SD is that of single ratings.",
    )


def rating_contrasts_table(results: Results, limit: int) -> Table | Missing:
    """The table of contrasts between sources. Past `limit` rows, it keeps only the pairs with the reference."""
    if isinstance(results.contrasts, Missing):
        return results.contrasts
    names, cut = criterion_names(results), len(results.contrasts) > limit
    return tabulate(
        "Rating contrasts",
        "Differences in mean rating between sources, paired by stem.",
        (*columns("Criterion", "Source", "Minus", "Difference", CI, "d", "Holm’s p", "Holds for"),),
        (
            (
                names[c.criterion],
                c.first,
                c.second,
                number(c.difference),
                interval(_interval(c)),
                number(c.effect_size),
                p_value(c.reader_p_holm if c.grade is Grade.READERS else c.p_holm),
                holds_for(c.grade, "no clear gap"),
            )
            for c in results.contrasts
            if not cut or results.reference in (c.first, c.second)
        ),
        "Cohen’s d is the difference in standard deviations of the two sources’ means across stems.",
        "Holm’s p allows for all pairs of sources on one criterion, "
        "and the last column follows it. The intervals do not.",
        ONE_INTERVAL,
        "Only the pairs with the reference are listed; the workbook has them all." if cut else "",
    )


def distributions_chart(results: Results) -> Chart | Missing:
    if isinstance(results.source_ratings, Missing):
        return results.source_ratings
    ratings, names, scale = results.source_ratings, criterion_names(results), bands(results.codebook.scale)
    is_banded = len(scale) < len(results.codebook.scale)
    across = min(len(names), 3 if len(names) <= 6 else 4)
    down = math.ceil(len(names) / across)
    if down * len(ratings) > PAGE_ROWS:
        return CROWDED
    wanted = 0.3 + down * (0.48 + marks.rows_height(list(ratings), 0.17))

    def draw(figure: Figure, palette: Palette) -> None:
        colours = marks.colour_scale(palette).resampled(len(scale))
        grid = figure.subplots(down, across, sharey=True, squeeze=False, gridspec_kw={"wspace": 0.08}).flatten()
        for axes, (key, name) in zip(grid, names.items(), strict=False):
            starts = [0.0] * len(ratings)
            for at, (point, band) in enumerate(scale.items()):
                shares = [[found[key].shares[point] for point in band] for found in ratings.values()]
                widths = [sum(share for share in own if not isinstance(share, Missing)) for own in shares]
                axes.barh(
                    range(len(ratings)), widths, 0.8, starts, color=colours(at), ec=palette.paper, lw=0.6, label=point
                )
                for row, (start, width) in enumerate(zip(starts, widths, strict=True)):
                    # Where there is room, the point is written too, so that colour is not the only key.
                    if width >= (0.065 if is_banded else 0.025) * across:
                        style = {"color": marks.ink_on(colours(at)), "size": 6.5, "in_layout": False}
                        axes.text(start + width / 2, row, point, ha="center", va="center_baseline", **style)
                starts = [start + width for start, width in zip(starts, widths, strict=True)]
            axes.set(title=marks.label(name, 66 // across), xlim=(0, 1))
            axes.set_xticks((0, 0.5, 1), ("0", "50", "100%"))
            _write_means(axes, [found[key].mean for found in ratings.values()], palette)
            marks.name_rows(axes, list(ratings), lines=1 if wanted > PAGE_HEIGHT else 2)
        for unused in grid[len(names) :]:
            unused.set_visible(False)
        handles, points = grid[0].get_legend_handles_labels()
        points = [f"Rating {points[0]}", *points[1:]]
        per_line = 5 if is_banded else len(scale)
        figure.legend(handles, points, loc="outside upper right", ncols=per_line, handlelength=1, columnspacing=1)

    caption = "The share of each rating, by source and criterion, with the mean rating to the right of each bar."
    return Chart("Rating distributions", caption, draw, min(wanted, PAGE_HEIGHT))


def _write_means(axes: Axes, means: list[float | Missing], palette: Palette) -> None:
    for row, mean in enumerate(means):
        if not isinstance(mean, Missing):
            axes.text(1.02, row, rounded(mean, ".1f"), va="center_baseline", color=palette.ink, size=7.5)


TOPIC = Topic("Ratings", parts, page="Sources", summary=summary, methods=methods)
