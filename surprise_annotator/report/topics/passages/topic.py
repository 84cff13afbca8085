"""Suspense through the stories in a study's results. It names no reader."""

from collections.abc import Iterator

from surprise_annotator.analysis.results import Missing
from surprise_annotator.report.topic import Citation, Evidence, Output, Part, Topic
from surprise_annotator.report.topics.card_game.topic import LI_BRAMLEY_GURECKIS
from surprise_annotator.report.topics.passages.sections import passage_sections


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    """The dashboard shows one chosen curve at a time, so its page puts the same parts together itself."""
    if output not in Output.REPORT | Output.SUPPLEMENT:
        return
    found = evidence.results.suspense_curves
    if not isinstance(found, Missing):
        *findings, each_curve = passage_sections(found)
        if output is Output.REPORT:
            yield from findings
        else:
            yield each_curve


def methods(evidence: Evidence) -> Iterator[Citation]:
    if not isinstance(evidence.results.suspense_curves, Missing):
        yield LI_BRAMLEY_GURECKIS


TOPIC = Topic("Passages", parts, methods=methods, needs_ballots=False)
