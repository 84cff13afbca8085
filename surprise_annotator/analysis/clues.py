"""How much of a stem is marked as clues to each source's endings, and whether people mark the same sentences."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from surprise_annotator.analysis.options import Options
from surprise_annotator.analysis.plumbing.arrays import Floats
from surprise_annotator.analysis.plumbing.resampling import Resampler, percentiles
from surprise_annotator.analysis.plumbing.values import Interval, Missing, Number
from surprise_annotator.ratings import Ratings
from surprise_annotator.study.clues import Clues, overlaps, sentence_spans

NO_CLUES = Missing("No ballot that counts has any clues.")
NO_PAIRS = Missing("Agreement on clues needs two people who marked the same stem.")
# The sums that are kept for each stem. The last three run over pairs of people on one ending.
MARKINGS, WITH_CLUES, SENTENCES, SHARED, BY_CHANCE, MARKED = range(6)


@dataclass(frozen=True)
class ClueResult:
    markings: int  # one for each annotator and ending
    with_clues: float  # the share of those that have any
    sentences: float  # marked, on average
    sentences_ci: Interval | Missing
    overlap: Number  # the share of one person's marked sentences that another marked too (Dice's coefficient)
    chance: Number  # the same, had each marked as many sentences at random
    kappa: Number  # (overlap − chance) / (1 − chance). For one pair on one ending, this is Cohen's kappa
    kappa_ci: Interval | Missing


@dataclass(frozen=True)
class ClueResults:
    ballots: int  # that were asked for clues, or have some
    overall: ClueResult
    by_source: dict[str, ClueResult]


def clue_results(ratings: Ratings, options: Options) -> ClueResults | Missing:
    marks, draws, seed = ratings.clues, options.bootstrap, options.seed
    if marks.empty:
        return NO_CLUES
    groups = {source: name for name, sources in options.groups.items() for source in sources}
    by_ending: dict[tuple[str, str], list[Clues]] = defaultdict(list)
    for stem_id, source, clues in zip(marks["stem_id"], marks["source"], marks["clues"], strict=True):
        by_ending[stem_id, source].append(clues)
    texts = ratings.stems["text"]
    sentences = {stem_id: sentence_spans(texts[stem_id]) for stem_id in sorted(set(marks["stem_id"]))}
    rows = {stem_id: row for row, stem_id in enumerate(sentences)}
    sums: dict[str, Floats] = defaultdict(lambda: np.zeros((len(rows), MARKED + 1)))
    for (stem_id, source), marked in by_ending.items():
        sums[groups.get(source, source)][rows[stem_id]] += _sums(sentences[stem_id], marked)
    return ClueResults(
        len(marks.drop_duplicates(["stem_id", "annotator"])),
        _result(np.sum(list(sums.values()), axis=0), Resampler(draws, seed)),
        {source: _result(own, Resampler(draws, seed)) for source, own in sums.items()},
    )


def _sums(sentences: Clues, marked: Sequence[Clues]) -> list[float]:
    """A sentence counts as marked if any of it is."""
    marks = np.array([[overlaps(sentence, clues) for sentence in sentences] for clues in marked], dtype=float)
    per_person, per_sentence = marks.sum(axis=1), marks.sum(axis=0)
    total = per_person.sum()
    shared = (per_sentence * (per_sentence - 1)).sum()
    by_chance = (total**2 - (per_person**2).sum()) / len(sentences)
    return [len(marked), (per_person > 0).sum(), total, shared, by_chance, total * (len(marked) - 1)]


def _result(by_stem: Floats, resampler: Resampler) -> ClueResult:
    by_stem = by_stem[by_stem[:, MARKINGS] > 0]
    total = by_stem.sum(axis=0)
    resampled = resampler.all_resamples(len(by_stem)) @ by_stem
    sentences_ci = resampler.obstacle(len(by_stem)) or percentiles(resampled[:, SENTENCES] / resampled[:, MARKINGS])
    overlap: Number = NO_PAIRS
    chance: Number = NO_PAIRS
    kappa: Number = NO_PAIRS
    kappa_ci: Interval | Missing = NO_PAIRS
    if total[MARKED]:
        overlap, chance = float(total[SHARED] / total[MARKED]), float(total[BY_CHANCE] / total[MARKED])
        kappa = kappa_ci = Missing("Everybody marked every sentence, so agreement cannot be told from chance.")
    if total[MARKED] > total[BY_CHANCE]:
        kappa = float(_kappa(total))
        kappa_ci = resampler.obstacle(int((by_stem[:, MARKED] > 0).sum())) or percentiles(_kappa(resampled))
    count = total[MARKINGS]
    with_clues, sentences = float(total[WITH_CLUES] / count), float(total[SENTENCES] / count)
    return ClueResult(int(count), with_clues, sentences, sentences_ci, overlap, chance, kappa, kappa_ci)


def _kappa(sums: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return (sums[..., SHARED] - sums[..., BY_CHANCE]) / (sums[..., MARKED] - sums[..., BY_CHANCE])
