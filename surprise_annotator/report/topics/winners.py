"""The findings on which source wins, in sentences. They rest on the source choice model."""

from collections.abc import Iterator, Sequence

from surprise_annotator.analysis.comparing.results import Family
from surprise_annotator.analysis.results import (
    ABOUT_EQUAL,
    Check,
    Comparison,
    Gap,
    Grade,
    LengthCheck,
    Missing,
    Outcome,
    PositionCheck,
    Results,
    SourceChoiceModel,
    known,
)
from surprise_annotator.report.phrases import by_grade, for_whom, reasons
from surprise_annotator.report.terms import share_phrase
from surprise_annotator.report.topic import Finding, Weight
from surprise_annotator.report.topics.comparing.findings import overall_notes
from surprise_annotator.text.words import listed, p_text, percent

MAX_COMPARISONS = 6  # that a finding goes through
NEARLY_ALWAYS = 0.9  # From this share of the ballots on, a finding says how often an ending was the longer or earlier.


def summary(results: Results) -> list[Finding]:
    is_tested = not isinstance(results.source_choice_model, Missing)
    return [Finding(_finding(results, in_full=False), Weight.CLEAR if is_tested else Weight.UNCLEAR)]


def finding(results: Results) -> str:
    return " ".join([_finding(results, in_full=True), *overall_notes(results, Family.SOURCES)])


def _finding(results: Results, in_full: bool) -> str:
    if isinstance(results.votes, Missing):
        return results.votes.reason
    model = results.source_choice_model
    if isinstance(model, Missing):
        return f"The sources’ votes cannot be compared. {model.reason}"
    sentences = list(_connections(model, results.sources))
    for comparison in model.comparisons[:MAX_COMPARISONS]:
        wins = [gap for gap in comparison.clear if is_part_of_lead(comparison, gap)]
        losses = [gap for gap in comparison.clear if is_part_of_last(comparison, gap)]
        others = [gap for gap in comparison.clear if gap not in wins + losses]
        sentences += _lead(results, comparison, wins)
        sentences += _about_equal(model, comparison)
        # With two sources, the lead has said which is last.
        if losses and len(comparison.sources) > 2:
            with_whom = " with these annotators" if comparison.last_grade is Grade.ANNOTATORS else ""
            last = f"Endings by {comparison.sources[-1]} came last{with_whom}"
            sentences.append(f"{last}{although(results, losses, comparison.last_grade)}.")
        if in_full or not (wins or losses):
            sentences += other_gaps(results, others)
        if in_full:
            sentences += reasons(term.p for term in comparison.terms.values())
    return " ".join(sentences)


def is_part_of_lead(comparison: Comparison, gap: Gap) -> bool:
    return comparison.grade is not Grade.UNCLEAR and gap.first == comparison.sources[0]


def is_part_of_last(comparison: Comparison, gap: Gap) -> bool:
    return comparison.last_grade is not Grade.UNCLEAR and gap.second == comparison.sources[-1]


def _connections(model: SourceChoiceModel, sources: Sequence[str]) -> Iterator[str]:
    if (separate := len(model.comparisons)) > 1:
        yield f"There are {separate:,} separate comparisons, as no chain of shared ballots connects their sources."
    if separate > MAX_COMPARISONS:
        yield f"The first {MAX_COMPARISONS} follow, and the tables have them all."
    compared = {source for comparison in model.comparisons for source in comparison.sources}
    if alone := [source for source in sources if source not in compared]:
        yield f"No ballot with a most vote sets {listed(alone)} against another source."


def _lead(results: Results, comparison: Comparison, wins: Sequence[Gap]) -> Iterator[str]:
    best, opening = comparison.sources[0], f"Endings by {comparison.sources[0]}"
    if most_voted := _most_voted(results):
        source, votes = most_voted
        count = (
            f"Endings by {source} were voted most surprising most often ({votes:,} of {comparison.ballots:,} ballots)"
        )
        opening = f"{count}, {'and' if wins else 'but'}" if source == best else f"{count}. Those by {best}"
    if not wins:
        yield f"{opening} were not clearly placed above those by {_rivals(comparison.level)}."
        return
    doubt = although(results, wins, comparison.grade)
    surprise = "" if most_voted else " in surprise"
    yield f"{opening} were placed above those by {_rivals(wins)}{surprise}{doubt}."
    if not doubt:
        yield for_whom(comparison.grade, results.counts.annotators)


