"""Reading and writing packets.

A packet may carry answers on tasks that are not its own: those of an earlier round, or of a hand-out from another copy
of the study. Their *origins* go with them, which are the tables of contents and the texts of the packets in which they
were given. From those a study can tell which ending stood where.
"""

import hashlib
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from surprise_annotator.errors import Damaged
from surprise_annotator.files import safe_name
from surprise_annotator.storage.database import (
    FORMAT,
    FileKind,
    damaged,
    opened,
    read_record,
    rollback_journal,
    write_file,
)
from surprise_annotator.study.answers import Answer
from surprise_annotator.study.packet import Packet, Texts

RECEIVED = "received"  # a record: the ids of answers in earlier rounds that the study has, and the packet leaves out
_HAND_OUT = "hand-out "  # begins the name of a record that holds another packet's table of contents


@dataclass(frozen=True)
class PacketFile:
    path: Path
    packet: Packet
    records: Mapping[str, bytes]  # texts are decoded when shown, so that a large packet opens as fast as a small one
    answers: list[Answer]
    format: int = FORMAT  # kept until an answer is added, as the lead may not have upgraded yet

    @cached_property
    def origins(self) -> dict[str, bytes]:
        """The records, under the names by which another file would carry them."""
        records = dict(self.records)
        contents = records.pop("packet")
        return {_HAND_OUT + hashlib.sha256(contents).hexdigest()[:16]: contents, **records}

    @property
    def received(self) -> frozenset[str]:
        if RECEIVED not in self.records:
            return frozenset()
        return frozenset(read_record(self.path, tuple[str, ...], self.records, RECEIVED))

    def carrying(self, answers: list[Answer], origins: Mapping[str, bytes]) -> "PacketFile":
        """This packet with `answers` in place of its own, and those of `origins` that they need."""
        needed = origins_of(origins, self.foreign_tasks(answers))
        added = {name: data for name, data in needed.items() if name not in self.origins}
        is_unchanged = self.format < FORMAT and set(answers) <= set(self.answers)
        format = self.format if is_unchanged else FORMAT
        return replace(self, records={**self.records, **added}, answers=answers, format=format)

    def foreign_tasks(self, answers: list[Answer]) -> set[str]:
        """The tasks of `answers` of which this file holds nothing."""
        tasks = {answer.task for answer in answers} - self.records.keys()
        return {task for task in tasks if task.encode() not in self.records["packet"]}

    def texts(self, task: str) -> Texts:
        return read_record(self.path, Texts, self.records, task)

    def write(self) -> None:
        write_file(self.path, FileKind.PACKET, self.records, self.answers, self.format)


def origins_of(origins: Mapping[str, bytes], tasks: Collection[str]) -> dict[str, bytes]:
    """The texts of `tasks`, and the tables of contents that list any of them."""
    found = {task: origins[task] for task in tasks if task in origins}
    for name, data in origins.items():
        if name.startswith(_HAND_OUT) and any(task.encode() in data for task in tasks):
            found[name] = data
    return found


def hand_outs(path: Path, origins: Mapping[str, bytes]) -> list[Packet]:
    """The tables of contents among `origins`, which were read from `path`."""
    return [read_record(path, Packet, origins, name) for name in origins if name.startswith(_HAND_OUT)]


def read_packet(path: Path) -> PacketFile:
    """Read a packet without ever writing to its file, even if a killed window has left a rollback journal beside it."""
    journal = rollback_journal(path)
    if not journal.exists():
        return _read(path, "mode=ro")
    # The packet may since have been overwritten by another copy, which that journal would ruin.
    with suppress(Damaged):
        return _read(path, "mode=ro&immutable=1")
    try:
        with TemporaryDirectory() as folder:
            shutil.copy(journal, folder)
            return replace(_read(Path(shutil.copy(path, folder)), "mode=rw"), path=path)
    except (OSError, Damaged) as error:
        raise damaged(path) from error


def _read(path: Path, access: str) -> PacketFile:
    with opened(path, FileKind.PACKET, access=access) as database:
        records, answers = dict(database.records()), list(database.answers())
        format = database.format
    packet = read_record(path, Packet, records, "packet")
    if any(task.id not in records for task in packet.tasks):
        raise damaged(path)
    return PacketFile(path, packet, records, answers, format)


def packet_name(annotator: str) -> str:
    return f"{safe_name(annotator)}.packet"
