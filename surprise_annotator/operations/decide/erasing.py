"""Erasing a person who has withdrawn: from the study, from this computer's copies of it, and from later merges."""

import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from surprise_annotator.errors import Damaged, Refused
from surprise_annotator.operations.decide.renaming import without_people
from surprise_annotator.operations.hand_out.annotate_here import packets_here
from surprise_annotator.storage import backups, second_copy
from surprise_annotator.storage.database import Busy, FileKind, drop_journal, kind_of
from surprise_annotator.storage.packet_file import read_packet
from surprise_annotator.storage.study_file import erasing, read_study
from surprise_annotator.study.answers import Log
from surprise_annotator.study.decisions import Erasure
from surprise_annotator.study.model import Study
from surprise_annotator.study.packet import owner_id
from surprise_annotator.study.roster import roster_of
from surprise_annotator.study.screening import still_withholding
from surprise_annotator.tasks.kinds import SOLO_KINDS, dealt_tasks
from surprise_annotator.text.words import counted, listed

OUT_OF_REACH = (
    "Delete by hand what lies elsewhere: their packets in your folders and mail, other copies of the study, and "
    "earlier exports and reports."
)


@dataclass(frozen=True)
class Erased:
    name: str
    answers: int
    backups: int
    unreadable: list[Path]  # damaged copies beside the study, which may hold their answers

    def __str__(self) -> str:
        text = (
            f"Erased {self.name}, with {counted(self.answers, 'answer')}, from the study and from "
            f"{counted(self.backups, 'backup')}. Their packets will no longer merge. {OUT_OF_REACH}"
        )
        if self.unreadable:
            text += f" Also delete {listed([path.name for path in self.unreadable])}, too damaged to clean."
        return text


def erase_person(study_path: Path, name: str) -> Erased:
    """It cannot be undone. The study comes last, so that after any refusal it can be run again."""
    study, _ = read_study(study_path)
    people = roster_of(study).people
    if name not in people:
        raise Refused(f"The study has nobody called “{name}”. It has:", sorted(people))
    owners = _owners(study, name)
    _check_not_at_work(name, owners)
    _delete_packets(study, owners, _tasks(study, [name]))
    for owner in owners:
        second_copy.forget(owner)
    cleaned = _clean_backups(study_path, study.id, owners)
    beside = [path for path in study_path.parent.iterdir() if path.name.startswith(f"{study_path.name}.damaged-")]
    unreadable = [path for path in sorted(beside) if not _clean_copy(path, study.id, owners)]
    return Erased(name, _erase_in(study_path, owners), cleaned, unreadable)


def _owners(study: Study, name: str) -> tuple[str, ...]:
    """The id of their packets, and those by which an import would know any name that they have had."""
    people = roster_of(study).people
    by_name = (owner_id(study.id, known) for known in (name, *people[name].former_names))
    taken = study.erased_owners | set(study.owners.values()) | {person.owner for person in people.values()}
    return tuple(dict.fromkeys((study.owner(name), *(owner for owner in by_name if owner not in taken))))


def _tasks(study: Study, names: Collection[str]) -> set[str]:
    return {task for task, dealt in dealt_tasks(study).items() if dealt.person in names} | set(map(study.owner, names))


def _check_not_at_work(name: str, owners: Collection[str]) -> None:
    """An open window would write the answers out again."""
    for owner in second_copy.second_copies().keys() & owners:
        try:
            second_copy.SecondCopy(owner).close()
        except Busy as busy:
            raise Refused(f"{name}’s packet is open on this computer. Close its window, and try again.") from busy


def _delete_packets(study: Study, owners: Collection[str], tasks: set[str]) -> None:
    for path in (*packets_here(study.id), *backups.backups_of_packets()):
        try:
            is_theirs = read_packet(path).packet.owner in owners
        except Busy:  # nothing can be read of it, so it may be theirs, or a backup of this study
            raise
        except Refused:
            is_theirs = not tasks.isdisjoint(backups.ids_in_bytes(path))
        if is_theirs:
            _delete(path)


def _clean_backups(study_path: Path, study_id: str, owners: tuple[str, ...]) -> int:
    """A backup that is too damaged to clean is deleted."""
    here = [path for path in backups.backups(study_path) if kind_of(path) is not FileKind.PACKET]
    found = dict.fromkeys((*backups.backups_of_study(study_id), *here))
    for path in found:
        if not _clean_copy(path, study_id, owners):
            _delete(path)
    return len(found)


def _clean_copy(path: Path, study_id: str, owners: tuple[str, ...]) -> bool:
    """Returns False if it is too damaged. Its date stays, as that tells the lead how old it is."""
    made = path.stat()
    try:
        if read_study(path)[0].id == study_id:
            _erase_in(path, owners)
    except Damaged:
        return False
    with suppress(OSError):
        os.utime(path, ns=(made.st_atime_ns, made.st_mtime_ns))
    return True


def _delete(path: Path) -> None:
    try:
        drop_journal(path)
        backups.delete(path)
    except OSError as error:
        raise Refused(f"Cannot delete {path}: {error.strerror}.") from error


def _erase_in(path: Path, owners: tuple[str, ...]) -> int:
    """Returns the number of answers. An older copy may know the person under an earlier name, or not yet at all."""
    with erasing(path) as file:
        names = {name for owner, name in roster_of(file.study).name_by_owner.items() if owner in owners}
        tasks = _tasks(file.study, names)
        file.study = _without(file.study, file.log, names, owners)
        return file.remove_answers(tasks)


def _without(study: Study, log: Log, names: set[str], owners: tuple[str, ...]) -> Study:
    if study.erased_owners.issuperset(owners):
        return study
    begun = [dealt for task, dealt in dealt_tasks(study).items() if dealt.person in names and log.started(task)]
    # Consent holds in every round, so it tells nothing of where somebody worked.
    answered = {dealt.round for dealt in begun if dealt.stem_id} or {dealt.round for dealt in begun}
    code = next((study.codes[name] for name in names if name in study.codes), "")
    left = study
    for kind in SOLO_KINDS:
        left = kind.without(left, names)
    left = replace(without_people(left, names), erased=(*study.erased, Erasure(owners, tuple(sorted(answered)), code)))
    return still_withholding(left, study)
