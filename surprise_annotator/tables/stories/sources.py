"""Which columns of a wide table are sources, and what is done to the texts of a table or a folder as a whole."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import Any

import pandas as pd

from surprise_annotator.errors import Refused
from surprise_annotator.study.codebook import fold
from surprise_annotator.study.ids import plain_id
from surprise_annotator.study.stems import Stem, word_count
from surprise_annotator.tables.formats.in_a_cell import json_text, parsed_json
from surprise_annotator.tables.formats.limits import check_shape
from surprise_annotator.tables.input_table import as_id, quoted
from surprise_annotator.tables.ratings.headings import are_positions, side_by_side
from surprise_annotator.text.words import listed
from surprise_annotator.text.wrapping import unwrapped, wrap_width

# Taken for a source, a lead's own column would be shown to annotators as an ending.
_NO_SOURCE = re.compile(
    r"(note|remark|comment|genre|link|url|word)s?|year|date|wordcount|status|originaltitle|origin|summary|synopsis"
)
_KEY = re.compile(r"(?<![a-z])(key|side|slot|order|human)(?![a-z])")
_SOURCE_KEYS = ("source", "model", "system", "author")
_FEW_WORDS = 5
_PROSE_WORDS = 20
_SENTENCE_END = re.compile(r"[.!?…。！？][”’\"'»」)]*$")


def joined_sentences(cell: str) -> str:
    """A stem may come as a JSON list of its sentences."""
    sentences = parsed_json(cell)
    is_text = isinstance(sentences, list) and len(sentences) > 1 and all(isinstance(one, str) for one in sentences)
    return " ".join(json_text(sentence).strip() for sentence in sentences) if is_text else cell


def with_nested_endings(others: pd.DataFrame, name: str) -> pd.DataFrame:
    """The columns with any that holds JSON spread out, so that no JSON goes out as the text of an ending."""
    spread = []
    for heading, cells in others.items():
        values: list[Any] = [parsed_json(cell.strip()) if cell.strip() else {} for cell in cells]
        if not any(values) or None in values:
            spread.append(cells.to_frame())
            continue
        records = [dict(_named_texts(str(heading), value)) for value in values]
        check_shape(name, len(records), len(set().union(*records)))
        spread.append(pd.DataFrame(records, index=others.index, dtype=object).fillna(""))
    return pd.concat(spread, axis="columns") if spread else others


def _named_texts(heading: str, value: Any) -> Iterator[tuple[str, str]]:
    """Each text of an object under its key. An item of a list is under the source that it names, or else its number."""
    entries = value.items() if isinstance(value, dict) else ((f"{heading}_{n}", v) for n, v in enumerate(value, 1))
    seen: Counter[str] = Counter()
    for key, item in entries:
        if isinstance(item, dict):
            key = next((item[name] for name in _SOURCE_KEYS if name in item), key)
            item = max((text for text in item.values() if isinstance(text, str)), key=len, default="")
        seen[source := as_id(json_text(key))] += 1
        if not isinstance(item, list):
            yield (source if seen[source] == 1 else f"{source}_{seen[source]}"), json_text(item)


def source_columns(columns: Sequence[tuple[str, Sequence[str]]]) -> list[int]:
    """The places of the columns that hold endings, judged by these headings and their cells."""
    texts = {
        place: [cell.strip() for cell in cells if cell.strip()]
        for place, (heading, cells) in enumerate(columns)
        if _may_be_source(heading, cells)
    }
    words = {place: median(map(word_count, cells[:200])) for place, cells in texts.items() if cells}
    sentences = {
        place for place in words if 2 * sum(map(bool, map(_SENTENCE_END.search, texts[place]))) > len(texts[place])
    }
    few = {place for place, count in words.items() if count <= _FEW_WORDS}
    if max(words.values(), default=0) >= _PROSE_WORDS:
        return [place for place in words if place not in few]
    # Where all are short, the endings are the ones that read as sentences.
    return [place for place in words if place in sentences or place not in few] or list(words)


def refuse_positions(name: str, sources: Sequence[str], others: pd.DataFrame) -> None:
    """Refuse a blinded sheet, in which the endings are shuffled and a further column says whose each one is."""
    if len(sources) < 2 or not are_positions(sources):
        return
    varying = [str(heading) for heading, cells in others.items() if heading not in sources and cells.nunique() > 1]
    keys = [heading for heading in varying if _KEY.search(heading.lower())]
    keys += [varying[min(at.values())] for shared, at in side_by_side(varying).items() if fold(shared) in _SOURCE_KEYS]
    if keys:
        raise Refused(
            f"In {name}, {listed(list(map(quoted, sources)))} look like positions, and {quoted(keys[0])} like the key "
            "to them. Put each source’s endings in a column that is headed with its name. The study shuffles them."
        )


def _may_be_source(heading: str, cells: Sequence[str]) -> bool:
    if not heading:  # pandas and R write their row numbers under a blank heading
        return not all(cell.isdigit() or not cell.strip() for cell in cells)
    if fold(heading) in ("author", "authors"):  # their names, or the endings that they wrote
        return any(word_count(cell) > _FEW_WORDS for cell in cells)
    return not _NO_SOURCE.fullmatch(fold(heading))


def lookalikes(names: Iterable[str]) -> list[str]:
    """A sentence for each name that differs from an earlier one only in letter case or width."""
    first: dict[str, str] = {}
    return [
        f"{quoted(name)} differs from {quoted(twin)} only in letter case or width. Use the same spelling, or make them "
        "clearly different."
        for name in dict.fromkeys(names)
        if (twin := first.setdefault(plain_id(name), name)) != name
    ]


def without_hard_wraps(stems: Sequence[Stem]) -> tuple[Stem, ...]:
    widths: dict[str, int] = {}
    for ending in (ending for stem in stems for ending in stem.endings):
        if width := wrap_width(ending.text):
            widths[ending.source] = max(width, widths.get(ending.source, 0))
    return tuple(
        stem
        if stem.cut or stem.breaks  # it comes from a study, which keeps places in its text
        else replace(
            stem,
            text=unwrapped(stem.text),
            endings=tuple(
                replace(ending, text=unwrapped(ending.text, widths.get(ending.source))) for ending in stem.endings
            ),
        )
        for stem in stems
    )
