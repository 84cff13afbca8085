"""The TOML file from which a study's consent text and questions are set up."""

import tomllib
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

from surprise_annotator.errors import Refused
from surprise_annotator.study.questions import Audience, Form, Item, Moment, Questionnaire
from surprise_annotator.tables.formats.text import decode, read_bytes
from surprise_annotator.tasks.questions.presets import PRESETS, attention_check
from surprise_annotator.text.words import listed

E = TypeVar("E", bound=StrEnum)

_FILE = {"consent": str, "presets": list, "by_people": list, "question": list, "check": list}
_QUESTION = {"key": str, "text": str, "when": str, "answer": str, "options": list, "low": int, "high": int}
_QUESTION |= {"required": bool, "for": str}
_CHECK = {"stem_id": str, "text": str, "options": list, "right": str}
_TYPES = {str: "text in quotation marks", list: "a list", int: "a whole number", bool: "true or false"}


def read_questionnaire(path: Path) -> Questionnaire:
    try:
        written = tomllib.loads(decode(path, read_bytes(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Refused(f"{path} is not a TOML file of questions: {error}.") from error
    try:
        file = _entry(written, _FILE, ())
        items = [item for name in _texts(file, "presets") for item in _preset(name)]
        by_people = _texts(file, "by_people")
    except Refused as refusal:
        raise Refused(f"{path} cannot be used. {refusal}") from refusal
    if not file:
        raise Refused(f"{path} holds no consent text and no questions.")
    items = _each_key_once(items)
    problems = []
    for heading, read in (("question", _question), ("check", _check)):
        for number, entry in enumerate(file.get(heading, ()), start=1):
            try:
                items.append(read(entry))
            except Refused as refusal:
                problems.append(f"[[{heading}]] number {number}: {refusal}")
    if problems:
        raise Refused(f"{path} cannot be used:", problems)
    return Questionnaire(file.get("consent", "").replace("\r\n", "\n").strip(), tuple(items), by_people)


def _each_key_once(items: list[Item]) -> list[Item]:
    """Drop repeated keys. Where two presets share a question, the one that asks everybody is kept."""
    for_everybody = {item.key for item in items if item.audience is Audience.EVERYBODY}
    kept = [item for item in items if item.audience is Audience.EVERYBODY or item.key not in for_everybody]
    return list(dict.fromkeys(kept))


def _preset(name: str) -> tuple[Item, ...]:
    if _plain(name) not in PRESETS:
        raise Refused(f"There is no preset “{name}”. There are {listed(list(PRESETS))}.")
    return PRESETS[_plain(name)]


def _question(written: object) -> Item:
    entry = _entry(written, _QUESTION, ("key", "text", "when", "answer"))
    return Item(
        entry["key"].strip(),
        entry["text"].strip(),
        _chosen(Moment, "when", entry["when"]),
        _chosen(Form, "answer", entry["answer"]),
        _texts(entry, "options"),
        entry.get("low"),
        entry.get("high"),
        entry.get("required", False),
        _chosen(Audience, "for", entry.get("for", Audience.EVERYBODY)),
    )


def _check(written: object) -> Item:
    entry = _entry(written, _CHECK, tuple(_CHECK))
    return attention_check(entry["stem_id"].strip(), entry["text"], _texts(entry, "options"), entry["right"].strip())


def _entry(written: object, types: Mapping[str, type], needed: tuple[str, ...]) -> dict[str, Any]:
    """A table of the file, with its names in lower case, once they and their values' types are checked."""
    if not isinstance(written, dict):
        raise Refused("It must be a table of names and values.")
    entry = {_plain(name): value for name, value in written.items()}
    for name, value in entry.items():
        if name not in types:
            raise Refused(f"“{name}” is not one of {listed(list(types))}.")
        if type(value) is not types[name]:
            wanted = f"written [[{name}]]" if name in ("question", "check") else _TYPES[types[name]]
            raise Refused(f"“{name}” must be {wanted}.")
    if lacking := [name for name in needed if name not in entry]:
        raise Refused(f"It lacks {listed(lacking)}.")
    return entry


def _texts(entry: Mapping[str, Any], name: str) -> tuple[str, ...]:
    if not all(type(value) in (str, int) for value in entry.get(name, ())):
        raise Refused(f"“{name}” must be a list of texts.")
    return tuple(str(value).strip() for value in entry.get(name, ()))


def _chosen(choices: type[E], name: str, written: str) -> E:
    if _plain(written) not in list(choices):
        raise Refused(f"“{name}” is “{written}”, but must be one of {listed(list(choices))}.")
    return choices(_plain(written))


def _plain(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").split())
