from random import Random

import pandas as pd
import pytest

from surprise_annotator.analysis.clues import clue_results
from surprise_annotator.analysis.options import Options
from surprise_annotator.analysis.plumbing.values import Missing
from surprise_annotator.ratings import Ratings
from surprise_annotator.study.clues import sentence_spans
from surprise_annotator.study.codebook import default_codebook
from surprise_annotator.tasks.ballot.markings import Marking

TEXT = "It was so. " * 10
SENTENCES = sentence_spans(TEXT)


def marking(annotator, *sentences, stem="s", source="human"):
    return Marking(stem, source, annotator, tuple(SENTENCES[at] for at in sentences))


def results(marked, draws=0, groups=None):
    clues = pd.DataFrame(marked)
    stems = pd.DataFrame({"text": TEXT}, index=clues["stem_id"].unique())
    ratings = Ratings(pd.DataFrame(), default_codebook(), stems=stems, clues=clues)
    return clue_results(ratings, Options(groups=groups or {}, bootstrap=draws, seed=1))


def test_one_pair_on_one_ending_gives_cohens_kappa():
    # Both mark 2 of 10 sentences, only ann 2, only bo 1, neither 5: (0.7 − 0.54) / (1 − 0.54).
    found = results([marking("ann", 0, 1, 2, 3), marking("bo", 2, 3, 9)]).overall
    assert (found.kappa, found.overlap, found.chance) == pytest.approx((0.16 / 0.46, 4 / 7, 2.4 / 7))
    assert (found.markings, found.with_clues, found.sentences) == (2, 1, 3.5)


def test_a_word_marks_its_sentence_and_a_span_across_two_marks_both():
    marked = [Marking("s", "human", "ann", ((0, 2), (3, 6))), Marking("s", "human", "bo", ((7, 13),))]
    found = results(marked).overall
    assert (found.sentences, found.overlap) == pytest.approx((1.5, 2 / 3))


def test_pairs_are_within_an_ending_even_where_sources_are_pooled():
    marked = [marking(name, at, source=source) for at, source in enumerate("ab") for name in ("ann", "bo")]
    found = results([*marked, marking("ann", source="c")], groups={"models": ("a", "b")}).by_source
    assert (found["models"].markings, found["models"].kappa, found["c"].with_clues) == (4, 1, 0)
    assert isinstance(found["c"].kappa, Missing)


def test_marking_everything_cannot_be_told_from_chance():
    assert isinstance(results([marking(name, *range(10)) for name in "ab"]).overall.kappa, Missing)


def test_random_marks_are_rarely_above_chance():
    rng = Random(2)

    def is_above_chance():
        marked = [marking(who, *sorted(rng.sample(range(10), 3)), stem=f"s{n}") for n in range(12) for who in "abc"]
        return results(marked, draws=200).overall.kappa_ci.low > 0

    assert sum(is_above_chance() for _ in range(40)) <= 4
