"""The tables and the figure of the source choice model, and of its checks."""

from dataclasses import replace

from surprise_annotator.analysis.results import Check, Grade, GradedTerm, Missing, Results, SourceChoiceModel, known
from surprise_annotator.report.cells import (
    CI,
    Entry,
    between,
    columns,
    count,
    holds_for,
    p_value,
    ratio,
    ratio_interval,
    tabulate,
    word,
)
from surprise_annotator.report.description import Column, Table
from surprise_annotator.report.phrases import HOLDS
from surprise_annotator.report.terms import ONE_INTERVAL, odds_phrase, share_phrase

SHARE_NOTE = (
    "Where a ballot put two endings in order, 50 times in 100 would be a tie. The last column allows for the number "
    "of comparisons."
)
NO_GAP = "no clear gap"


def _terms(model: SourceChoiceModel) -> list[tuple[str, str, GradedTerm]]:
    """Each source, the baseline that it is set against, and its term."""
    return [(name, one.baseline, term) for one in model.comparisons for name, term in one.terms.items()]


def share_columns(model: SourceChoiceModel) -> tuple[Column, ...]:
    headings = ("Times in 100", CI, "p", "Holds for")
    if len(model.comparisons) > 1:
        return columns("Rival", *headings, group="Placed above a rival")
    return columns(*headings, group=f"Placed above {model.comparisons[0].baseline}")


def share_cells(model: SourceChoiceModel, source: str) -> list[Entry]:
    """The cells under `share_columns`. They are empty for a source that the others are set against."""
    for name, baseline, term in _terms(model):
        if name == source:
            equals = [{gap.first, gap.second} for gap in model.contrasts if gap.about_equal]
            return [
                *([baseline] if len(model.comparisons) > 1 else []),
                *_in_hundred(term),
                p_value(term.reader_p if term.grade is Grade.READERS else term.p),
                holds_for(term.grade, "about equal" if {name, baseline} in equals else NO_GAP),
            ]
    return [""] * len(share_columns(model))


def _in_hundred(term: GradedTerm) -> tuple[Entry, Entry]:
    odds, span = term.odds_ratio, term.interval

    def times(ratio: float) -> float:
        return 100 * ratio / (1 + ratio)

    return (
        odds if isinstance(odds, Missing) else count(times(odds)),
        span if isinstance(span, Missing) else between(times(span.low), times(span.high), 0),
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
    """The effect of length itself, which is fitted to the reference's comparison alone."""
    if isinstance(results.length_model, Missing) or isinstance(grade := results.length_model.length.grade, Missing):
        return ""
    opening = f"Among the rivals of {results.reference}, and apart from source"
    if grade is Grade.UNCLEAR:
        return f"{opening}, the votes show no clear link with length."
    coef = known(results.length_model.length.coef)
    side, twice = "higher" if coef > 0 else "lower", odds_phrase(2**coef)
    return f"{opening}, an ending twice as long is placed {side} more often ({twice}), which {HOLDS[grade]}."
