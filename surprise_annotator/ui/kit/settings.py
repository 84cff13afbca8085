"""What the windows remember between runs."""

from pathlib import Path

from PySide6.QtCore import QSettings

from surprise_annotator.files import data_folder

RECENT = 8


def _store() -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recall(name: str) -> str:
    return str(_store().value(name, "", str))


def remember(name: str, value: object) -> None:
    _store().setValue(name, str(value))


def recent_files() -> list[Path]:
    return [Path(line) for line in recall("recent").split("\n") if line and Path(line).exists()]


def note_recent(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    remember("recent", "\n".join(map(str, list(paths)[:RECENT])))
