"""The shapes follow Label Studio's task format, and the exporters of Potato 1.2 and 2.12."""

import json

import pytest

from surprise_annotator.errors import Refused
from surprise_annotator.operations.exchange.load_ratings import load_ratings


def rows(path, *names):
    table = load_ratings(path, criteria=["fun"]).table[["stem_id", "source", "annotator", "fun", *names]]
    return table.astype(object).where(table.notna(), None).to_numpy().tolist()


def annotation(user, cancelled=False, seconds=10.0, **answers):
    kinds = {int: "rating", list: "choices"}
    result = [
        {"from_name": name, "to_name": "text", "type": kinds[type(value)], "value": {kinds[type(value)]: value}}
        for name, value in answers.items()
    ]
    return {"completed_by": user, "was_cancelled": cancelled, "lead_time": seconds, "result": result}


def label_studio(saved, *tasks):
    export = [
        {
            "id": 40 + number,
            "data": data,
            "annotations": annotations,
            "drafts": [],
            "predictions": [annotation(9, fun=1)],
        }
        for number, (data, *annotations) in enumerate(tasks)
    ]
    return saved(json.dumps(export), "project.json")


def potato(saved, *records, key="labels"):
    lines = [json.dumps({"instance_id": instance, "user_id": "ann", key: labels}) for instance, labels in records]
    return saved("\n".join(lines), "annotations.jsonl")


def test_label_studio_with_a_task_per_ending(saved):
    path = label_studio(
        saved,
        ({"stem_id": 7, "source": "human"}, annotation(1, fun=4, most=["Yes"]), annotation(2, cancelled=True, fun=1)),
        ({"stem_id": 7, "source": "gpt"}, annotation(1, seconds=5, fun=["2 - Dull"])),
        ({"stem_id": 8, "source": "gpt"},),
    )
    assert rows(path, "most", "seconds") == [["7", "human", "1", 4, 1, 15], ["7", "gpt", "1", 2, 0, 15]]


def test_label_studio_with_a_task_per_stem(saved):
    data = {"stem_id": "s1", "source_A": "gpt", "source_B": "human", "source_C": "", "ending_A": "…"}
    user = {"id": 3, "email": "ann@example.org"}
    path = label_studio(saved, (data, annotation(user, fun_A=2, fun_B=5, most=["Ending B"], least=["gpt"])))
    assert rows(path, "most", "least", "position", "seconds") == [
        ["s1", "gpt", "ann@example.org", 2, 0, 1, 1, 10],
        ["s1", "human", "ann@example.org", 5, 1, 0, 2, 10],
    ]


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"fun_A": 9}, "task “40” by “1”, column “fun_A”: “9” is outside"),
        ({"fun_A": ["4 - Agree", "5 - Love"]}, "not a plain number"),
        ({"fun_A": 1, "most": ["C"]}, "“C” is none of the endings A, B"),
        ({"fun_A": 1, "cancelled": True}, "no submitted annotation"),
    ],
)
def test_label_studio_faults(saved, answers, message):
    with pytest.raises(Refused, match=message):
        rows(label_studio(saved, ({"stem_id": 1, "source_A": "a", "source_B": "b"}, annotation(1, **answers))))


@pytest.mark.parametrize(
    ("key", "labels"),
    [
        ("labels", {"fun": {"4": "4"}}),
        ("labels", {"fun": {"4 - Agree": "4 - Agree"}}),
        ("labels", {"ratings": {"fun": "4", "pace": "2"}}),
        ("labels", {"fun": {"slider": "4"}}),
        ("labels", {"fun": {"number": "4"}}),
        ("label_annotations", {"fun": {"scale_4": "4"}}),
        ("label_annotations", {"fun": {"4 - Agree": "2"}}),  # there, a radio's value is its shortcut key
    ],
)
def test_potato_with_an_instance_per_ending(saved, key, labels):
    path = potato(saved, ("s1|human", labels | {"comment": {"text_box": "Ha"}}), ("s1|gpt", {}), key=key)
    assert rows(path, "comment") == [["s1", "human", "ann", 4, "Ha"]]


def test_potato_with_an_instance_per_stem(saved):
    labels = {"fun_A": {"2": "2"}, "fun_B": {"bad_text": "0"}, "most": {"B": "2"}, "least": {"A": "A"}}
    assert rows(potato(saved, ("s1|gpt|human", labels)), "most", "least") == [
        ["s1", "gpt", "ann", 2, 0, 1],
        ["s1", "human", "ann", None, 1, 0],
    ]


def test_potato_ids_that_name_no_source_are_explained(saved):
    with pytest.raises(Refused, match=r"line 1: .* STEM\|SOURCE"):
        rows(potato(saved, ("item_1", {"fun": {"4": "4"}})))


def test_no_label_studio_result_is_dropped_in_silence(saved):
    done = annotation(1, fun_A=2, fun_B=5)
    done["result"] += [
        {"from_name": "winner", "type": "pairwise", "value": {"selected": "right"}},
        {"from_name": "clue", "type": "labels", "value": {"start": 0, "end": 4, "labels": ["Clue"]}},
    ]
    path = label_studio(saved, ({"stem_id": 1, "source_A": "a", "source_B": "b"}, done))
    ratings = load_ratings(path, criteria=["fun"])
    assert ratings.table["most"].tolist() == [0, 1]
    assert [notice.text for notice in ratings.notices] == ["These results were not read: “clue”."]
