"""The files of a Potato project."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from surprise_annotator.files import shipped
from surprise_annotator.study.packet import Parcel
from surprise_annotator.tables.crowd import names
from surprise_annotator.tables.crowd.export import OUTPUT
from surprise_annotator.tables.crowd.pages import FULL, TURNED_AWAY, Screen, SharedTexts, screens

CONFIG, PAGES, LAYOUT, NOTE, MEDIA = "config.yaml", "pages.jsonl", "layout.html", "README.txt", "media"
# A link that still has one of these in place of an id must take no seat.
_PLACEHOLDERS = ("THEIR_ID", "{{%PROLIFIC_PID%}}", "{{PROLIFIC_PID}}")
_SCRIPTS = ("elements.js", "server.js", "questions.js", "ballot.js", "reader.js")


def write_project(
    place: Callable[[str], Path], seats: Mapping[int, Parcel], code: str, turned_away: Sequence[str]
) -> None:
    """Write each file to the path that `place` gives for its name. `turned_away` are ids that get no seat."""

    def write(name: str, text: str) -> None:
        place(name).write_text(text, encoding="utf-8")

    shared = SharedTexts()
    groups: list[dict[str, object]] = []
    with place(PAGES).open("w", encoding="ascii") as pages:
        for number, parcel in seats.items():
            own = screens(parcel, number, code, shared)
            pages.writelines(map(_instance, own))
            groups.append({"name": f"seat_{number}", "max_annotators": 1, "instances": [screen.id for screen in own]})
        # Potato gives a newcomer the first of the emptiest groups, and so this one only when every seat is taken.
        pages.write(_instance(FULL))
        groups.append({"name": "full", "instances": [FULL.id]})
        pages.write(_instance(TURNED_AWAY))
        no_seat = [*turned_away, *_PLACEHOLDERS]
        groups.append({"name": "turned_away", "annotators": no_seat, "instances": [TURNED_AWAY.id]})
    for name, text in shared.files.items():
        write(f"{MEDIA}/{name}.json", text)
    write(CONFIG, json.dumps(_config(groups), indent=2, ensure_ascii=False) + "\n")  # JSON is YAML.
    layout = _resource(LAYOUT).replace("/* STYLE */", _resource("style.css"))
    write(LAYOUT, layout.replace("/* SCRIPT */", "\n".join(map(_resource, _SCRIPTS))))
    write(NOTE, _resource(NOTE).replace("COMPLETION_CODE", code))


def _resource(name: str) -> str:
    return shipped("resources", "potato", name).read_text(encoding="utf-8")


def _instance(screen: Screen) -> str:
    # Potato copies an instance's strings and lists into a <script> unescaped, but leaves an object out of it. So every
    # text lies inside `screen`, which our script asks for.
    return json.dumps({"id": screen.id, "text": screen.page, "screen": screen}, default=vars) + "\n"


def _config(groups: list[dict[str, object]]) -> dict[str, object]:
    # There is no secret key, as a host makes its own. After a restart, our script signs each reader in again.
    return {
        "annotation_task_name": "Story endings",  # not the study's name, which might tell a source
        "host": "127.0.0.1",
        "login": {"type": "url_direct", "url_argument": "PROLIFIC_PID"},
        "task_dir": ".",
        "data_files": [PAGES],
        "media_directory": MEDIA,
        "item_properties": {"id_key": "id", "text_key": "text"},
        "task_layout": LAYOUT,
        "output_annotation_dir": OUTPUT,
        "interaction_tracking": {"enabled": False},
        "assignment_strategy": "batch",
        "max_annotations_per_item": -1,
        # Potato wants one question declared. It stores and exports the answers to all the others too.
        "annotation_schemes": [
            {"annotation_type": "radio", "name": names.DONE, "description": names.DONE, "labels": [names.YES]}
        ],
        "batch_assignment": {"auto_assign_annotators": True, "groups": groups},
    }
