"""Which sources' endings are voted most and least surprising."""

from collections.abc import Iterator

from surprise_annotator.analysis.results import Missing, Results, Votes
from surprise_annotator.report.cells import CI, Entry, columns, count, number, ratio, ratio_interval, tabulate
from surprise_annotator.report.description import Table
from surprise_annotator.report.terms import (
    ONE_INTERVAL,
    TERM_COLUMNS,
    TERM_NOTE,
    term_cells,
)
from surprise_annotator.report.topic import DETAIL, MAIN, Citation, Evidence, Output, Part, Topic
from surprise_annotator.report.topics import head_to_head
from surprise_annotator.report.topics.winners import finding, summary

VOTE_COLUMNS = (
    *columns("Vote", "Observed", "Expected"),
    *columns("Ratio", CI, group="Observed / expected"),
    *columns("OR", CI, group="Odds against chance"),
)


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    results = evidence.results
    if output is Output.REPORT and isinstance(results.votes, Missing):
        return
    is_told = output is Output.DASHBOARD and isinstance(results.source_choice_model, Missing)  # by the first screen
    if output in MAIN and not is_told:
        yield finding(results)
    if output in MAIN:
        yield sources_table(results)
    if output in DETAIL:
        yield votes_table(results)
        if len(results.sources) > 2:  # The one pair of two sources is in the main table.
            yield head_to_head.contrasts_table(results)
        yield head_to_head.checks_table(results)
        yield source_model_table(results)


def methods(evidence: Evidence) -> Iterator[str | Citation]:
    results = evidence.results
    if not isinstance(results.source_choice_model, Missing):
        yield (
            "A ballot puts its endings in order: the most surprising, those with no vote, and the least surprising. "
            "Sources were compared by conditional logistic regression on every pair of endings that a ballot orders. "
            "A result of 57 to 43 means that a source was placed above its rival 57 times in 100. "
            "A source is said to lead, or to come last, only if it differs from every other at p < .05; other "
            "comparisons have Holm’s correction."
        )
    refits = {"length": results.length_model, "position": results.position_model}
    if made := [what for what, model in refits.items() if not isinstance(model, Missing)]:
        yield f"Each difference was checked by allowing for the endings’ {' and '.join(made)}."


def sources_table(results: Results) -> Table | Missing:
    """Bissell et al.'s counts of votes, beside the comparison on which the findings rest."""
    votes, model = results.votes, results.source_choice_model
    if isinstance(votes, Missing):
        return votes
    heads = columns("Source") + columns("Votes", "Ratio", group="Most surprising")
    rows: dict[str, list[Entry]] = {name: [name, count(own.most), ratio(own.most_ratio)] for name, own in votes.items()}
    notes = ["Ratio is the votes divided by those expected by chance."]
    if any(not isinstance(own.least, Missing) for own in votes.values()):
        heads += columns("Votes", "Ratio", group="Least surprising")
        for name, own in votes.items():
            rows[name] += [count(own.least), ratio(own.least_ratio)]
    if not _same_rivals(results):
        notes.append("The sources met different rivals, so these figures do not rank them.")
    if not isinstance(model, Missing):
        heads += head_to_head.share_columns(model)
        for name in rows:
            rows[name] += head_to_head.share_cells(model, name)
        notes += [head_to_head.SHARE_NOTE, ONE_INTERVAL]
    caption = "Votes for the most and the least surprising ending, by source."
    return tabulate("Sources", caption, heads, rows.values(), *notes)


def vote_rows(votes: dict[str, Votes]) -> list[tuple[Entry, ...]]:
    """The rows for the most votes and then for the least votes. A vote that nobody cast has none."""
    most: list[tuple[Entry, ...]] = [
        (
            name,
            "most",
            count(one.most),
            number(one.most_expected, 1),
            ratio(one.most_ratio),
            ratio_interval(one.most_ratio_ci),
            ratio(one.most_odds_ratio),
            ratio_interval(one.most_odds_ratio_ci),
        )
        for name, one in votes.items()
    ]
    least: list[tuple[Entry, ...]] = [
        (
            name,
            "least",
            count(one.least),
            number(one.least_expected, 1),
            ratio(one.least_ratio),
            ratio_interval(one.least_ratio_ci),
            ratio(one.least_odds_ratio),
            ratio_interval(one.least_odds_ratio_ci),
        )
        for name, one in votes.items()
    ]
    rows = []
    if any(not isinstance(one.most, Missing) for one in votes.values()):
        rows += most
    if any(not isinstance(one.least, Missing) for one in votes.values()):
        rows += least
    return rows


def votes_table(results: Results) -> Table | Missing:
    if isinstance(results.votes, Missing):
        return results.votes
    return tabulate(
        "Votes",
        "Each source’s votes against chance.",
        (*columns("Source"), *VOTE_COLUMNS),
        vote_rows(results.votes),
        "Expected votes are those of choosing at random. Bissell et al. (2025) call the ratio of observed to expected "
        "votes an odds ratio; OR here is the odds of a vote over the odds by chance. "
        "The intervals are for these annotators.",
        "" if _same_rivals(results) else "The sources met different rivals, so these figures do not rank them.",
    )


def _same_rivals(results: Results) -> bool:
    return isinstance(results.source_model, Missing) or results.source_model.same_rivals


def source_model_table(results: Results) -> Table | Missing | None:
    """The table of Bissell et al.'s source model. It is not shown where the ballots differ in their sources, as it can
    then point the wrong way."""
    model = results.source_model
    if isinstance(model, Missing):
        return model
    if not model.same_rivals:
        return None
    return tabulate(
        "Source model",
        f"Bissell et al.’s form of the odds of being voted most surprising, for each source against {model.reference}.",
        (*columns("Source"), *TERM_COLUMNS),
        ((source, *term_cells(term)) for source, term in model.terms.items()),
        "This logistic regression takes each ending alone, so its odds ratios lie further from 1 than those head to "
        "head: with two endings, they are the square. No finding rests on it.",
        TERM_NOTE,
    )


TOPIC = Topic("Sources", parts, page="Sources", summary=summary, methods=methods)
