"""A layout at work: a file's cells become the rows of the tidy table, each of which knows where it came from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from surprise_annotator.ratings import IDS
from surprise_annotator.tables.columns import WantedColumn, folded
from surprise_annotator.tables.formats.limits import check_shape
from surprise_annotator.tables.input_table import MAX_PROBLEMS, InputTable, Problem, as_id, is_blank, quoted
from surprise_annotator.tables.ratings.headings import VOTE_COLUMNS
from surprise_annotator.tables.ratings.layout import Layout, Part, Places
from surprise_annotator.tables.reader import Cells, Texts
from surprise_annotator.text.words import listed

Ints = NDArray[np.intp]

_ASKED = (*VOTE_COLUMNS, "comment")  # besides the criteria, what a row of its own may be for


@dataclass(frozen=True, eq=False)
class File:
    """One table, which may be one of a folder's."""

    cells: Cells
    layout: Layout
    name: str = ""  # only in a folder
    annotator: str = ""  # for a file that has no column of annotators


@dataclass(frozen=True, eq=False)
class RowOrigin:
    """The part of a file that some of the tidy rows come from."""

    file: File
    part: Part
    number: int  # among the parts of a row, from 1

    def heading(self, column: str) -> str:
        places = self.file.layout.places(self.part).get(column, ())
        return "+".join(self.file.cells.headings[place] for place in places) or column

    def place(self, row: int) -> str:
        number, places = int(self.file.cells.rows[row]), self.file.cells.sheet.places
        place = places[number - 1] if places else f"row {number}"
        return f"{self.file.name}, {place}" if self.file.name else place


@dataclass(eq=False)
class Unfolded(InputTable):
    """The tidy table as text, with rows numbered from 0. Its complaints name the file's own rows and headings."""

    origins: Sequence[RowOrigin] = ()
    origin: Ints = field(default_factory=lambda: np.zeros(0, np.intp))  # for each row, its place among `origins`
    row: Ints = field(default_factory=lambda: np.zeros(0, np.intp))  # and among its file's rows
    # With a row per criterion, each column's cells come from other rows of the file.
    row_of_answer: dict[str, Ints] = field(default_factory=dict)
    unread_criteria: dict[str, int] = field(default_factory=dict)  # the others that rows are for, with how many

    def complain(self, rows: Iterable[int], column: str, cause: str) -> None:
        for row in islice(rows, max(MAX_PROBLEMS - len(self.problems), 0)):
            origin, at, name = self.origin_of(row), self.row[row], column
            if column in self.row_of_answer and self.row_of_answer[column][row] >= 0:
                at, name = self.row_of_answer[column][row], "rating"
            self.problems.append(
                Problem(int(origin.file.cells.rows[at]), origin.heading(name), cause, origin.place(at))
            )

    def place(self, row: int) -> str:
        return self.origin_of(row).place(self.row[row])

    def origin_of(self, row: int) -> RowOrigin:
        return self.origins[int(self.origin[row])]

    def source_of(self, row: int) -> str:
        return as_id(str(self.cells["source"].iloc[row]))


def unfold(name: str, files: Sequence[File], wanted: Sequence[WantedColumn], chosen: Mapping[str, str]) -> Unfolded:
    origins = [RowOrigin(file, part, n) for file in files for n, part in enumerate(file.layout.parts, start=1)]
    names = [column.name for column in wanted if any(column.name in file.layout.columns for file in files)]
    if any(file.annotator for file in files) and "annotator" not in names:
        names.insert(2, "annotator")
    taken = [_rows_in_use(origin) for origin in origins]
    check_shape(name, sum(map(len, taken)), len(names))
    origin = np.repeat(np.arange(len(origins)), list(map(len, taken)))
    row = np.concatenate(taken)
    file_number = np.repeat(np.arange(len(files)), [len(file.layout.parts) for file in files])[origin]
    # Parts are gathered one after another. Where a row has several, they must be brought together again.
    order = np.lexsort((row, file_number)) if len(origins) > len(files) else slice(None)
    cells = {}
    for column in names:
        parts = [_texts(each, column, rows) for each, rows in zip(origins, taken, strict=True)]
        cells[column] = parts[0] if len(parts) == 1 else np.concatenate(parts)[order]
    table = Unfolded(
        name,
        pd.DataFrame(cells, dtype=object, copy=False),
        {column: origins[0].heading(column) for column in names},
        pd.DataFrame(),
        [problem for file in files for problem in _problems(file)],
        origins=origins,
        origin=origin[order],
        row=row[order],
    )
    if any(file.layout.by_criterion for file in files) and len(table.cells):
        _gather_criteria(table, wanted, chosen)
    return table


