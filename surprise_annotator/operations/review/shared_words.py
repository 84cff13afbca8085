"""Two endings of one stem that say the same thing, as when a model recites a story that it knows by heart."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from surprise_annotator.llm.cleanups import story_in
from surprise_annotator.study.stems import Ending, Stem
from surprise_annotator.text.sentences import bare_words, is_unspaced

RUN = 6  # words in a row; a recited text has slips, so its runs are often no longer
_NOTABLE = 12  # words in such runs
_GLARING = 30
_CHARACTERS_PER_WORD = 2  # in Chinese and Japanese, where each character counts as a word


@dataclass(frozen=True)
class Echo:
    ending: Ending  # the likelier copy
    other: Ending
    words: int  # how many of the ending's words stand in the shared runs
    opening: str  # how the first run begins
    glaring: bool  # any reader would notice


def echoes(stem: Stem) -> Iterator[Echo]:
    """Each pair of endings that share long runs of words which the stem lacks."""
    # The story's own ending comes first and generated ones last, so that the second of a pair is the likelier copy.
    own = stem.cut.source if stem.cut else None
    endings = sorted(stem.endings, key=lambda ending: (ending.source != own, ending.generation is not None))
    scale = _CHARACTERS_PER_WORD if any(is_unspaced(ending.text) for ending in endings) else 1
    runs = [set(_runs(bare_words(ending.text).split(), scale * RUN)) for ending in endings]
    for (other, other_runs), (ending, own_runs) in combinations(zip(endings, runs, strict=True), 2):
        if not own_runs.isdisjoint(other_runs) and (echo := _echo(stem, ending, other, scale)):
            yield echo


def _echo(stem: Stem, ending: Ending, other: Ending, scale: int) -> Echo | None:
    """The long run of words that two endings share, if any. Two models may greet the user in the same words, so only
    their stories are compared."""
    words, others = (bare_words(story_in(part.text, stem.text)).split() for part in (ending, other))
    other_runs, stem_words = set(_runs(others, scale * RUN)), bare_words(stem.text)
    shared: set[int] = set()
    quoted: set[int] = set()
    for start, run in enumerate(_runs(words, scale * RUN)):
        if run in other_runs:
            places = quoted if f" {' '.join(run)} " in stem_words else shared
            places.update(range(start, start + len(run)))
    shared -= quoted
    if not shared or (len(shared) < scale * _NOTABLE and words != others):
        return None
    opening = ("" if scale > 1 else " ").join(words[place] for place in _first_run(shared)[: scale * _NOTABLE])
    glaring = len(shared) >= scale * _GLARING or 2 * len(shared) >= min(len(words), len(others))
    return Echo(ending, other, len(shared), opening, glaring)


def _runs(words: list[str], length: int) -> list[tuple[str, ...]]:
    """Every run of this many words, in order. A shorter text is one run."""
    if len(words) < length:
        return [tuple(words)]
    return list(zip(*(words[start:] for start in range(length)), strict=False))


def _first_run(places: set[int]) -> range:
    start = end = min(places)
    while end in places:
        end += 1
    return range(start, end)
