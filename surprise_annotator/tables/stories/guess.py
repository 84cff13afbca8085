"""A guess at the columns of a stories table that was refused."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from statistics import median

from surprise_annotator.study.stems import word_count
from surprise_annotator.tables.reader import read_table
from surprise_annotator.tables.stories.table import STORY_COLUMNS

Column = tuple[str, list[str]]  # a heading and its cells

_FEW_WORDS = 4
_ID = re.compile(r"(?i)id\b|_id|key|no\b|number")
_STEM = re.compile(r"(?i)stem|prompt|context|begin|open|start|premise|setup|prefix|body")
_SOURCE = re.compile(r"(?i)source|system|model|author|writer|method")


def guess_columns(path: Path, chosen: Mapping[str, str]) -> dict[str, str]:
    """Headings for those of our columns that were not found. There are none if the rows do not look like stories."""
    wanted = [replace(column, required=False) for column in STORY_COLUMNS]
    table = read_table(path, wanted, chosen, others=True, prose=True)
    rows = len(table.cells)
    found = {name: (heading, table.texts(name).tolist()) for name, heading in table.headings.items()}
    others = [(str(heading), [cell.strip() for cell in cells]) for heading, cells in table.others.items() if heading]
    free = [(heading, cells) for heading, cells in others if any(cells)]
    prose = [column for column in free if median(map(word_count, [*filter(None, column[1])][:50])) > _FEW_WORDS]
    names = [column for column in free if column not in prose and all(column[1])]
    stem = found.get("stem") or min(prose, key=lambda c: (_distinct(c), not _STEM.search(c[0])), default=None)
    if stem is None:
        return {}
    fitting = [column for column in names if _distinct(column) == _distinct(stem) == _distinct(column, stem)]
    stem_id = found.get("stem_id") or max(fitting, key=lambda column: bool(_ID.search(column[0])), default=None)
    if stem_id is None:
        return {}
    guess = {"stem_id": stem_id[0], "stem": stem[0]}
    if _distinct(stem_id) == rows:
        guess["stem"] = "+".join(_sentences(stem, prose))
    else:
        sources = [column for column in names if _distinct(column) < _distinct(column, stem_id) == rows]
        endings = [column for column in prose if column is not stem]
        if sources:
            guess["source"] = max(sources, key=lambda column: bool(_SOURCE.search(column[0])))[0]
        if endings:
            guess["ending"] = max(endings, key=_distinct)[0]
    return {name: heading for name, heading in guess.items() if name not in found}


def _distinct(*columns: Column) -> int:
    return len({cells for cells in zip(*(cells for _, cells in columns), strict=True) if all(cells)})


def _sentences(first: Column, prose: Sequence[Column]) -> list[str]:
    """The headings of a stem that stands a sentence to a column, as `line1`, `line2`, … before those of its endings."""
    start = first[0].rstrip("0123456789")
    later = prose[prose.index(first) :] if first in prose and start != first[0] else []
    run = [heading for heading, _ in takewhile(lambda column: column[0].rstrip("0123456789") == start, later)]
    return run if 1 < len(run) < len(later) else [first[0]]