def codes_of(*columns: "pd.Series[Any] | Texts | Ints") -> Ints:
    """A number for each row, from 0 in order of appearance, which rows share if they are alike in every column."""
    codes = np.zeros(len(columns[0]), dtype=np.intp)
    for column in columns:
        own, distinct = pd.factorize(np.asarray(column))
        codes = pd.factorize(codes * len(distinct) + own)[0] if codes.any() else own
    return codes


def first_rows(codes: Ints) -> Ints:
    """The first row that has each code."""
    first = np.zeros(codes.max(initial=-1) + 1, dtype=np.intp)
    first[codes[::-1]] = np.arange(len(codes))[::-1]  # backwards, as the last assignment to a place stays
    return first


def first_among(codes: Ints, rows: Ints, otherwise: Ints) -> Ints:
    """For each code, the first of `rows` that has it, or else its entry in `otherwise`."""
    first = otherwise.copy()
    first[codes[rows[::-1]]] = rows[::-1]
    return first


def _rows_in_use(origin: RowOrigin) -> Ints:
    """The file's rows in which this part holds anything: a stem may have fewer endings than there are slots."""
    cells, layout, part = origin.file.cells, origin.file.layout, origin.part
    if len(layout.parts) == 1 or not part.places:
        return np.arange(len(cells.rows))
    used = np.zeros(len(cells.rows), dtype=bool)
    for column, places in part.places.items():
        for place in places:
            if column not in ("position", "seconds") and not used.all():
                texts = pd.Series(cells.columns[place])
                # R writes NA for an empty slot. But “none” may well be a source, or a point on the scale.
                nothing = [text for text in texts.unique() if is_blank(text) and folded(text) != "none"]
                used |= ~texts.isin(nothing).to_numpy()
    return np.flatnonzero(used)


def _texts(origin: RowOrigin, column: str, rows: Ints) -> Texts:
    if places := origin.file.layout.places(origin.part).get(column):
        return _joined(origin.file.cells, places, rows)
    default = origin.file.annotator if column == "annotator" else ""
    texts = np.empty(len(rows), dtype=object)
    texts.fill(origin.part.ids.get(column, default))
    return texts


def _joined(cells: Cells, places: Places, rows: Ints) -> Texts:
    columns = [cells.columns[place] for place in places]
    if len(rows) < len(cells.rows):
        columns = [column[rows] for column in columns]
    if len(columns) == 1:
        return columns[0]
    codes = codes_of(*columns)
    distinct = zip(*(column[first_rows(codes)] for column in columns), strict=True)
    return np.array(["+".join(filter(None, map(str.strip, texts))) for texts in distinct], dtype=object)[codes]


def _problems(file: File) -> list[Problem]:
    """The faults in the file's rows, less those of rows and columns that are not read."""
    cells, layout = file.cells, file.layout
    if not cells.problems:
        return []
    read = {cells.headings[p] for part in layout.parts for places in layout.places(part).values() for p in places}
    rows = set(cells.rows.tolist())
    return [
        Problem(each.row, each.column, each.cause, f"{file.name}, row {each.row}" if file.name else "")
        for each in cells.problems
        if each.row in rows and (not each.column or each.column in read)
    ]


