"""The tables and the figure of the source choice model, and of its checks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from surprise_annotator.analysis.results import Check, Grade, GradedTerm, Missing, Results, SourceChoiceModel, known
from surprise_annotator.report import marks
from surprise_annotator.report.cells import (
    CI,
    Entry,
    columns,
    holds_for,
    p_value,
    ratio,
    ratio_interval,
    tabulate,
    word,
)
from surprise_annotator.report.description import PAGE_HEIGHT, Chart, Table
from surprise_annotator.report.marks import CROWDED, PAGE_ROWS
from surprise_annotator.report.palette import Palette
from surprise_annotator.report.phrases import HOLDS
from surprise_annotator.report.terms import ONE_INTERVAL, estimate, odds_phrase, share_phrase
from surprise_annotator.report.topic import Evidence, Output, Part, Topic

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TITLE = "Sources head to head"
NO_GAP = "no clear gap"


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    """A report has these after the tables and figures that Bissell et al. number. Elsewhere they are in Preferences."""
    results = evidence.results
    if output is Output.REPORT and not isinstance(results.source_choice_model, Missing):
        yield odds_chart(results)
        yield odds_table(results)


def _terms(model: SourceChoiceModel) -> list[tuple[str, str, GradedTerm]]:
    """Each source, the baseline that it is set against, and its term."""
    return [(name, one.baseline, term) for one in model.comparisons for name, term in one.terms.items()]


def odds_table(results: Results) -> Table | Missing:
    model = results.source_choice_model
    if isinstance(model, Missing):
        return model
    return tabulate(
        "Head to head",
        "Odds of being placed above a rival in surprise.",
        columns("Source", "Against", "Share", "OR", CI, "p", "Holds for"),
        (
            (
                *(name, baseline, _share(term.odds_ratio), ratio(term.odds_ratio), ratio_interval(term.interval)),
                p_value(term.reader_p if term.grade is Grade.READERS else term.p),
                holds_for(term.grade, NO_GAP),
            )
            for name, baseline, term in _terms(model)
        ),
        "A ballot places its most surprising ending above the others, and its least surprising below them. OR is the "
        "odds that the source is the upper one of such a pair, and the share says the same out of 100. The last "
        "column allows for the number of comparisons; p and the intervals do not.",
        ONE_INTERVAL,
    )


def _share(odds_ratio: float | Missing) -> Entry:
    return odds_ratio if isinstance(odds_ratio, Missing) else share_phrase(odds_ratio / (1 + odds_ratio))


def contrasts_table(results: Results) -> Table | Missing:
    model = results.source_choice_model
    if isinstance(model, Missing):
        return model
    pairs = sum(len(one.sources) * (len(one.sources) - 1) // 2 for one in model.comparisons)
    stated = {frozenset((gap.first, gap.second)): gap.grade for one in model.comparisons for gap in one.clear}
    gaps = [replace(gap, grade=stated.get(frozenset((gap.first, gap.second)), gap.grade)) for gap in model.contrasts]
    return tabulate(
        "Vote contrasts",
        "Odds of being placed above a rival in surprise, between pairs of sources.",
        (
            *columns("Source", "Against", "Share", "OR", CI),
            *columns("These annotators", "Readers in general", group="Holm’s p"),
            *columns("Holds for"),
        ),
        (
            (
                *(gap.first, gap.second, _share(gap.odds_ratio), ratio(gap.odds_ratio), ratio_interval(gap.interval)),
                *(p_value(gap.p_holm), p_value(gap.reader_p_holm)),
                holds_for(gap.grade, "about equal" if gap.about_equal else NO_GAP),
            )
            for gap in gaps
        ),
        "Holm’s p allows for the number of pairs, and the last column follows it. The intervals do not. That a source "
        "beats every other, or loses to every other, is one joint claim, which needs no such correction.",
        ONE_INTERVAL,
        "Among so many sources, only the pairs with the baseline are tested." if len(model.contrasts) < pairs else "",
    )


def checks_table(results: Results) -> Table | None:
    refits = {"length": results.length_model, "position": results.position_model}
    checks: list[tuple[str, Check]] = [
        (what, check) for what, model in refits.items() if not isinstance(model, Missing) for check in model.checks
    ]
    if not checks:
        return None
    return tabulate(
        "Length and position",
        "The differences between sources that the findings state, once length or position is allowed for.",
        (
            *columns("Allowing for", "Source", "Against", "OR", CI),
            *columns("These annotators", "Readers in general", group="p"),
            *columns("Outcome"),
        ),
        (
            (
                *(what, check.first, check.second, ratio(check.odds_ratio), ratio_interval(check.interval)),
                *(p_value(check.p), p_value(check.reader_p), word(check.outcome)),
            )
            for what, check in checks
        ),
        _length_itself(results),
        ONE_INTERVAL,
    )


def _length_itself(results: Results) -> str:
    """The term is fitted to the reference's comparison alone."""
    if isinstance(results.length_model, Missing) or isinstance(grade := results.length_model.length.grade, Missing):
        return ""
    opening = f"Among the rivals of {results.reference}, and apart from source"
    if grade is Grade.UNCLEAR:
        return f"{opening}, the votes show no clear link with length."
    coef = known(results.length_model.length.coef)
    side, twice = "higher" if coef > 0 else "lower", odds_phrase(2**coef)
    return f"{opening}, an ending twice as long is placed {side} more often ({twice}), which {HOLDS[grade]}."


def odds_chart(results: Results) -> Chart | Missing:
    model = results.source_choice_model
    if isinstance(model, Missing):
        return model
    terms = _terms(model)
    if len(terms) > PAGE_ROWS:
        return CROWDED
    if all(isinstance(term.odds_ratio, Missing) for _, _, term in terms):
        return Missing("No figure of the odds is drawn, as no source has a finite odds ratio.")
    if len(model.comparisons) == 1:
        names, rival = [name for name, _, _ in terms], model.comparisons[0].baseline
    else:
        names, rival = [f"{name} against {baseline}" for name, baseline, _ in terms], "its rival"

    def draw(figure: Figure, palette: Palette) -> None:
        axes = figure.subplots()
        marks.odds_ratios(figure, axes, {"": [estimate(term) for _, _, term in terms]}, palette)
        marks.name_rows(axes, names)
        axes.set_xlabel(f"Odds ratio against {marks.label(rival, lines=1)} (logarithmic scale)")

    caption = f"Each source’s odds of being placed above {rival} in surprise. {ONE_INTERVAL}"
    return Chart("Head to head", caption, draw, min(PAGE_HEIGHT, 0.9 + marks.rows_height(names, 0.3)))


TOPIC = Topic(TITLE, parts)
