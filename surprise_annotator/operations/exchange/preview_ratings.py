"""A ratings table beside the tidy table that it becomes, for a lead who is saying which column is which."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from surprise_annotator.errors import Refused
from surprise_annotator.operations.exchange.load_ratings import answered
from surprise_annotator.ratings import ENDING_ID, IDS, Ratings
from surprise_annotator.study.codebook import Codebook
from surprise_annotator.tables.input_table import InputTable
from surprise_annotator.tables.ratings.attributes import with_columns_read
from surprise_annotator.tables.ratings.criteria import table_codebook
from surprise_annotator.tables.ratings.guess.offer import tried_guess
from surprise_annotator.tables.ratings.guess.reading import Guess
from surprise_annotator.tables.ratings.headings import (
    STATUS,
    VOTE_COLUMNS,
    Spellings,
    ratings_columns,
    side_by_side,
    without_prefix,
)
from surprise_annotator.tables.ratings.implied_ids import UNNAMED
from surprise_annotator.tables.ratings.options import TableOptions
from surprise_annotator.tables.ratings.status import status_places
from surprise_annotator.tables.ratings.tidy import lay_out, open_ratings, prepared, ratings_in
from surprise_annotator.tables.ratings.unfold import File
from surprise_annotator.text.words import counted, listed

SHOWN_ROWS = 60
_LABELLED = re.compile(r"(.+?)\s*(?:\[.+\]|_[^_]+)")  # as in twist_ivy and twist [s1|human]

Rows = list[Sequence[object]]


@dataclass(frozen=True)
class Shown:
    headings: Sequence[str]
    rows: Rows


@dataclass(frozen=True)
class RatingsPreview:
    name: str  # of the file that is shown, which in a folder is the first
    file: Shown
    tidy: Shown  # as far as the columns are known
    offered: dict[
        str, str
    ]  # what a column may be said to be: a heading, or a name that several share; with its caption
    criteria: list[str]  # those of them that may be criteria
    found: dict[str, str]  # for each of our columns that is read, the headings that it is read from
    outcome: Ratings | Refused
    guess: Guess | None  # for a table that is refused

    @property
    def summary(self) -> str:
        if isinstance(self.outcome, Refused):
            return ""
        table, left_out = self.outcome.table, self.outcome.left_out
        ballots = len(table.drop_duplicates(self.outcome.ballot_columns))
        stems, sources, annotators = (int(table[name].nunique()) for name in IDS)
        summary = (
            f"{counted(ballots, 'ballot')} from {counted(annotators, 'annotator')}, on {counted(stems, 'stem')} "
            f"and {counted(sources, 'source')}{'' if self.outcome.codebook.criteria else ', with votes alone'}."
        )
        if ENDING_ID in table:
            summary += f" They have {len(table.drop_duplicates(['stem_id', 'source', ENDING_ID])):,} endings in all."
        if models := self.outcome.model_names:
            summary += (
                f" The rows of {listed(sorted(models))} are model-labelled, and do not count in results about people."
            )
        gone = [f"{counted(count, 'ballot')} ({reason})" for reason, count in left_out.items()]
        gone += [f"{counted(count, 'row')} ({reason})" for reason, count in self.outcome.rows_left_out.items()]
        return f"{summary} Left out: {listed(gone)}." if gone else summary


def preview_ratings(
    path: Path,
    own: Codebook | None,
    options: TableOptions,
    scale: tuple[int, int] | None,
    check: Callable[[Ratings, InputTable], None] = lambda _, table: table.check(),
) -> RatingsPreview:
    """Read a table to show what it holds. This raises only if the file is not a table. Any other refusal, such as that
    of `check`, is the outcome."""
    codebook = table_codebook(own, options, scale)
    opened = open_ratings(path, codebook, options)
    laid_out_for, files = lay_out(opened, codebook, options)
    first = files[0]
    outcome: Ratings | Refused
    try:
        ratings, table = ratings_in(opened, codebook, options)
        ratings = with_columns_read(ratings, table, options.by)
        check(ratings, table)
        outcome = answered(ratings)
        tidy = _checked_rows(outcome.with_model_rows())
    except Refused as refusal:
        outcome = refusal
        top = File(first.cells.top(10 * SHOWN_ROWS), first.layout, first.name, first.ids)
        cells = prepared(opened, [top], laid_out_for, options).table.cells.head(SHOWN_ROWS)
        headings = list(dict.fromkeys([*IDS, *map(str, cells)]))
        tidy = Shown(headings, list(cells.reindex(columns=headings, fill_value="?").itertuples(index=False, name=None)))
    shown = first.cells.top(SHOWN_ROWS)
    shown = shown.of_columns([column for column in shown.named if column[0] not in shown.made_from])
    rows: Rows = list(zip(shown.rows.tolist(), *shown.columns.values(), strict=True))
    offered = _offered(shown.headings)
    return RatingsPreview(
        first.name or path.name,
        Shown(["Row", *shown.headings], rows),
        tidy,
        offered,
        _possible_criteria(first),
        _found(first, laid_out_for, tidy.headings),
        outcome,
        tried_guess(opened, own, options, scale) if isinstance(outcome, Refused) else None,
    )


def _checked_rows(ratings: Ratings) -> Shown:
    table = ratings.table.head(SHOWN_ROWS)
    in_use = (ratings.table.notna() & (ratings.table != "")).any()
    headings = [str(name) for name in table if in_use[str(name)] or name in ratings.codebook.keys]
    return Shown(headings, [[_cell(value) for value in row] for row in table[headings].itertuples(index=False)])


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if math.isnan(value) else int(value) if value.is_integer() else value
    return value


def _offered(headings: Sequence[str]) -> dict[str, str]:
    groups = {shared: list(places.values()) for shared, places in side_by_side(headings).items()}
    offered = {shared: _together([headings[place] for place in places]) for shared, places in groups.items()}
    return offered | {heading: heading for heading in headings if heading}


def _together(headings: Sequence[str]) -> str:
    return ", ".join(headings) if len(headings) <= 2 else f"{headings[0]} … {headings[-1]}"


def _possible_criteria(file: File) -> list[str]:
    cells, layout = file.cells, file.layout
    if layout.by_criterion:
        asked = cells.columns[layout.places(layout.parts[0])["criterion"][0]]
        return list(filter(None, dict.fromkeys(text.strip() for text in dict.fromkeys(asked))))[:200]
    ours = (*IDS, ENDING_ID, *VOTE_COLUMNS, "seconds", "comment", "model")
    taken = {place for part in layout.parts for name in ours for place in layout.places(part).get(name, ())}
    derived = {*cells.made_from, *(heading for headings in cells.made_from.values() for heading in headings)}
    taken |= {place for place, heading in enumerate(cells.headings) if heading in derived}
    groups = side_by_side(cells.headings)
    grouped = {place for places in groups.values() for place in places.values()} if layout.has_slots else set()
    names = [without_prefix(shared) for shared, places in groups.items() if taken.isdisjoint(places.values())]
    if first := next(iter(layout.positions), layout.parts[0].label).rstrip("0123456789"):  # as the s of twist_s1
        names = [re.sub(rf"[\W_]+{re.escape(first)}$", "", name) for name in names]
    plain = [heading for place, heading in enumerate(cells.headings) if heading and place not in taken | grouped]
    starts = Counter(found[1] for heading in plain if (found := _LABELLED.fullmatch(heading[:200])))
    if len(layout.parts) == 1 and layout.columns >= set(IDS):  # with an ending in each row, a criterion is one column
        return list(dict.fromkeys(plain))
    return list(dict.fromkeys([*names, *(start for start, count in starts.items() if count > 1), *plain]))


def _found(file: File, codebook: Codebook, tidy: Sequence[str]) -> dict[str, str]:
    cells, layout = file.cells, file.layout
    found = {name: "there is none" if value == UNNAMED else "the file’s name" for name, value in file.ids.items()}
    for name in layout.columns:
        by_part = dict.fromkeys(layout.places(part).get(name, ()) for part in layout.parts)
        headings = [" + ".join(cells.headings[place] for place in places) for places in by_part if places]
        if made_from := next((cells.made_from[heading] for heading in headings if heading in cells.made_from), ()):
            headings = [f"from {_together(made_from)}"]
        found[name] = _together(headings) or "in the headings"
    if statuses := list(status_places(cells, Spellings(ratings_columns(codebook), {}))):
        found.setdefault(STATUS, _together([cells.headings[place] for place in statuses]))
    if layout.by_criterion:
        found |= {key: "in rows of its own" for key in codebook.keys if key in tidy}
    return found
