"""The clues that annotators marked in the stems."""

from collections.abc import Iterator

from surprise_annotator.analysis.clues import ClueResult, ClueResults
from surprise_annotator.analysis.results import NO_RESAMPLING, Missing
from surprise_annotator.report.cells import CI, Entry, columns, count, interval, number, percent, tabulate
from surprise_annotator.report.description import IntervalCell, Table
from surprise_annotator.report.topic import Evidence, Output, Part, Topic
from surprise_annotator.text.words import counted, rounded


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    if output not in Output.FULL | Output.DASHBOARD | Output.REPORT:
        return
    found = evidence.results.clues
    if not isinstance(found, Missing):
        yield f"{amount_finding(found)} {agreement_finding(found.overall)}"
        yield clues_table(found)


def amount_finding(found: ClueResults) -> str:
    means = {source: result.sentences for source, result in found.by_source.items()}
    fewest, most = min(means, key=means.__getitem__), max(means, key=means.__getitem__)
    said = f"Annotators marked {rounded(found.overall.sentences, '.1f')} sentences of the stem per ending as clues"
    low, high = rounded(means[fewest], ".1f"), rounded(means[most], ".1f")
    return f"{said}." if low == high else f"{said}, from {low} for {fewest} to {high} for {most}."


def agreement_finding(result: ClueResult) -> str:
    if isinstance(result.kappa, Missing):
        return result.kappa.reason
    said = (
        f"Of the sentences that one person marked, another marked {percent(result.overlap)} too, "
        f"against {percent(result.chance)} by chance (κ = {number(result.kappa)}"
    )
    ci = result.kappa_ci
    if ci == NO_RESAMPLING:
        return f"{said})."
    if isinstance(ci, Missing):
        return f"{said}). There are too few stems to say whether that is above chance."
    verdict = "That is above chance." if ci.low > 0 else "That is not shown to be above chance."
    return f"{said}, {CI} {IntervalCell(ci.low, ci.high)}). {verdict}"


def clues_table(found: ClueResults) -> Table:
    heads = (
        *columns("Source", "n", "With a clue"),
        *columns("Mean", CI, group="Sentences marked"),
        *columns("Overlap", "Chance", "κ", CI, group="Agreement by sentence"),
    )
    rows = [_row(source, result) for source, result in found.by_source.items()]
    note = (
        "n counts each annotator’s marks for each ending. Overlap is the share of one person’s marked sentences that "
        "another marked too. Chance is the overlap had each marked as many sentences at random, and κ is "
        "(overlap − chance) / (1 − chance)."
    )
    caption = "Clues marked in the stems, by the ending’s source."
    return tabulate("Clues", caption, heads, [*rows, _row("All sources", found.overall)], note)


def _row(name: str, result: ClueResult) -> list[Entry]:
    amount = count(result.markings), percent(result.with_clues), number(result.sentences, 1)
    agreement = percent(result.overlap), percent(result.chance), number(result.kappa), interval(result.kappa_ci)
    return [name, *amount, interval(result.sentences_ci, 1), *agreement]


def methods(evidence: Evidence) -> Iterator[str]:
    found, every = evidence.results.clues, evidence.results.counts.ballots
    if not isinstance(found, Missing):
        yield (
            f"In {found.ballots:,} of {counted(every, 'ballot')}, annotators marked the passages of the stem that they "
            "took for clues to each ending. In those ballots, an ending with no marks counts as having no clue; the "
            "other ballots are left out of these results. A sentence counts as marked if any part of it is. Agreement "
            "pools all pairs of annotators on each ending, and corrects their overlap for chance as Cohen’s κ does. "
            "Its intervals resample stems, and so hold for these annotators."
        )


TOPIC = Topic("Clues", parts, page="Clues", methods=methods)
