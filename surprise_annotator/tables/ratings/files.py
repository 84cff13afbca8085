"""A ratings table, or a folder with one for each annotator, as cells with their layouts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from surprise_annotator.errors import Refused
from surprise_annotator.ratings import IDS
from surprise_annotator.tables.columns import WantedColumn
from surprise_annotator.tables.formats.limits import check_bytes, check_shape
from surprise_annotator.tables.formats.text import explained_read_errors
from surprise_annotator.tables.input_table import as_id
from surprise_annotator.tables.ratings.headings import ANY_ANSWER, Spellings
from surprise_annotator.tables.ratings.layout import find_layout
from surprise_annotator.tables.ratings.services import without_wrapping
from surprise_annotator.tables.ratings.unfold import File
from surprise_annotator.tables.reader import Cells, read_cells

_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".ndjson", ".rda", ".rdata", ".rds")


class RatingsFiles:
    """The cells are read once, and can be laid out for any criteria."""

    def __init__(self, source: Path | pd.DataFrame, wanted: Sequence[WantedColumn], chosen: Mapping[str, str]) -> None:
        self.left_out: Counter[str] = Counter()
        self._cells: list[tuple[Cells, Path | None]] = []
        self._rows = 0
        spellings = Spellings(wanted, chosen)
        if isinstance(source, Path) and source.is_dir():
            self.name = str(source)
            for path in tables_in(source):
                self._add(read_cells(path, spellings.recognised, {"stem_id", "source", ANY_ANSWER}), path)
        else:
            cells = read_cells(source, spellings.recognised, {*IDS, ANY_ANSWER})
            self.name = cells.name
            self._add(cells, None)

    @property
    def tables(self) -> list[Cells]:
        return [cells for cells, _ in self._cells]

    def laid_out(self, wanted: Sequence[WantedColumn], chosen: Mapping[str, str]) -> list[File]:
        spellings = Spellings(wanted, chosen)
        return [
            File(cells, find_layout(cells, wanted, spellings, given=["annotator"]), path.name, as_id(path.stem))
            if path
            else File(cells, find_layout(cells, wanted, spellings))
            for cells, path in self._cells
        ]

    def _add(self, cells: Cells, path: Path | None) -> None:
        cells, left_out = without_wrapping(cells)
        self.left_out.update(left_out)
        if cells.sheet.export:
            self.left_out.update(cells.sheet.export.left_out)
        self._cells.append((cells, path))
        self._rows += len(cells.rows)
        check_shape(self.name, self._rows, len(cells.headings))


def tables_in(folder: Path) -> list[Path]:
    """A folder's tables, without its read-me and the files that macOS and Excel leave behind."""
    with explained_read_errors(folder):
        paths = [
            path
            for path in sorted(folder.iterdir())
            if path.suffix.lower() in _TABLES
            and not path.name.lower().startswith((".", "~$", "readme", "read me"))
            and path.is_file()
        ]
        check_bytes(folder, sum(path.stat().st_size for path in paths))
    if not paths:
        raise Refused(f"{folder} holds no tables. A folder of ratings has a file for each annotator, such as ivy.csv.")
    return paths
