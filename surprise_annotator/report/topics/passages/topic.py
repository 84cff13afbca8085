"""Suspense through the stories in a study's results. It names no reader."""

from collections.abc import Iterator

from surprise_annotator.analysis.results import Missing
from surprise_annotator.report.topic import SUPPLEMENTS, Citation, Evidence, Output, Part, Topic, in_detail, in_short
from surprise_annotator.report.topics.card_game.topic import LI_BRAMLEY_GURECKIS
from surprise_annotator.report.topics.passages.sections import passage_sections


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    """The sections on passages. The dashboard shows one chosen curve at a time, so its page puts the same parts
    together itself."""
    if output not in Output.REPORT | SUPPLEMENTS:
        return
    found = evidence.results.suspense_curves
    if not isinstance(found, Missing):
        *findings, each_curve = passage_sections(found)
        if output is Output.REPORT:
            yield in_short(findings)
        else:
            yield from (*in_detail(findings), each_curve)


def methods(evidence: Evidence) -> Iterator[str | Citation]:
    found = evidence.results.suspense_curves
    if isinstance(found, Missing):
        return
    yield "Readers rated their suspense after each passage of a stem (after Li et al., 2021)."
    if found.tracking:
        yield (
            "They also shared 100 points among the possible answers to a question about the story. Measures of these "
            "beliefs, such as how uncertain they were and how much they changed, were correlated with suspense, after "
            "taking out the drift that each story and each passage number has as a whole."
        )
    yield LI_BRAMLEY_GURECKIS


TOPIC = Topic("Passages", parts, methods=methods, needs_ballots=False)
