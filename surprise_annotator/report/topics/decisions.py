"""What the lead has left out and why, and what difference it makes."""

from collections.abc import Iterator

from surprise_annotator.analysis.results import (
    ChoiceModel,
    Grade,
    GradedTerm,
    Missing,
    Results,
    SourceChoiceModel,
    WithExcluded,
    known,
)
from surprise_annotator.report.cells import (
    CI,
    Entry,
    coefficient,
    columns,
    criterion_names,
    holds_for,
    number,
    ratio,
    ratio_interval,
    tabulate,
)
from surprise_annotator.report.description import Bullets, Table
from surprise_annotator.report.terms import ONE_INTERVAL
from surprise_annotator.report.topic import DETAIL, MAIN, Evidence, Finding, Output, Part, Topic
from surprise_annotator.text.words import counted, listed

WITHOUT, WITH = "As reported", "With the excluded ballots"


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    results = evidence.results
    if output in MAIN and (stated := reasons(results)):
        yield Bullets(tuple(stated))
    if not results.counts.rows or isinstance(results.with_excluded, Missing):
        return
    if output in MAIN:
        yield finding(results, results.with_excluded)
    if output in DETAIL:
        yield odds_table(results, results.with_excluded)
        yield agreement_table(results, results.with_excluded)


def excluded_annotators(results: Results) -> list[str]:
    """The annotators who are left out altogether, by decision or for this run."""
    decided = [exclusion.annotator for exclusion in results.decisions.exclusions if not exclusion.stem_id]
    return sorted({*decided, *results.options.exclude})


def reasons(results: Results) -> list[str]:
    """The reasons for the exclusions. A person's flags stand beside the first exclusion that names them."""
    flags = {} if isinstance(results.with_excluded, Missing) else dict(results.with_excluded.flags)
    stated = []
    for gone in results.decisions.exclusions:
        evidence = [f"Flagged as {flag.kind}: {flag.reason}" for flag in flags.pop(gone.annotator, ())]
        stated.append(" ".join([f"Excluded: {gone.subject}. Reason: {_as_sentence(gone.reason)}", *evidence]))
    return stated


def caveats(results: Results) -> Iterator[str]:
    """The caveats on exclusions. They give no reason and no stem's id, as annotators may be looking at them in a
    meeting."""
    decisions = results.decisions
    if excluded := [*excluded_annotators(results), *_stems_and_ballots(results)]:
        yield f"Excluded from all results: {listed(excluded)}."
    if decisions.revised:
        yield (
            f"Revised after the stem’s ratings were shown: {counted(decisions.revised, 'ballot')}. "
            "The results use the earlier, independent form."
        )
    if decisions.late:
        yield (
            f"Came in after the stem’s ratings were shown: {counted(decisions.late, 'ballot')}. "
            "Such ballots count, but may not be independent."
        )


def methods(evidence: Evidence) -> Iterator[str]:
    results = evidence.results
    decisions = results.decisions
    if annotators := excluded_annotators(results):
        yield f"The ratings of {counted(len(annotators), 'further annotator')} were left out."
    if others := _stems_and_ballots(results):
        yield f"The exclusions cover {listed(others)}."
    if results.counts.rows and not isinstance(results.with_excluded, Missing):
        yield "The main analyses were repeated with the excluded ballots put back."
    if decisions.erased:
        yield f"{counted(decisions.erased, 'participant')} withdrew, and their answers were erased."
    if decisions.discussed_stems:
        yield (
            f"The ratings of {counted(decisions.discussed_stems, 'stem')} were opened for discussion. The "
            f"ballots that had come in by then were analysed as they stood "
            f"before the discussion; {decisions.revised:,} of them had a later "
            "revision."
        )
    if decisions.late:
        yield f"Also analysed: {counted(decisions.late, 'ballot')} that came in after the discussion had begun."
    if results.options.reference:
        yield f"The other sources were compared with {results.options.reference}."


def finding(results: Results, whole: WithExcluded) -> str:
    excluded = counted(whole.counts.ballots - results.counts.ballots, "excluded ballot")
    if not any(_compared(results, whole)):
        return f"There is no odds ratio to compare with and without the {excluded}."
    changed = _changed(results, whole)
    if not changed:
        return f"Putting back the {excluded} changes no conclusion about a source or a criterion."
    return f"Putting back the {excluded} changes the conclusion about {listed(changed)}."


