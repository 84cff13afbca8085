"""What the windows remember between runs."""

from PySide6.QtCore import QSettings

from surprise_annotator.files import data_folder


def _store() -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recall(name: str) -> str:
    return str(_store().value(name, "", str))


def remember(name: str, value: object) -> None:
    _store().setValue(name, str(value))