def _gather_criteria(table: Unfolded, wanted: Sequence[WantedColumn], chosen: Mapping[str, str]) -> None:
    """Turn a row per criterion into a column per criterion."""
    cells = {str(column): texts.to_numpy() for column, texts in table.cells.items()}
    asked, questions = pd.factorize(cells.pop("criterion"))
    answers = cells.pop("rating", np.full(len(asked), "", dtype=object))
    ending = _endings(table, [cells[name] for name in (*IDS, "ballot") if name in cells])
    first = first_rows(ending)
    gathered = {column: _one_per_ending(table, column, texts, ending, first) for column, texts in cells.items()}
    row_of_answer = {}
    unread = dict(zip(questions, np.bincount(asked).tolist(), strict=True))
    for column in wanted:
        if column.name in cells or column.name in IDS or not (column.required or column.name in _ASKED):
            continue
        names = [chosen[column.name]] if column.name in chosen else [column.name, *column.aliases, *column.last_resorts]
        fits = [n for n, question in enumerate(questions) if folded(question) in set(map(folded, names)) - {""}]
        if not fits:
            if column.required and names != [""]:
                held = listed([quoted(question) for question in questions])
                cause = f"No row is for the criterion {quoted(names[0])}. They are for {held}."
                table.problems.append(Problem(None, table.headings["criterion"], cause))
            continue
        for number in fits:
            unread.pop(questions[number], None)
        rows = np.flatnonzero(np.isin(asked, fits, kind="sort"))
        giver = first_among(ending, rows, np.full(len(first), -1))
        for row in rows[giver[ending[rows]] != rows][:MAX_PROBLEMS]:
            table.complain([row], "criterion", f"It repeats {table.place(giver[ending[row]])}. Keep one.")
        gathered[column.name] = np.where(giver >= 0, answers[giver], "")
        row_of_answer[column.name] = np.where(giver >= 0, table.row[giver], -1)
    table.cells = pd.DataFrame(
        {each.name: gathered[each.name] for each in wanted if each.name in gathered}, dtype=object
    )
    table.unread_criteria = unread
    table.origin, table.row, table.row_of_answer = table.origin[first], table.row[first], row_of_answer


def _endings(table: Unfolded, ids: Sequence[Texts]) -> Ints:
    """A number for each row, from 0, which the rows about one ending on one ballot share."""
    if any(origin.file.layout.has_slots for origin in table.origins):
        # With slots, the same ending may be met again beside other ones.
        return codes_of(*map(_id_codes, ids), endings_shown(table, in_order=False))
    # An ending's rows mostly stand together, and then only the first of each run need be looked up.
    opens_run = np.ones(len(table.row), dtype=bool)
    opens_run[1:] = np.logical_or.reduce([texts[1:] != texts[:-1] for texts in ids])
    run: Ints = np.cumsum(opens_run) - 1
    return codes_of(*(_id_codes(texts[opens_run]) for texts in ids))[run]


def _id_codes(texts: Texts) -> Ints:
    codes, distinct = pd.factorize(texts)
    return codes_of(np.array([as_id(text) for text in distinct], dtype=object))[codes]


def file_rows(table: Unfolded) -> Ints:
    """A number for each row, from 0, which the parts of one of the file's rows share."""
    files = {id(origin.file): number for number, origin in enumerate(table.origins)}
    return codes_of(np.array([files[id(origin.file)] for origin in table.origins])[table.origin], table.row)


def endings_shown(table: Unfolded, in_order: bool) -> Texts:
    """For each row, all the sources in its row of the file, as one text."""
    line = file_rows(table)
    sources = table.texts("source").to_numpy()[np.argsort(line, kind="stable")].tolist()
    ends = np.cumsum(np.bincount(line)).tolist()
    shown = (sources[start:end] for start, end in zip([0, *ends], ends, strict=False))
    return np.array(["\n".join(each if in_order else sorted(each)) for each in shown], dtype=object)[line]


def _one_per_ending(table: Unfolded, column: str, texts: Texts, ending: Ints, first: Ints) -> Texts:
    """What an ending's rows say in a column other than the rating. It is enough that one of them says it."""
    if column in (*IDS, "ballot"):
        return texts[first]
    said = np.flatnonzero(texts != "")
    giver = first_among(ending, said, first)
    gathered = texts[giver]
    for row in said[texts[said] != gathered[ending[said]]]:
        if column == "comment":
            if texts[row] not in gathered[ending[row]]:
                gathered[ending[row]] += f"\n{texts[row]}"
        elif column != "seconds" and len(table.problems) < MAX_PROBLEMS:
            cause = f"It differs from {table.place(giver[ending[row]])}, which is about the same ending."
            table.complain([row], column, cause)
    return gathered