def summary(results: Results) -> Iterator[Finding]:
    """The summary's line on exclusions. A conclusion that depends on them is itself a main finding."""
    whole = results.with_excluded
    if results.counts.rows and not isinstance(whole, Missing) and _changed(results, whole):
        yield Finding(finding(results, whole))


def _changed(results: Results, whole: WithExcluded) -> list[str]:
    changed = [name for name, one, other in _compared(results, whole) if _conclusion(one) != _conclusion(other)]
    if _leaders(results.source_choice_model) != _leaders(whole.source_choice_model):
        changed.insert(0, "which source leads")
    return changed


def odds_table(results: Results, whole: WithExcluded) -> Table | None:
    rows = [(name, *_odds(reported), *_odds(other)) for name, reported, other in _compared(results, whole)]
    if not rows:
        return None
    heads = (
        columns("Source or criterion")
        + columns("OR", CI, "Holds for", group=WITHOUT)
        + columns("OR", CI, "Holds for", group=WITH)
    )
    caption = "Odds of being voted most surprising, without and with the excluded ballots."
    note = (
        f"A source is set head to head against {results.reference}. A criterion’s odds ratio is per point, in the "
        f"ballot model. {ONE_INTERVAL}"
    )
    return tabulate("Odds with exclusions", caption, heads, rows, note)


def agreement_table(results: Results, whole: WithExcluded) -> Table | None:
    if isinstance(results.agreement, Missing):
        return None
    rows = []
    for key, name in criterion_names(results).items():
        both = results.agreement[key], whole.agreement[key]
        rows.append((name, *(cell for one in both for cell in (coefficient(one.alpha_ordinal), number(one.adi)))))
    heads = columns("Criterion") + columns("α", "ADI", group=WITHOUT) + columns("α", "ADI", group=WITH)
    caption = "Agreement, without and with the excluded ballots."
    return tabulate("Agreement with exclusions", caption, heads, rows, "α is Krippendorff’s, for ordinal ratings.")


def _stems_and_ballots(results: Results) -> list[str]:
    exclusions = results.decisions.exclusions
    stems = sum(not exclusion.annotator for exclusion in exclusions)
    ballots = sum(bool(exclusion.annotator and exclusion.stem_id) for exclusion in exclusions)
    return [counted(many, noun) for many, noun in ((stems, "stem"), (ballots, "single ballot")) if many]


def _compared(results: Results, whole: WithExcluded) -> Iterator[tuple[str, GradedTerm | None, GradedTerm | None]]:
    """Each source and criterion that either analysis has a term for."""
    reported, other = _terms(results.source_choice_model), _terms(whole.source_choice_model)
    for source in reported | other:
        yield source, reported.get(source), other.get(source)
    reported, other = _terms(results.ballot_model), _terms(whole.ballot_model)
    for key in reported | other:
        yield criterion_names(results)[key], reported.get(key), other.get(key)


def _terms(model: ChoiceModel | SourceChoiceModel | Missing) -> dict[str, GradedTerm]:
    return {} if isinstance(model, Missing) else dict(model.terms)


def _conclusion(term: GradedTerm | None) -> tuple[Grade, bool] | None:
    """For whom the odds ratio clearly differs from 1, and whether it is higher."""
    if term is None or isinstance(term.grade, Missing) or term.grade is Grade.UNCLEAR:
        return None
    return term.grade, known(term.coef) > 0


def _leaders(model: SourceChoiceModel | Missing) -> set[tuple[str, Grade]]:
    comparisons = () if isinstance(model, Missing) else model.comparisons
    return {(one.top[0], one.grade) for one in comparisons if one.grade is not Grade.UNCLEAR}


def _odds(term: GradedTerm | None) -> tuple[Entry, ...]:
    if term is None:
        return (Missing("These ballots are too few to fit the model."),) * 3
    return ratio(term.odds_ratio), ratio_interval(term.interval), holds_for(term.grade)


def _as_sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?", "。")) else f"{text}."


TOPIC = Topic(
    "Exclusions", parts, page="Sources", summary=summary, caveats=caveats, methods=methods, needs_ballots=False
)
