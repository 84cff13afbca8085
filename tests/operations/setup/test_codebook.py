from dataclasses import replace

import pytest

from surprise_annotator.operations.setup.codebook import set_codebook
from surprise_annotator.operations.setup.endings import change_ending
from surprise_annotator.study.codebook import bare_codebook
from surprise_annotator.study.references import ratings_so_far
from tests.studies import make_study

THREE = bare_codebook(["a", "b", "c"])


def rated():
    return change_ending(make_study(codebook=THREE), "by-saki-0", "phi3", reference=(1, 2, 3))


def ending_after(codebook):
    return set_codebook(rated(), codebook).stems[0].ending("phi3")


@pytest.mark.parametrize(("keys", "reference"), [("ac", (1, 3)), ("cab", (3, 1, 2)), ("x", ())])
def test_reference_ratings_follow_their_criteria(keys, reference):
    assert ending_after(bare_codebook(list(keys))).reference == reference


def test_a_criterion_whose_column_is_renamed_keeps_its_ratings():
    first, *rest = THREE.criteria
    assert ending_after(replace(THREE, criteria=(replace(first, key="z"), *rest))).reference == (1, 2, 3)


def test_a_new_criterion_leaves_only_itself_to_rate():
    four = bare_codebook(["a", "new", "b", "c"])
    assert ratings_so_far(ending_after(four), four) == [1, None, 2, 3]


def test_ratings_on_another_scale_are_not_shown_and_return_with_their_own():
    longer = replace(THREE, criteria=tuple(replace(criterion, points=tuple("1234567")) for criterion in THREE.criteria))
    assert ratings_so_far(ending_after(longer), longer) == [None] * 3
    assert set_codebook(set_codebook(rated(), longer), THREE).stems == rated().stems
