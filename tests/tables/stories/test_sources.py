import textwrap
from pathlib import Path

import pytest

from surprise_annotator.errors import Refused
from surprise_annotator.operations.review.blind import GiveawayKind, accept, review
from surprise_annotator.operations.setup.stems import add_stems
from surprise_annotator.operations.study import new_study
from surprise_annotator.study.answers import Log
from surprise_annotator.study.codebook import default_codebook
from surprise_annotator.study.stems import Ending, Stem
from surprise_annotator.tables.stories.table import read_stories
from surprise_annotator.text.wrapping import unwrapped

STORIES = Path(__file__).parents[2] / "inputs" / "stories"
PROSE = (
    "It was her father who came up the stairs at four, hauling himself a step at a time on his one good arm, with the "
    "matches in his teeth. She let him light it before she spoke, and he did not turn round when she did.\n\n"
    "For nineteen years she had cut his bread and thought of him as the one who had suffered most of all of them."
)
VERSES = [
    "The keeper climbed the stair at night,\n"
    "And trimmed the wick, and lit the light,\n"
    "And no one saw him come or go,\n"
    "But Ishbel, waiting down below.",
    "the keeper climbs the stair at night\n"
    "and trims the wick and lights the light\n"
    "and no one sees him come or go\n"
    "but one who waits for him below\n"
    "and counts the steps",
    "I have watched the long grey water coming in upon the rocks at evening,\n"
    "And I have heard the keeper singing to the lamp that he was told to leave,\n"
    "And I have said nothing.",
    "白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼。",
    "“Who is there?” she said.\n“Nobody,” he said.\nShe shut the door.",
]


@pytest.mark.parametrize("encoding", ["cp1250", "cp1251", "gbk", "mac_roman"])
def test_stories_are_read_in_the_code_page_that_they_were_saved_in(encoding, saved):
    path = STORIES / f"saved_as_{encoding}.csv"
    assert read_stories(path) == read_stories(saved(path.read_text(encoding=encoding)))


def test_turkish(saved):
    text = "Fenerci kaybolmuştu. Işık bütün gece yandı, ama onu kimse yakmamıştı."
    assert read_stories(saved(f"stem_id;stem;insan\n1;{text};Kuleden hiç çıkmadı.\n".encode("cp1254")))[0].text == text


def test_one_sources_hard_line_breaks_are_gone():
    texts = [ending.text for stem in read_stories(STORIES / "one_source_hard_wrapped.csv") for ending in stem.endings]
    assert any("in his teeth" in text for text in texts)
    assert not any("\n" in text.replace("\n\n", "") for text in texts)


@pytest.mark.parametrize("width", [32, 40, 55, 60, 70, 72, 80, 100])
def test_prose_is_unwrapped_at_any_width(width):
    assert unwrapped("\n\n".join(textwrap.fill(paragraph, width) for paragraph in PROSE.split("\n\n"))) == PROSE


def test_chinese_is_unwrapped_without_spaces():
    text = "看守人不见了小船还留在码头上那盏灯亮了一整夜却没有人知道是谁点的" * 4 + "。"
    assert unwrapped(textwrap.fill(text, 30)) == text


@pytest.mark.parametrize("verse", VERSES)
def test_verse_keeps_its_lines_also_beside_wrapped_prose(verse):
    assert unwrapped(verse) == unwrapped(verse, usual_width=80) == verse
    first = PROSE.partition("\n")[0]
    if max(map(len, verse.split("\n"))) < 50:
        assert unwrapped(f"{textwrap.fill(first, 70)}\n\n{verse}") == f"{first}\n\n{verse}"


def test_the_review_finds_line_breaks_that_were_pasted_in():
    first = PROSE.partition("\n")[0]
    study = new_study(
        "A", default_codebook(), [Stem("1", "One.", (Ending("a", textwrap.fill(first, 70)), Ending("b", first)))]
    )
    (found,) = (found for found in review(study, Log()) if found.kind is GiveawayKind.WRAPPED)
    assert found.source == "a"
    assert accept(study, [found]).stems[0].ending("a").text == first


@pytest.mark.parametrize(
    ("named", "sources"),
    [({}, ("human", "owl")), ({"source": "human,short_name"}, ("human", "short_name")), ({"source": "Owl,"}, ("owl",))],
)
def test_a_leads_own_columns_are_no_endings_unless_named(named, sources):
    assert {stem.sources for stem in read_stories(STORIES / "columns_that_are_no_endings.csv", named)} == {sources}


@pytest.mark.parametrize(
    "text",
    ["stem_id,stem,source,ending\n1,One,human,x\n2,Two,Human,y\n", "stem_id,stem,human,Human\n1,One,A cat.,A dog.\n"],
)
def test_a_source_in_another_case_is_refused(saved, text):
    with pytest.raises(Refused, match="only in letter case"):
        read_stories(saved(text))


def test_a_study_that_holds_both_spellings_takes_more_of_either_but_no_third():
    def stem(stem_id, *sources):
        return Stem(stem_id, "One.", tuple(Ending(source, "Two.") for source in sources))

    study = add_stems(new_study("A", default_codebook(), [stem("1", "human", "Human")]), [stem("2", "Human")])
    with pytest.raises(Refused, match="not “HUMAN”"):
        add_stems(study, [stem("3", "HUMAN")])
