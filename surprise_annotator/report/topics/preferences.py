"""Which sources' endings are voted most and least surprising."""

from collections.abc import Iterator

from surprise_annotator.analysis.results import Missing, Results, Votes
from surprise_annotator.report.cells import CI, Entry, columns, count, number, ratio, ratio_interval, tabulate
from surprise_annotator.report.description import Table
from surprise_annotator.report.terms import BOTH_TESTS, CAMERON_MILLER, TERM_COLUMNS, TERM_NOTE, term_cells
from surprise_annotator.report.topic import DETAIL, MAIN, TERMINAL, Citation, Evidence, Output, Part, Topic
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
        yield f"This section is left out. {results.votes.reason}"
        return
    if output in MAIN:
        yield finding(results)
    if output is Output.REPORT and not isinstance(results.source_choice_model, Missing):
        yield f"The section “{head_to_head.TITLE}” has the odds ratios on which this rests."
    if output in TERMINAL | Output.DASHBOARD:
        yield head_to_head.odds_table(results)
    if output in MAIN:
        yield votes_table(results)
    if output in DETAIL:
        yield head_to_head.contrasts_table(results)
        yield head_to_head.checks_table(results)
        yield source_model_table(results)


def methods(evidence: Evidence) -> Iterator[str | Citation]:
    results = evidence.results
    if not isinstance(results.votes, Missing):
        yield "Each source’s votes were compared with the number expected by chance."
    if not isinstance(results.source_choice_model, Missing):
        yield (
            "A ballot puts its endings in order: the most surprising, those with no vote, and the least surprising. "
            "Sources were compared by conditional logistic regression on every pair that a ballot orders. A source "
            "is said to lead, or to come last, only if it differs from every other at p < 0.05. Other comparisons "
            "have Holm’s correction."
        )
        yield BOTH_TESTS
        yield CAMERON_MILLER
    refits = {"length (the logarithm of the word count)": results.length_model, "position": results.position_model}
    if made := [what for what, model in refits.items() if not isinstance(model, Missing)]:
        yield f"As a check, that model was refitted with each ending’s {', and with its '.join(made)}."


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
        "Votes for the most and the least surprising ending, by source.",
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
    """Where the ballots differ in their sources, this form can point the wrong way, and is not shown."""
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


TOPIC = Topic("Preferences", parts, page="Sources", summary=summary, methods=methods)
