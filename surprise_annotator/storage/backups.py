"""Verified, rotating copies of studies and packets in the user's data folder."""

import hashlib
import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain, count
from pathlib import Path

from surprise_annotator import files
from surprise_annotator.errors import Refused
from surprise_annotator.files import check_writable, data_folder, signature, whole_file
from surprise_annotator.storage.database import Database, FileKind, drop_journal, explained, kind_of, opened

KEPT = 10
_SEARCHED_BYTES = 200_000_000
_PLACE = "place"  # a file beside the backups, which says where their original was
_ID = re.compile(rb'"(?:id|task)":"([0-9a-f]{20})"')  # of a study or a task, as records spell them


def _folder(path: Path) -> Path:
    # By place, since a damaged file may no longer say which study it was.
    return data_folder() / "backups" / hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]


def backups(path: Path) -> list[Path]:
    """The backups that were made of the file at this path, newest first."""
    return _in(_folder(path))


def _in(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.backup"), reverse=True)


def _all_backups() -> list[Path]:
    found = (data_folder() / "backups").glob("*/*.backup")
    return sorted(found, key=lambda backup: (signature(backup) or (0, 0, 0))[2], reverse=True)


def backups_of_study(study_id: str) -> list[Path]:
    """The backups of a study, under whatever name or in whichever copy they were made, newest first."""
    studies = (backup for backup in _all_backups() if kind_of(backup) is FileKind.STUDY)
    return [backup for backup in studies if study_id in _ids_in_cover(backup)]


def backups_of_packets() -> list[Path]:
    return [backup for backup in _all_backups() if kind_of(backup) is not FileKind.STUDY]


def unfinished_backups() -> list[Path]:
    """The files that an interrupted backup left behind, and any backup that is being written now."""
    return sorted((data_folder() / "backups").glob("*/.*.part"))


def is_backup_of(backup: Path, path: Path) -> bool:
    return backup.parent == _folder(path)


def delete(path: Path) -> None:
    """Delete a file. When the last backup of a path goes, delete the note of that path too, as it may name a person."""
    files.delete(path)
    if not _in(path.parent):
        files.delete(path.with_name(_PLACE))


def _ids_in_cover(backup: Path) -> set[str]:
    with suppress(sqlite3.Error), closing(Database(backup, "mode=ro&immutable=1")) as database:
        query = "SELECT CAST(json AS BLOB) FROM records WHERE name IN ('study', 'packet') OR name GLOB 'assignments *'"
        return {found.decode() for (data,) in database.connection.execute(query) for found in _ID.findall(data)}
    return set()


def check_backups_can_be_made() -> None:
    try:
        check_writable(data_folder() / "backups")
    except Refused as refusal:
        raise Refused(
            f"Nothing was changed, because a backup cannot be saved in {data_folder()}. "
            "Make that folder writable, or name "
            "another in the environment variable SURPRISE_ANNOTATOR_HOME."
        ) from refusal


def back_up(path: Path) -> None:
    """Copy the file, unless it is unchanged since its last backup. A damaged file is refused, so that it cannot push
    out a good backup."""
    earlier = backups(path)
    state = hashlib.sha256(repr(signature(path)).encode()).hexdigest()[:12]
    if earlier and earlier[0].stem.endswith(state):
        return
    number = int(earlier[0].stem.partition("-")[0]) + 1 if earlier else 1
    target = _folder(path) / f"{number:08}-{state}.backup"
    with whole_file(target) as scratch:
        try:
            # The copy is checked, not the file: reading that holds up whoever is saving to it.
            with (
                explained(target),
                closing(Database(path, "mode=ro")) as source,
                closing(Database(scratch, "mode=rwc")) as copy,
            ):
                copy.connection.execute("PRAGMA synchronous = OFF")  # `whole_file` syncs it
                source.connection.backup(copy.connection)
            _verify(scratch)
        except Refused:
            _verify(path)  # so that the refusal names the user's file, if that is where the fault lies
            raise
    with suppress(OSError):
        target.with_name(_PLACE).write_bytes(bytes(path.resolve()))
    for old in earlier[KEPT - 1 :]:
        with suppress(OSError):  # one that another program holds goes next time
            old.unlink()


def _verify(path: Path) -> None:
    with opened(path, kind_of(path) or FileKind.STUDY) as database:
        for _ in chain(database.records(), database.answers()):
            pass  # reading a row checks it


def latest_backup(path: Path) -> Path | None:
    """The newest backup that is still whole, even if the file has since been renamed or moved."""
    for backup in _candidates(path):
        try:
            _verify(backup)
        except Refused:
            continue
        return backup
    return None


def made_of(backup: Path) -> Path | None:
    """Where the file was when this backup was made, if that is known."""
    try:
        return Path(os.fsdecode(backup.with_name(_PLACE).read_bytes()))
    except OSError:
        return None


def _candidates(path: Path) -> Iterator[Path]:
    """The backups that may belong to this file, the likeliest first."""
    legible = ids_in_bytes(path)
    kind = kind_of(path) or (FileKind.PACKET if path.suffix.lower() == ".packet" else FileKind.STUDY)
    elsewhere = [backup for backup in _all_backups() if backup.parent != _folder(path) and kind_of(backup) is kind]
    yield from (backup for backup in backups(path) if legible & _ids_in_cover(backup))
    yield from (backup for backup in elsewhere if legible & _ids_in_cover(backup))
    yield from backups(path)
    if not legible and path.exists():
        yield from (backup for backup in elsewhere if _may_have_moved(made_of(backup), path.resolve()))


def ids_in_bytes(path: Path) -> set[str]:
    """The ids that can still be read in a damaged file."""
    try:
        with path.open("rb") as file:
            return {found.decode() for found in _ID.findall(file.read(_SEARCHED_BYTES))}
    except OSError:
        return set()


def _may_have_moved(old: Path | None, new: Path) -> bool:
    """Whether a file has gone from `old`, and either its folder or its name is that of `new`."""
    return old is not None and not old.exists() and (old.parent == new.parent or old.name == new.name)


def restore(path: Path, backup: Path) -> None:
    """Put `backup` in the file's place, and keep what was there beside it."""
    with whole_file(path) as scratch:
        shutil.copyfile(backup, scratch)
        if path.exists():
            shutil.copyfile(path, set_aside_name(path))
        drop_journal(path)


def set_aside_name(path: Path) -> Path:
    return next(name for n in count(1) if not (name := path.with_name(f"{path.name}.damaged-{n}")).exists())
