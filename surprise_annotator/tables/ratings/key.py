"""A blinded sheet, whose headings give only positions, read by the column that says which source stood where."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import ascii_uppercase

import numpy as np
import pandas as pd

from surprise_annotator.errors import Refused
from surprise_annotator.tables.columns import folded
from surprise_annotator.tables.input_table import MAX_PROBLEMS, NO_SUCH_COLUMN, Problem, is_blank, is_ticked, quoted
from surprise_annotator.tables.ratings.headings import in_slot_order, pieces, place_among
from surprise_annotator.tables.ratings.layout import Layout, is_yes_or_no
from surprise_annotator.tables.reader import Cells, Texts, unfit_headings


def with_key(cells: Cells, layout: Layout, key: Mapping[str, str]) -> Cells:
    """The table with a column of sources for each of its positions."""
    (heading, named), *others = key.items()
    sources = pieces(named, ",")
    if others or len(set(map(folded, sources))) < max(len(sources), 2):
        raise Refused("A key is one column. Name all its sources, and first the one whose position it gives.")
    if (place := cells.place_of(heading)) is None:
        raise unfit_headings(cells.name, cells.headings, [Problem(None, heading, NO_SUCH_COLUMN)], ())
    heading, keys = cells.headings[place], cells.columns[place]
    if layout.is_form:
        raise Refused(f"{cells.name} has several stems in a row, so one key cannot say which source stood where.")
    # Where the table has columns of sources, it is they that hold the positions.
    in_rows = [part.places["source"][0] for part in layout.parts if "source" in part.places]
    if len(layout.parts) > 1 and "source" in layout.columns and not layout.positions:
        raise Refused(f"{cells.name} says which source stood where, so it needs no key.")
    positions = layout.positions or _positions_in(cells.columns[in_rows[0]] if in_rows else keys, sources)
    if len(in_rows) > 1 and not _holds_only(keys, positions):
        in_order = zip(in_rows, positions, strict=True)
        if not all(_holds_only(cells.columns[slot], [position]) for slot, position in in_order):
            raise Refused(
                f"Each cell of the key must name one of {', '.join(map(quoted, positions))}. In {cells.name} these "
                "change places, so any other wording could be read in two ways."
            )
    if len(positions) != len(sources):
        found = f"has {len(positions)}: {', '.join(map(quoted, positions[:12]))}" if positions else "shows none"
        raise Refused(f"A key to {len(sources)} sources needs as many positions, and {cells.name} {found}.")

    codes, distinct = pd.factorize(keys)
    orders = [_order(text, heading, positions, sources) for text in distinct]
    cause = f"does not say which source stood where. Write the sources in their order, as in {'|'.join(sources)}."
    problems = [
        Problem(int(cells.rows[row]), heading, f"{quoted(keys[row])} {cause}")
        for row in np.flatnonzero(np.array([not order for order in orders], dtype=bool)[codes])[:MAX_PROBLEMS]
    ]
    names = np.array([order or sources for order in orders], dtype=object).reshape(-1, len(sources))[codes]
    new = {} if in_rows else {f"source [{label}]": names[:, at] for at, label in enumerate(positions)}
    for slot in in_rows:
        codes, labels = pd.factorize(cells.columns[slot])
        stands = np.array([place_among(label, positions) for label in labels], dtype=np.intp)[codes]
        new[cells.headings[slot]] = np.where(stands, names[np.arange(len(names)), stands - 1], "")
    return replace(
        cells.with_columns(new),
        problems=[*cells.problems, *problems],
        made_from={**cells.made_from, **dict.fromkeys(new, (heading,))},
    )


def _holds_only(texts: Texts, labels: Sequence[str]) -> bool:
    return {folded(text) for text in pd.unique(texts) if not is_blank(text)} <= set(map(folded, labels))


def _order(text: str, heading: str, positions: Sequence[str], sources: Sequence[str]) -> list[str]:
    """The source in each position, or nothing if the key's cell leaves that open.

    The cell may list all the sources. Of two, it may instead give a position, a source, or a yes or no. The heading
    can then say which source or position is meant, as `bot_side`, `s2_is` and `human_first` do.
    """
    named = _named_in(text, sources)
    if sorted(named) == sorted(sources):
        return named if _named_in(text, positions) in ([], list(positions)) else []
    if len(sources) > 2:
        return []
    headed = _named_in(heading, sources)
    source = headed[0] if len(headed) == 1 else sources[0]
    places = {place_among(word, positions) for word in re.findall(r"[^\W_]+", heading)} - {0}
    if len(places) == 1 == len(headed) and is_yes_or_no(text.strip()):
        is_first = is_ticked(text) == (places == {1})
    elif place := place_among(text, positions):
        is_first = place == 1
    elif named and folded(text) == folded(named[0]):
        source, is_first = named[0], places != {2}
    else:
        return []
    return list(sources if is_first == (source == sources[0]) else reversed(sources))


def _named_in(text: str, names: Sequence[str]) -> list[str]:
    """The names that appear in the text as whole words, in the order in which they appear."""
    spelt = {name.casefold(): name for name in sorted(names, key=len, reverse=True)}
    found = re.findall(rf"(?<![^\W_])({'|'.join(map(re.escape, spelt))})(?![^\W_])", text.casefold())
    return [spelt[name] for name in found]


def _positions_in(texts: Texts, sources: Sequence[str]) -> list[str]:
    spelt = {folded(text): text.strip() for text in pd.unique(texts) if not is_blank(text)}
    if all(_named_in(text, sources) for text in spelt.values()):
        return list(ascii_uppercase[: len(sources)])
    return in_slot_order(sorted(spelt.values(), key=folded))
