"""A blinded sheet, whose headings give only positions, read by the column that says which source stood where."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from surprise_annotator.errors import Refused
from surprise_annotator.tables.columns import folded
from surprise_annotator.tables.input_table import MAX_PROBLEMS, NO_SUCH_COLUMN, Problem, is_blank, quoted
from surprise_annotator.tables.ratings.headings import in_slot_order, pieces, place_among
from surprise_annotator.tables.ratings.layout import Layout
from surprise_annotator.tables.reader import Cells, Texts, unfit_headings


def with_key(cells: Cells, layout: Layout, key: Mapping[str, str]) -> Cells:
    """The table with a column of sources for each of its two positions.

    A cell of the key names the position of the first source. Or else it names the source in the first position.
    """
    (heading, named), *others = key.items()
    sources = pieces(named, ",")
    if others or len(sources) != 2 or folded(sources[0]) == folded(sources[1]):
        raise Refused("A key is one column, and tells two sources apart. Name first the one whose position it gives.")
    if (place := cells.place_of(heading)) is None:
        raise unfit_headings(cells.name, cells.headings, [Problem(None, heading, NO_SUCH_COLUMN)], ())
    heading, keys = cells.headings[place], cells.columns[place]
    # With a row per ending, the column of sources holds the positions.
    in_rows = next((part.places["source"][0] for part in layout.parts[:1] if "source" in part.places), None)
    if len(layout.parts) > 1 and "source" in layout.columns:
        raise Refused(f"{cells.name} says which source stood where, so it needs no key.")
    positions = layout.positions or _positions_in(keys if in_rows is None else cells.columns[in_rows], sources)
    if len(positions) != 2:
        found = f"has {len(positions)}: {', '.join(map(quoted, positions[:12]))}" if positions else "shows none"
        raise Refused(f"A key tells two positions apart, and {cells.name} {found}.")

    first_stands = _places(keys, positions, sources)
    cause = f"is neither {quoted(positions[0])} nor {quoted(positions[1])}, so it does not say where a source stood."
    problems = [
        Problem(int(cells.rows[row]), heading, f"{quoted(keys[row])} {cause}")
        for row in np.flatnonzero(first_stands == 0)[:MAX_PROBLEMS]
    ]
    names = np.array(sources, dtype=object)
    if in_rows is None:
        new = {
            f"source [{label}]": names[(np.maximum(first_stands, 1) != number).astype(int)]
            for number, label in enumerate(positions, start=1)
        }
    else:
        stands = _places(cells.columns[in_rows], positions, ())
        new = {cells.headings[in_rows]: np.where(stands, names[(first_stands != stands).astype(int)], "")}
    return replace(
        cells.with_columns(new),
        problems=[*cells.problems, *problems],
        made_from={**cells.made_from, **dict.fromkeys(new, (heading,))},
    )


def _positions_in(texts: Texts, sources: Sequence[str]) -> list[str]:
    spelt = {folded(text): text.strip() for text in pd.unique(texts) if not is_blank(text)}
    if spelt.keys() <= set(map(folded, sources)):
        return ["A", "B"]
    return in_slot_order(sorted(spelt.values(), key=folded))


def _places(texts: Texts, positions: Sequence[str], sources: Sequence[str]) -> NDArray[np.intp]:
    """For each cell, which of the positions it names, from 1, or 0 for neither."""
    codes, distinct = pd.factorize(texts)
    by_source = {folded(source): number for number, source in enumerate(sources, start=1)}
    places = [place_among(text, positions) or by_source.get(folded(text), 0) for text in distinct]
    return np.array(places, dtype=np.intp)[codes]
