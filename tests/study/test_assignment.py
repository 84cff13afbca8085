from collections import Counter, defaultdict
from dataclasses import replace
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surprise_annotator.operations.setup.people import add_annotators, drop_out
from surprise_annotator.operations.setup.stems import add_stems, set_role
from surprise_annotator.study.answers import Log
from surprise_annotator.study.assignment import plan
from surprise_annotator.study.stems import Role
from surprise_annotator.tasks.kinds import deal
from tests.studies import make_stems, make_study


def names(count, first=0):
    return [f"a{n}" for n in range(first, first + count)]


def widest_gap(study, party):
    """The largest difference between how often one source takes two positions, for any one annotator or stem."""
    orders = defaultdict(list)
    for assignment in study.assignments:
        if not assignment.withdrawn:
            orders[getattr(assignment, party), frozenset(assignment.order)].append(assignment.order)
    gaps = []
    for (_, sources), seen in orders.items():
        counts = Counter(cell for order in seen for cell in enumerate(order))
        cells = [counts[cell] for cell in product(range(len(sources)), sources)]
        gaps.append(max(cells) - min(cells))
    return max(gaps)


@settings(max_examples=80)
@given(st.integers(1, 40), st.integers(1, 14), st.integers(2, 12), st.integers(1, 14), st.randoms(use_true_random=True))
def test_positions_and_loads_are_balanced_to_within_one(stems, people, endings, per_stem, rng):
    per_stem = min(per_stem, people)
    study = make_study(stems, names(people), endings, per_stem)
    study = deal(add_stems(study, make_stems(5, 3, first=100)), rng)
    assert widest_gap(study, "annotator") <= 1
    assert widest_gap(study, "stem_id") <= 1
    assert set(Counter(assignment.stem_id for assignment in study.assignments).values()) == {per_stem}
    load = [sum(a.annotator == name for a in study.assignments) for name in names(people)]
    assert max(load) - min(load) <= 1


@pytest.mark.parametrize(("stems", "people", "per_stem"), [(3, 4, 2), (11, 12, 2), (5, 9, 3), (150, 300, 3)])
def test_annotators_are_connected_through_shared_stems(stems, people, per_stem):
    readings = plan(make_study(stems, names(people), per_stem=per_stem))
    reached = {"a0"}
    for _ in range(people):
        shared = {stem for name, stem in readings if name in reached}
        reached |= {name for name, stem in readings if stem in shared}
    assert len(reached) == people


@pytest.mark.parametrize(("people", "per_stem"), [(4, None), (7, 3), (9, 4)])
def test_one_known_ending_does_not_place_the_others(people, per_stem):
    study = deal(make_study(120, names(people), per_stem=per_stem), Random(1))
    orders = {a.order for a in study.assignments if a.annotator == "a0" and a.order[0] == "human"}
    assert len(orders) > 1


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("people", "per_stem"), [(4, None), (3, None), (7, 3)])
def test_stems_added_mid_study_keep_the_balance(seed, people, per_stem):
    first = deal(make_study(30, names(people), per_stem=per_stem), Random(seed))
    later = deal(add_stems(first, make_stems(7, first=30)), Random(seed))
    assert later.assignments[: len(first.assignments)] == first.assignments
    assert widest_gap(later, "annotator") <= 1
    assert widest_gap(later, "stem_id") <= 1


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("people", [2, 3, 4])
def test_an_annotator_added_mid_study_keeps_the_balance(seed, people):
    first = deal(make_study(30, names(people)), Random(seed))
    later = deal(add_annotators(first, ["late"]), Random(seed))
    assert widest_gap(later, "annotator") <= 1
    assert widest_gap(later, "stem_id") <= 1


def test_stem_order_differs_by_annotator():
    study = deal(make_study(12, names(4)), Random(1))
    assert len({tuple(a.stem_id for a in study.assignments if a.annotator == name) for name in names(4)}) == 4


def test_a_drop_outs_unfinished_stems_go_to_others():
    study = deal(make_study(8, names(4), per_stem=2), Random(1))
    study = deal(drop_out(study, "a0", Log()), Random(1))
    held = [a for a in study.assignments if not a.withdrawn]
    assert set(Counter(a.stem_id for a in held).values()) == {2}
    assert {a.annotator for a in held} == {"a1", "a2", "a3"}


def test_everybody_reads_practice_and_nobody_an_example_or_a_lone_ending():
    study = make_study(3, names(3), per_stem=1)
    study = set_role(set_role(study, ["by-saki-0"], Role.PRACTICE), ["by-saki-1"], Role.EXAMPLE)
    study = replace(study, stems=(*study.stems, *make_stems(1, endings=1, first=9)))
    assert Counter(stem for _, stem in plan(study)) == {"by-saki-0": 3, "by-saki-2": 1}
