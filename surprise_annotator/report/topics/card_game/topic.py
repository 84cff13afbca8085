"""The card game in a study's results. It names no player."""

from collections.abc import Iterator

from surprise_annotator.analysis.results import Missing
from surprise_annotator.report.topic import SUPPLEMENTS, Citation, Evidence, Output, Part, Topic, in_detail, in_short
from surprise_annotator.report.topics.card_game.sections import card_game_sections

LI_BRAMLEY_GURECKIS = Citation(
    "Li, Z.-W., Bramley, N. R., & Gureckis, T. M. (2021). Expectations about future learning influence "
    "moment-to-moment feelings of suspense. Cognition and Emotion, 35(6), 1099–1120."
)


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    if output is Output.FOLDED:
        return
    comparison = evidence.results.card_game
    if isinstance(comparison, Missing):
        if output is Output.DASHBOARD:
            yield comparison.with_advice
    elif output is Output.REPORT:
        yield in_short(card_game_sections(comparison))
    elif output in SUPPLEMENTS:
        yield from in_detail(card_game_sections(comparison))
    else:
        yield from card_game_sections(comparison)


def methods(evidence: Evidence) -> Iterator[str | Citation]:
    if not isinstance(evidence.results.card_game, Missing):
        yield (
            "In the card game of Li et al. (2021), players rated their suspense before each draw. The ratings were "
            "compared with that paper’s models, such as L1 and L2, which measure how far the next card could change "
            "the chance of winning."
        )
        yield LI_BRAMLEY_GURECKIS


TOPIC = Topic("Card game", parts, page="Game results", methods=methods, needs_ballots=False)
