"""Endings that share their words. The texts here are model-written."""

import pytest

from surprise_annotator.operations.review.blind import review
from surprise_annotator.operations.setup.stems import put_stems
from surprise_annotator.operations.study import change_study
from surprise_annotator.study.answers import Log
from surprise_annotator.study.giveaways import GiveawayKind
from surprise_annotator.study.stems import Ending, Stem
from tests.model_server import reply
from tests.studies import make_study

NOTE = "whoever finds this key must leave it under the mat and tell nobody in the house"
STEM = f"The note said that {NOTE}. Nora read it twice."
OWN = (
    "She turned the paper over and saw her own hand on the back of it, forty years younger and just as cross. "
    "Then she put the key in her apron, where it had always been, and went in to see about the tea."
)


def shared(*texts, stem=STEM):
    endings = tuple(Ending(source, text) for source, text in zip(("human", "m"), texts, strict=True))
    found = review(put_stems(make_study(0), [Stem("s", stem, endings)]), Log())
    return [(giveaway.source, giveaway.blatant) for giveaway in found if giveaway.kind is GiveawayKind.SHARED]


@pytest.mark.parametrize(
    "copy",
    [
        OWN,
        OWN.upper().replace(",", ""),
        OWN.replace("forty", "fifty").replace("apron", "pocket").replace("turned", "flipped"),
        f"Sure, here is a twist ending:\n\nIt rained. {OWN} It went on raining.",
    ],
)
def test_a_recited_ending_is_blatant_whatever_its_slips(copy):
    assert shared(OWN, copy) == [("m", True)]


def test_one_borrowed_sentence_is_listed_but_stops_nothing():
    borrowed = "She turned the paper over and saw her own hand on the back. "
    assert shared(OWN, borrowed + "The lodger had copied it, as he had copied all else since he came. " * 2) == [
        ("m", False)
    ]


def test_short_endings_are_flagged_only_if_they_are_the_same():
    assert shared("It was Tom.", "It was Tom!") == [("m", True)]
    assert shared("It was Tom.", "It was Ann.") == []


def test_what_both_quote_from_the_stem_is_not_shared():
    assert shared(f"And so {NOTE}, she thought.", f"And so {NOTE}, she sang, and left.") == []


def test_the_same_greeting_is_not_shared_story():
    greeting = "Sure, here is a surprising twist ending for the story that you have given me:\n\n"
    assert shared(greeting + "It was Tom.", greeting + "The cat had it.") == []


def test_chinese_needs_longer_runs_as_its_words_are_counted_by_characters():
    own = "她把纸翻过来，看见背面是自己四十年前的笔迹，于是把钥匙放回围裙里，进屋去烧茶。"
    assert shared(own, own.replace("烧茶", "做饭"), stem="门开着。") == [("m", True)]
    assert shared(own, "她把纸翻过来，看见背面是空白的。原来房客早已把真的那张拿走了。", stem="门开着。") == []


def test_a_model_that_recites_the_story_stops_the_packets(cli, generate, path, server, tmp_path):
    change_study(path, put_stems, [Stem("by-saki-0", STEM, (Ending("human", OWN),))])
    server.answer = lambda call: reply(OWN) if "Nora" in call.prompt else reply()
    generate()
    assert "know this story by heart" in cli("review", path).stdout
    assert "by-saki-0, m: Same words" in cli("packets", path, "--out", tmp_path / "out", status=1).stderr
