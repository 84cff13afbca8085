"""The card game in a study's results. It names no player."""

from collections.abc import Iterator

from surprise_annotator.analysis.results import Missing
from surprise_annotator.report.topic import Citation, Evidence, Output, Part, Topic
from surprise_annotator.report.topics.card_game.sections import card_game_sections

LI_BRAMLEY_GURECKIS = Citation(
    "Li, Z.-W., Bramley, N. R., & Gureckis, T. M. (2021). Expectations about future learning influence "
    "moment-to-moment feelings of suspense. Cognition and Emotion, 35(6), 1099–1120."
)


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    if output not in Output.REPORT | Output.DASHBOARD:
        return
    comparison = evidence.results.card_game
    if not isinstance(comparison, Missing):
        yield from card_game_sections(comparison)
    elif output is Output.DASHBOARD:
        yield comparison.with_advice


def methods(evidence: Evidence) -> Iterator[Citation]:
    if not isinstance(evidence.results.card_game, Missing):
        yield LI_BRAMLEY_GURECKIS


TOPIC = Topic("Card game", parts, page="Game results", methods=methods, needs_ballots=False)
