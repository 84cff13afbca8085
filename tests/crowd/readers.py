"""A study for a crowd, and simulated readers who prefer the human ending and know it by its text."""

import json
from dataclasses import replace

from surprise_annotator.operations.setup.questions import set_questionnaire
from surprise_annotator.storage.study_file import create_study
from surprise_annotator.study.questions import Form, Item, Moment, Questionnaire
from tests.studies import make_study

AGE = Item("age", "How old are you?", Moment.BEFORE_STUDY, Form.NUMBER, low=18, high=99, required=True)
GUESS = Item("guess", "Which did a person write?", Moment.AFTER_VOTE, Form.ENDING, required=True)
REMARK = Item("remark", "Anything else?", Moment.AFTER_STUDY, Form.TEXT)


def check_on(stem_id):
    options = ("The doctor", "The cook")
    return Item(
        "attention",
        "Who rang?",
        Moment.AFTER_READING,
        Form.ONE,
        options,
        None,
        None,
        True,
        stem_id=stem_id,
        right="The cook",
    )


def crowd_study(folder, study=None, items=(), consent="You can stop at any time."):
    study = set_questionnaire(study or make_study(2, ()), Questionnaire(consent, tuple(items)))
    create_study(folder / "trial.study", study)
    return folder / "trial.study"


def with_stem(study, at, **changes):
    stems = list(study.stems)
    stems[at] = replace(stems[at], **changes)
    return replace(study, stems=tuple(stems))


def point_for(ending_text):
    """`Ending 1.0` is the human's and gets 5; the others get 4, 3 and 2."""
    return 5 - int(ending_text[-1])


def pages_of(project):
    """The screens, by their ids."""
    lines = map(json.loads, (project / "pages.jsonl").read_text().splitlines())
    return {line["id"]: line["screen"] for line in lines}


def seats_of(project):
    """Each seat's pages in turn, as ids and screens."""
    pages, groups = pages_of(project), json.loads((project / "config.yaml").read_text())["batch_assignment"]["groups"]
    return [[(each, pages[each]) for each in group["instances"]] for group in groups if "annotators" not in group]


def answers_on(screen):
    """What a reader enters on a page, by control and option, as Potato stores it."""
    chosen = {"done": "yes"}
    endings = [block["text"] for block in screen["blocks"] if block["heading"].startswith("Ending")]
    points = [point_for(text) for text in endings]
    labels = {}
    for block in screen["blocks"]:
        for control in block["controls"]:
            name = control["name"]
            if name.startswith("rating"):
                chosen[name] = f"number_{point_for(block['text'])}"
            elif name == "least":
                chosen[name] = f"number_{points.index(min(points))}"
            elif endings and control["kind"] == "radio":
                chosen[name] = f"number_{points.index(5)}"
            elif control["kind"] == "number":
                labels[name] = {"text_box": "30"}
            elif control["required"]:
                options = {wording: option for option, wording in control["options"]}
                chosen[name] = options.get("The cook", control["options"][0][0])
    return labels | {name: {option: option} for name, option in chosen.items()}


def visit(reader, pages):
    """The lines of the export for a reader who went through these pages."""
    return [{"instance_id": each, "user_id": reader, "labels": answers_on(screen)} for each, screen in pages]


def exported(folder, *visits):
    path = folder / "annotations.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for lines in visits for line in lines))
    return path
