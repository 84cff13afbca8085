from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surprise_annotator.errors import Refused
from surprise_annotator.study.codebook import codebook_toml, default_codebook, parse_codebook


def test_the_standard_codebook_words_every_criterion_and_point():
    codebook = default_codebook()
    assert " ".join(codebook.keys) == "initiatory immutability_violation predictable post_dictable important valence"
    assert codebook.scale == range(1, 6)
    assert all(
        criterion.definition and criterion.question and criterion.example and all(criterion.points)
        for criterion in codebook.criteria
    )


@given(st.text().map(str.strip))
def test_any_text_survives_saving_as_toml(text):
    codebook = replace(default_codebook(), instructions=text)
    assert parse_codebook(codebook_toml(codebook)) == codebook


def criterion(key, points=2):
    return f"[[criteria]]\nkey = '{key}'\npoints = {['a'] * points}\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "0 criteria"),
        ("".join(criterion(f"k{n}") for n in range(13)), "13 criteria"),
        ("".join(criterion(f"k{n}") for n in range(51)), "limit is 50"),
        (criterion("k", 1), "needs 2 to 10"),
        (criterion("k", 11), "end at 10 or below"),
        ("low = -1\n" + criterion("k"), "start at 0 or 1"),
        ("low = '0'\n" + criterion("k"), "without quotes"),
        (criterion("k") + criterion("j", 3), "share one scale"),
        (criterion("k") + criterion("K"), "another column"),
        (criterion("most"), "another column"),
        (criterion("k") + "pionts = 3", "unknown entry “pionts”"),
        ("name = 3\n" + criterion("k"), "must be text"),
        ("name = unquoted", "line 1"),
    ],
)
def test_a_faulty_codebook_is_refused_with_the_cause(text, cause):
    with pytest.raises(Refused, match=cause):
        parse_codebook(text).check_for_annotators()


def test_a_codebook_may_run_from_0_to_10():
    codebook = parse_codebook("low = 0\n" + criterion("k", 11))
    codebook.check_for_annotators()
    assert parse_codebook(codebook_toml(codebook)).scale == range(11)