def _most_voted(results: Results) -> tuple[str, int] | None:
    """The source with most votes, and their number.

    A plain count misleads unless all ballots show the same rivals, and chance would give each as many votes.
    """
    if isinstance(results.votes, Missing) or isinstance(results.source_model, Missing):
        return None
    expected = {votes.most_expected for votes in results.votes.values()}
    is_even = len({round(number, 6) for number in expected if not isinstance(number, Missing)}) == 1
    counts = {source: votes.most for source, votes in results.votes.items() if not isinstance(votes.most, Missing)}
    most = [source for source, count in counts.items() if count == max(counts.values())]
    return (most[0], counts[most[0]]) if is_even and results.source_model.same_rivals and len(most) == 1 else None


def other_gaps(results: Results, gaps: Sequence[Gap]) -> Iterator[str]:
    for grade, of_grade in by_grade(gaps, lambda gap: gap.grade):
        for winner in dict.fromkeys(gap.first for gap in of_grade):
            wins = [gap for gap in of_grade if gap.first == winner]
            by_whom = "These annotators placed" if grade is Grade.ANNOTATORS else "Readers in general place"
            yield f"{by_whom} endings by {winner} above those by {_rivals(wins)}{although(results, wins, grade)}."


def _about_equal(model: SourceChoiceModel, comparison: Comparison) -> Iterator[str]:
    """The sources that are about equal to the baseline. A share that another sentence gives is not repeated."""
    pairs = [{gap.first, gap.second} for gap in (*comparison.level, *comparison.clear)]
    equals = [
        gap.second if {gap.first, gap.second} in pairs else _rivals([gap])
        for gap in model.contrasts
        if gap.about_equal and gap.first == comparison.baseline
    ]
    if equals:
        yield (
            f"Endings by {comparison.baseline} were about equal to those by {listed(equals)}: for readers in general, "
            f"the 90% interval lies within {share_phrase(1 - ABOUT_EQUAL)}."
        )


def _rivals(gaps: Sequence[Gap]) -> str:
    """List rivals with their shares, as in “owl (57 to 43) and wren (80 to 20)”."""

    def with_evidence(gap: Gap) -> str:
        if not isinstance(gap.share, Missing):
            return f"{gap.second} ({share_phrase(gap.share)})"
        if gap.is_clear:
            p = gap.reader_p if gap.grade is Grade.READERS else gap.p
            return f"{gap.second} (never the other way, {p_text(known(p))})"
        return gap.second

    return listed([with_evidence(gap) for gap in gaps])


def although(results: Results, gaps: Sequence[Gap], grade: Grade) -> str:
    """The clause that ends a sentence about these gaps, if length or position changes what it may claim."""
    doubts = []
    for what, model in (("length", results.length_model), ("position", results.position_model)):
        pairs = {(gap.first, gap.second) for gap in gaps}
        checks = [] if isinstance(model, Missing) else [one for one in model.checks if (one.first, one.second) in pairs]
        outcomes = {
            Outcome.ENTANGLED: f"cannot be told apart from {what}",
            Outcome.LOST: f"is no longer clear once {what} is allowed for",
        }
        if grade is Grade.READERS:
            outcomes[Outcome.WEAKER] = f"cannot be said of other readers once {what} is allowed for"
        for outcome, words in outcomes.items():
            if failed := [check for check in checks if check.outcome is outcome]:
                between = listed([f"{check.first} and {check.second}" for check in failed])
                subject = "this" if len(failed) == len(gaps) else f"the gap between {between}"
                doubts.append(f"{subject} {words}{_how_often(failed[0]) if outcome is Outcome.ENTANGLED else ''}")
    return f", although {', and '.join(doubts)}" if doubts else ""


def _how_often(check: Check) -> str:
    shares = {}
    if isinstance(check, LengthCheck):
        shares = {"longer than": check.longer, "shorter than": check.shorter}
    elif isinstance(check, PositionCheck):
        shares = {"shown before": check.earlier, "shown after": check.later}
    for relation, share in shares.items():
        if not isinstance(share, Missing) and share >= NEARLY_ALWAYS:
            return f" ({check.first} was {relation} {check.second} on {percent(share)} of their ballots)"
    return ""
