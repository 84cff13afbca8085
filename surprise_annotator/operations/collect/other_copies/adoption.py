"""Finding out what unknown tasks were, from the best evidence at hand."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from surprise_annotator.errors import Damaged, Refused
from surprise_annotator.operations.collect.other_copies.stems import (
    PacketOrigin,
    Recogniser,
    Seen,
    adopt_stems,
    arrivals_from,
)
from surprise_annotator.storage.backups import backups_of_study
from surprise_annotator.storage.database import FileKind, opened, read_record
from surprise_annotator.storage.packet_file import hand_outs
from surprise_annotator.storage.study_file import StudyFile
from surprise_annotator.study.model import Annotator, Study
from surprise_annotator.study.packet import Packet, Texts
from surprise_annotator.tasks.kind import Adopted
from surprise_annotator.tasks.kinds import SOLO_KINDS


@dataclass
class MergeInput:
    """All the files that one merge has been given, and what they show. Any of it may explain the answers in any of its
    files."""

    study_id: str
    origins: list[tuple[Path, Mapping[str, bytes]]] = field(default_factory=list)
    copies: list[Study] = field(default_factory=list)

    def packets_of(self, owner: str) -> Iterator[tuple[Packet, Path, Mapping[str, bytes]]]:
        return (packet for packet in self._packets if packet[0].owner == owner)

    @cached_property
    def _packets(self) -> list[tuple[Packet, Path, Mapping[str, bytes]]]:
        return [(packet, path, origins) for path, origins in self.origins for packet in hand_outs(path, origins)]

    @cached_property
    def backups(self) -> list[Study]:
        studies = []
        for backup in backups_of_study(self.study_id):
            with suppress(Refused), opened(backup, FileKind.STUDY) as database:
                studies.append(StudyFile(database).study)
        return studies


class Adoption:
    """Gives one person's `unknown` tasks a place in `study`, as far as the evidence goes."""

    def __init__(self, study: Study, is_begun: Callable[[str], bool], owner: str, unknown: set[str]) -> None:
        self.study, self._is_begun, self._owner = study, is_begun, owner
        self.unknown = set(unknown)
        self.remarks: list[str] = []

    def use(self, evidence: MergeInput) -> None:
        self._from_copies(evidence.copies)
        for packet, path, origins in evidence.packets_of(self._owner):
            self._from_texts(packet, path, origins)
        if self.unknown:
            self._from_copies(evidence.backups)

    @cached_property
    def _recogniser(self) -> Recogniser:
        return Recogniser(self.study)

    def _from_copies(self, copies: Sequence[Study]) -> None:
        for copy in copies:
            for origin, tasks in arrivals_from(copy, self.unknown, self._recogniser) if self.unknown else ():
                if origin.owner == self._owner:
                    self._adopt_stems(origin, tasks)
            for kind in SOLO_KINDS:
                for dealt in kind.dealt(copy):
                    if dealt.task in self.unknown and copy.owner(dealt.person) == self._owner:
                        self._take(kind.adopt_from_copy(self.study, copy, dealt.task, self._is_begun), [dealt.task])

    def _from_texts(self, packet: Packet, path: Path, origins: Mapping[str, bytes]) -> None:
        tasks = []
        for task in packet.tasks:
            if task.id in self.unknown and task.id in origins:
                with suppress(Damaged):  # the other tasks may still be told
                    texts = read_record(path, Texts, origins, task.id)
                    if seen := self._recogniser.recognise(task, texts, packet.codebook):
                        tasks.append(seen)
        self._adopt_stems(PacketOrigin(self._owner, Annotator(packet.annotator), packet.round, packet.codebook), tasks)
        for kind in SOLO_KINDS:
            for task_id in self.unknown.intersection(kind.tasks_in(packet)):
                self._take(kind.adopt_from_packet(self.study, packet, self._is_begun), [task_id])

    def _adopt_stems(self, origin: PacketOrigin, tasks: Sequence[Seen]) -> None:
        if tasks:
            study, remarks = adopt_stems(self.study, [(origin, tasks)])
            self._take(Adopted(study, remarks[self._owner]), [seen.task for seen in tasks])

    def _take(self, adopted: Adopted | None, tasks: list[str]) -> None:
        if adopted:
            self.study, remarks = adopted
            self.remarks += remarks
            self.unknown.difference_update(tasks)
