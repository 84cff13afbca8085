"""Potato's export as a sheet: a row per line, with the stem and the sources that its instance id names."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase

from surprise_annotator.errors import Refused
from surprise_annotator.tables.crowd.names import PAGE_ID
from surprise_annotator.tables.formats.records import Record, add_answer, not_throughout, records_sheet
from surprise_annotator.tables.formats.sheet import Sheet, ToolExport, cell_text
from surprise_annotator.tables.input_table import quoted

_VERSION_1 = "label_annotations"
_TYPED = ("text_box", "number", "slider", "select-one")  # inputs whose answer is the value, not the label
_NO_ANSWER = ("bad_text", "free_response")
_UNTOUCHED_SLIDER = (
    "Potato 1 saves a slider that nobody touched as an answer, so its sliders cannot be read. "
    "Ask with a likert or radio schema, or use Potato 2."
)


def potato_sheet(path: Path, records: Sequence[Record]) -> Sheet | None:
    """The export as a sheet, or None for JSON that does not come from Potato."""
    first = records[0] if records else {}
    if "instance_id" not in first or not first.keys() & {"labels", _VERSION_1}:
        return None
    rows, places, unnamed = [], [], []
    unusable: dict[str, str] = {}
    try:
        for number, record in enumerate(records, start=1):
            if not (answers := _answers(record["labels" if "labels" in record else _VERSION_1])):
                continue
            instance = cell_text(record["instance_id"])
            if not (shown := _shown(instance)):
                unnamed.append((number, instance))
                continue
            unusable |= dict.fromkeys(record.get(_VERSION_1, {}).get("slider", ()), _UNTOUCHED_SLIDER)
            rows.append({**answers, **shown, "annotator": record["user_id"]})
            places.append(f"line {number}")
    except (AttributeError, KeyError, TypeError) as error:
        raise not_throughout(path, "Potato") from error
    if unnamed and not rows:
        number, instance = unnamed[0]
        if PAGE_ID.fullmatch(instance):
            raise Refused(
                f"{path} is from a Potato project that a study wrote, and only that study knows its sources. "
                "Import it there."
            )
        raise Refused(
            f"{path}, line {number}: the instance id {quoted(instance)} does not say which stem and source it is. "
            "In this file, replace each by STEM|SOURCE, or for a whole stem by STEM|SOURCE|SOURCE|…, in the order "
            "shown. Never give such ids to Potato itself, because readers could see them."
        )
    if not rows:
        raise Refused(f"{path} is an export from Potato with no submitted annotation in it.")
    left_out = Counter("on no stem, such as a consent page or an attention check" for _ in unnamed)
    return records_sheet(path, rows, places, ToolExport(left_out, unusable=unusable))


def _shown(instance: str) -> Record:
    """The stem and sources that an instance id names, or nothing if it names none."""
    stem_id, *sources = instance.split("|")
    if len(sources) > 1:
        slots = {f"source_{slot}": source for slot, source in zip(ascii_uppercase, sources, strict=False)}
        return {"stem_id": stem_id, **slots}
    return {"stem_id": stem_id, "source": sources[0]} if sources else {}


def _answers(schemas: Record) -> Record:
    answers: Record = {}
    for schema, labels in schemas.items():
        for label, value in labels.items():
            if label in _TYPED:
                add_answer(answers, schema, value)
            elif value is not False and value not in (None, "", "false") and label not in _NO_ANSWER:
                # The export does not say which kind of schema this is. In a likert or radio the label is the
                # answer; in a multirate it is the criterion. Only the name that is one of our columns is read.
                add_answer(answers, schema, label.removeprefix("scale_"))
                if label not in (value, schema) and value != f"{schema}:::{label}":
                    add_answer(answers, label, value)
    return answers
