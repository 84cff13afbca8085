import re
from pathlib import Path

import pytest

from surprise_annotator.errors import Refused
from surprise_annotator.operations.setup.questions import load_questions
from surprise_annotator.study.questions import Audience, Form, Moment
from tests.studies import make_study

QUESTION = '[[question]]\nkey = "k"\ntext = "Why?"\nwhen = "after_study"\nanswer = "text"\n'


def loaded(tmp_path, text, encoding="utf-8"):
    (tmp_path / "q.toml").write_bytes(text.encode(encoding))
    return load_questions(make_study(), tmp_path / "q.toml").questionnaire


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_guides_example_loads(tmp_path, encoding):
    guide = (Path(__file__).parents[2] / "docs/reference/codebook-and-questions.md").read_text(encoding="utf-8")
    example = re.search(r"```toml\n(consent.*?)```", guide, re.DOTALL)[1].replace("lamp-room", "by-saki-0")
    questionnaire = loaded(tmp_path, example.replace("\n", "\r\n"), encoding)
    assert questionnaire.consent.endswith("at any time.")
    assert questionnaire.items[-1].right == "The coastguard"
    assert questionnaire.items[-2].scale == range(1, 6)


def test_names_may_be_typed_in_any_case_and_with_spaces(tmp_path):
    typed = '[[Question]]\nKey = "k"\nTEXT = " Why? "\nwhen = "After study"\nanswer = "Text"\nfor = "Players"\n'
    (item,) = loaded(tmp_path, typed).items
    assert (item.text, item.moment, item.form, item.audience) == (
        "Why?",
        Moment.AFTER_STUDY,
        Form.TEXT,
        Audience.PLAYERS,
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no consent text|is empty"),
        ("consent = Hello", "not a TOML file"),
        ('presets = ["age"]', "no preset “age”"),
        ('by_people = ["saki"]', "no source “saki”"),
        (QUESTION.replace("[[question]]", "[question]"), r"must be written \[\[question\]\]"),
        (QUESTION.replace("after_study", "later"), "“when” is “later”"),
        (QUESTION.replace('"text"', '"one"'), "needs 2 to 20 options"),
        (QUESTION.replace('"text"', '"ending"'), "only after the vote"),
        (QUESTION + "requird = true", "“requird” is not one of"),
        (QUESTION * 2, "Two questions have the key “k”"),
        ('[[check]]\nstem_id = "x"\ntext = "Who?"\noptions = ["a", "b"]\nright = "a"', "no stem “x”"),
        ('[[check]]\nstem_id = "by-saki-0"\ntext = "Who?"\noptions = ["a", "b"]\nright = "c"', "one of its options"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(Refused, match=cause):
        loaded(tmp_path, text)
