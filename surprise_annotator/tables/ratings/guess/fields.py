"""A sample of a table as fields. A field is a column or, where endings stand side by side, a column from each slot."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from surprise_annotator.tables.input_table import is_blank
from surprise_annotator.tables.ratings.guess.hints import cell_suggests, heading_suggests
from surprise_annotator.tables.ratings.guess.scales import Scale, scale_of
from surprise_annotator.tables.ratings.headings import Spellings, are_positions, in_slot_order, side_by_side, slot_named
from surprise_annotator.tables.ratings.implied_ids import filled_down, is_written_once
from surprise_annotator.tables.ratings.unfold import Ints
from surprise_annotator.tables.ratings.votes import is_mark
from surprise_annotator.tables.reader import Cells, Texts

FEW_ROWS = 20  # In no more than these, ratings can look like anything by chance.

_MOMENT = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}[ T]\d{1,2}:\d\d")
_SAMPLE_CELLS = 200_000
_SAMPLE_ROWS = 6_000
_LONGEST_NAME = 60
_MOST_SOURCES = 200
_AFTER = re.compile(r"(?P<shared>.*[^\W_])[\W_]+(?P<label>[^\W_]+)[\])]?")
_BEFORE = re.compile(r"(?P<label>[^\W_]+)[\W_]+(?P<shared>.+)")


@dataclass(frozen=True, eq=False)
class Field:
    name: str  # as the lead would give it
    places: tuple[int, ...]
    texts: Texts  # one for each row of the sample, or for each slot of each row
    known: str | None  # which of our columns it is by its heading, or by what the lead has said
    is_listed: bool = False  # Its columns share no name, so `name` lists them.

    @cached_property
    def codes(self) -> Ints:
        return pd.factorize(self.texts)[0]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(text for text in self.texts if text)

    @cached_property
    def scale(self) -> Scale | None:
        return scale_of(self.counts) if len(self.counts) < 200 else None

    @cached_property
    def is_numbers(self) -> bool:
        return all(re.fullmatch(r"[-+\d.,]+", text) or is_blank(text) for text in self.counts)

    @cached_property
    def is_prose(self) -> bool:
        return 2 * sum(len(text) > _LONGEST_NAME or text.count(" ") > 4 for text in self.counts) > len(self.counts)

    @cached_property
    def counts_rows(self) -> bool:
        """Whether the field only numbers the rows, or says when each was written."""
        if all(_MOMENT.match(text) for text in self.counts):
            return True
        numbers = [int(text) for text in self.counts if text.isdecimal() and len(text) < 10]
        is_rising = len(numbers) == len(self.counts) > FEW_ROWS and numbers == sorted(numbers)
        return is_rising and max(self.counts.values()) == 1

    @cached_property
    def names_two_positions(self) -> bool:
        return len(self.counts) == 2 and not self.is_numbers and are_positions(list(self.counts))

    def is_headed_as(self, role: str) -> bool:
        return heading_suggests(self.name, role)

    def is_filled_as(self, role: str) -> bool:
        """Whether the field's names suggest this role. For sources, one typical name is enough. For any other role,
        half of the names must fit."""
        names = list(self.counts)[:_MOST_SOURCES]
        telling = sum(cell_suggests(name, role) for name in names)
        return telling > 0 and (role == "source" or 2 * telling >= len(names))


@dataclass(frozen=True)
class Sample:
    fields: list[Field]
    line: Ints  # for each of a field's texts, its row of the sample
    slots: list[str]  # There are none unless endings stand side by side.
    source: Field | None  # that of the slots


def sample_of(cells: Cells, spellings: Spellings) -> Sample:
    """A sample of the table. Its first rows show what repeats, and rows from all over the table show what else there
    is."""
    half = min(_SAMPLE_ROWS, _SAMPLE_CELLS // max(len(cells.headings), 1)) // 2
    size = len(cells.rows)
    rows = np.arange(size) if size <= 2 * half else np.r_[:half, np.linspace(half, size - 1, half).astype(np.intp)]
    plain = [
        Field(heading, (place,), _tidied(cells.columns[place][rows]), spellings.column_of(heading))
        for place, heading in enumerate(cells.headings)
    ]
    groups, slots = _named_slots(plain, cells.headings, spellings) or _unnamed_slots(plain)
    if not groups:
        return Sample([field for field in plain if field.name], np.arange(len(rows)), [], None)
    stacked = {name: np.column_stack([plain[p].texts for p in places]).ravel() for name, places in groups.items()}
    in_use = next(iter(stacked.values())) != ""
    line = np.repeat(np.arange(len(rows)), len(slots))[in_use]
    fields = [
        Field(name, places, stacked[name][in_use], spellings.column_of(name), is_listed=name == _listed(plain, places))
        for name, places in groups.items()
    ]
    grouped = {place for places in groups.values() for place in places}
    fields += [
        Field(field.name, field.places, field.texts[line], field.known)
        for field in plain
        if field.name and field.places[0] not in grouped
    ]
    return Sample(sorted(fields, key=lambda field: field.places[0]), line, slots, fields[0])


def families(fields: Sequence[Field]) -> tuple[list[str], list[str]]:
    """The names and labels of columns that are headed alike, as `twist_ivy`, `twist_kit`, `sense_ivy`, … are."""
    options = []
    for pattern in (_AFTER, _BEFORE):
        labels: dict[str, list[str]] = defaultdict(list)
        for found in filter(None, (pattern.fullmatch(field.name[:200]) for field in fields)):
            labels[found["shared"]].append(found["label"])
        usual = max(labels.values(), key=len, default=[])
        names = [shared for shared, own in labels.items() if set(own) == set(usual)]
        if len(usual) > 1 and 2 * len(names) * len(usual) > len(fields):
            options.append((names, usual))
    # `ivy_twist` fits both patterns. The names are whichever sound like criteria.
    return max(
        options, key=lambda option: any(cell_suggests(name, "criterion") for name in option[0]), default=([], [])
    )


Groups = tuple[dict[str, tuple[int, ...]], list[str]]  # the places of each field, the sources' first; and the slots


def _named_slots(plain: Sequence[Field], headings: Sequence[str], spellings: Spellings) -> Groups | None:
    groups = side_by_side(headings)

    def merit(shared: str) -> tuple[bool, bool, bool]:
        columns = [plain[place] for place in groups[shared].values()]
        is_words = all(map(_may_be_sources, columns))
        is_headed = heading_suggests(shared, "source") and not any(column.is_prose for column in columns)
        is_alike = all(_are_rivals(columns[0], other) for other in columns[1:] if other.counts)
        fixed = [column for column in columns if len(column.counts) == 1]  # Each of these always had the same source.
        sounds_so = len({*(column.texts[0] for column in fixed)}) > 1 or any(c.is_filled_as("source") for c in fixed)
        is_source = is_headed and (is_words or is_alike)
        return (
            spellings.column_of(shared) == "source",
            is_source,
            is_words and (is_alike or sounds_so) and len(columns) < len(plain),
        )

    source = max(groups, key=merit, default=None)
    if (
        source is None
        or not any(merit(source))
        or (any(field.known == "source" for field in plain) and not merit(source)[0])
    ):
        return None
    slots = in_slot_order(groups[source])
    alike = [source, *(shared for shared in groups if shared != source and groups[shared].keys() == set(slots))]
    return {shared: tuple(groups[shared][slot] for slot in slots) for shared in alike}, slots


def _unnamed_slots(plain: Sequence[Field]) -> Groups:
    """Find slots that have no labels. Columns that share out the same names hold sources, and their ratings follow each
    of them or come in runs."""
    candidates = [field for field in plain if field.name and field.known is None and _may_be_sources(field)][:50]
    sources: list[Field] = []
    for at, first in enumerate(candidates):
        own = [first]
        for other in candidates[at + 1 :]:
            own += [other] if all(_are_rivals(field, other) for field in own) else []
        sources = max(sources, own, key=len)
    if len(sources) < 2:
        return {}, []
    starts, size = [field.places[0] for field in sources], len(sources)
    rated = [field.places[0] for field in plain if field.scale and field.name and not field.is_headed_as("no rating")]
    runs = [tuple(start + step for start in starts) for step in range(1, starts[1] - starts[0])]
    if not (runs := [run for run in runs if set(run) <= set(rated)]):
        runs = [tuple(rated[at : at + size]) for at in range(0, len(rated) - size + 1, size)]
    return {_listed(plain, places): places for places in (tuple(starts), *runs)}, [str(n + 1) for n in range(size)]


def _may_be_sources(field: Field) -> bool:
    if field.is_numbers or field.is_prose or field.scale or len(field.counts) > _MOST_SOURCES:
        return False
    return 2 * sum(bool(slot_named(text)) for text in field.counts) <= len(field.counts)


def _are_rivals(one: Field, other: Field) -> bool:
    """Whether two columns draw on the same names, and seldom have the same one in a row."""
    if len(one.counts) == len(other.counts) == 1 and one.counts.keys() != other.counts.keys():
        return one.is_filled_as("source") or other.is_filled_as("source")  # Each source always had the same slot.
    return bool(one.counts.keys() & other.counts.keys()) and bool(np.mean(one.texts == other.texts) < 0.1)


def as_list(headings: Sequence[str], separator: str = ",") -> str:
    """Write headings as a list. Headings match whatever their punctuation, so a separator inside one can be left
    out."""
    return separator.join(re.sub(r"[,+]", " ", heading) for heading in headings)


def _listed(plain: Sequence[Field], places: Sequence[int]) -> str:
    return as_list([plain[place].name for place in places])


def _tidied(cells: Texts) -> Texts:
    """The cells without their spaces. Names that are written once for a block are filled in, as they will be when
    read."""
    texts = np.array([text.strip() for text in cells], dtype=object)
    written = texts != ""
    if len(texts) and not all(map(is_mark, set(texts))) and not scale_of(Counter(texts)):
        return filled_down(texts, written) if is_written_once(texts, written, np.ones_like(written)) else texts
    return texts
