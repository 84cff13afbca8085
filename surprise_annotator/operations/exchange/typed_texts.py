"""The texts that the lead typed and that can leave the study, each with its place, so that it can be reworded."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from surprise_annotator.study.model import Study
from surprise_annotator.study.screening import screen_of
from surprise_annotator.text.words import listed


@dataclass(frozen=True)
class Typed:
    place: str  # such as “the reason for excluding stem s1”
    text: str
    names: tuple[str, ...] = ()  # its words that may name somebody, for which it is withheld

    @property
    def quoted_names(self) -> str:
        return listed([f"“{name}”" for name in self.names])


def texts_in_report(study: Study, shown: Study) -> list[Typed]:
    """`shown` is the round of the study that the report is on."""
    texts = [("the study’s name", study.name), *_reasons(shown)]
    texts += [note for held in shown.rounds for note in _notes(held, study)]
    rounds = [Typed("a round’s name", held.round) for held in shown.rounds] if study.earlier else []
    return _screened(study, texts) + rounds


def texts_in_stories(study: Study, shown: Study) -> list[Typed]:
    return _screened(study, _on_endings(shown))


def all_texts(study: Study) -> list[Typed]:
    """Those of every round. A text that several rounds share comes once."""
    texts = [("the study’s name", study.name)]
    for held in study.rounds:
        texts += [*_reasons(held), *_notes(held, study), *_on_endings(held)]
    return _screened(study, dict.fromkeys(texts))


def withheld(texts: Iterable[Typed]) -> list[str]:
    """A sentence for the lead on each text that does not go out."""
    return [
        f"Withheld: {typed.place}, as {typed.quoted_names} may name somebody. Reword it, and export again."
        for typed in texts
        if typed.names
    ]


def _screened(study: Study, texts: Iterable[tuple[str, str]]) -> list[Typed]:
    screen = screen_of(study)
    return [Typed(place, text, tuple(sorted(screen.names_in(text)))) for place, text in texts if text]


def _reasons(held: Study) -> Iterator[tuple[str, str]]:
    for exclusion in held.exclusions:
        yield f"the reason for excluding {exclusion.subject}", exclusion.reason


def _notes(held: Study, study: Study) -> Iterator[tuple[str, str]]:
    of_round = f" in round “{held.round}”" if study.earlier else ""
    for discussion in held.discussions:
        yield f"the meeting’s note on {discussion.stem_id}, {discussion.source}{of_round}", discussion.note


def _on_endings(held: Study) -> Iterator[tuple[str, str]]:
    for stem in held.stems:
        for ending in stem.endings:
            yield f"the practice reason for {stem.id}, {ending.source}", ending.reason
            yield f"your own note on {stem.id}, {ending.source}", ending.note
