"""The list of recent files. It is a file of its own, so that erasing a person can reach it without a window."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from surprise_annotator.errors import Refused
from surprise_annotator.files import data_folder, whole_file

KEPT = 8


def recent_files() -> list[Path]:
    try:
        lines = (data_folder() / "recent.txt").read_bytes().splitlines()
    except OSError:
        return []
    return [path for line in lines if (path := Path(os.fsdecode(line))).exists()]


def note_recent(path: Path) -> None:
    with suppress(Refused):  # A file opens even where the data folder cannot be written.
        _write(list(dict.fromkeys([path.absolute(), *recent_files()]))[:KEPT])


def forget_recent(is_unwanted: Callable[[Path], bool]) -> None:
    """Remove entries from the recent files. Files that are gone are forgotten too, and so is the list that 0.2.0 kept
    among the settings."""
    _write([path for path in recent_files() if not is_unwanted(path)])
    settings = data_folder() / "settings.ini"
    if settings.exists():
        with whole_file(settings) as scratch:
            scratch.write_bytes(re.sub(rb"(?m)^recent=.*\n?", b"", settings.read_bytes()))


def _write(paths: Iterable[Path]) -> None:
    with whole_file(data_folder() / "recent.txt") as scratch:
        scratch.write_bytes(b"\n".join(map(bytes, paths)))
