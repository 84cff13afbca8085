"""What the lead has chosen on the Columns page, which is remembered for each file."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from surprise_annotator.study.codec import decode, encode
from surprise_annotator.tables.ratings.options import NO_CRITERIA, TableOptions
from surprise_annotator.ui.kit import settings


@dataclass(frozen=True)
class ColumnChoices:
    columns: dict[str, str] = field(default_factory=dict)  # a column that is absent here is looked for
    criteria: tuple[str, ...] = ()
    points: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    low: int = 1
    high: int = 5
    codebook: str = ""  # the path of its file
    whole_folder: bool = False
    by: tuple[str, ...] = ()  # the headings of the columns to compare by

    def options(self, keys: tuple[str, ...] | None) -> TableOptions:
        """`keys` are the criteria of a codebook. Those that are said not to be in the file go unread."""
        if keys is None:
            return TableOptions(self.columns, self.criteria, self.points, self.missing, self.by)
        read = () if self.criteria == (NO_CRITERIA,) else tuple(key for key in keys if self.columns.get(key) != "")
        columns = {name: theirs for name, theirs in self.columns.items() if name in read or name not in keys}
        return TableOptions(columns, () if read == keys else read or (NO_CRITERIA,), self.points, self.missing, self.by)


def recall_choices(path: Path, purpose: str) -> ColumnChoices:
    try:
        return decode(ColumnChoices, bytes.fromhex(settings.recall(_setting(path, purpose))) or b"{}")
    except ValueError:  # another release wrote them
        return ColumnChoices()


def remember_choices(path: Path, purpose: str, choices: ColumnChoices) -> None:
    settings.remember(_setting(path, purpose), encode(choices).encode().hex())


def _setting(path: Path, purpose: str) -> str:
    return "columns/" + hashlib.sha256(repr((str(path.resolve()), purpose)).encode()).hexdigest()[:24]
