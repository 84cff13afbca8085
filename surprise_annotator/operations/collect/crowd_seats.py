"""Finding out which seat each reader in an export had, from the same evidence as for a packet."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from surprise_annotator.operations.collect.other_copies.adoption import MergeInput
from surprise_annotator.operations.collect.other_copies.stems import Recogniser, Seen, seen_in
from surprise_annotator.study.codebook import Codebook
from surprise_annotator.study.model import Seat, Study
from surprise_annotator.study.packet import Task, Texts
from surprise_annotator.study.questions import fingerprint
from surprise_annotator.study.seats import open_seats
from surprise_annotator.tables.crowd.export import Visit
from surprise_annotator.tables.crowd.origins import Origin, codebook_fingerprint


@dataclass(frozen=True)
class Taken:
    """Some or all of a seat's tasks, under the ids that they have in the project."""

    seat: int
    round: int
    codebook: Codebook
    tasks: tuple[Seen, ...]


class SeatFinder:
    """Finds the seat that a reader took. It asks the study itself, then the origins that came back with the answers,
    and then this computer's backups."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._own = dict(_seats_by_task(study))
        self._recogniser = Recogniser(study)
        self._codebooks = {codebook_fingerprint(held.codebook): held.codebook for held in study.rounds}

    def taken_in(self, visit: Visit) -> list[Taken]:
        """The seats that one reader's pages belong to, in the order in which they were written."""
        found: list[Taken] = []
        explained: set[str] = set()
        for (task, _), filled in visit.items():
            if task not in explained and (taken := self._explain(task, filled.origin)):
                found.append(taken)
                explained.update(seen.task for seen in taken.tasks)
        return sorted(found, key=lambda taken: taken.seat)

    def _explain(self, task: str, origin: Origin | None) -> Taken | None:
        if task in self._own:
            return _whole_seat(*self._own[task])
        if origin and origin.study_id != self._study.id:
            return None
        if origin and (taken := self._recognise(task, origin)):
            return taken
        if task in self._in_backups:
            return _whole_seat(*self._in_backups[task], self._recogniser)
        return None

    def _recognise(self, task: str, origin: Origin) -> Taken | None:
        codebook = self._codebooks.get(origin.codebook)
        if codebook is None or not all(text in self._texts for text in (origin.stem, *origin.endings)):
            return None
        texts = Texts(self._texts[origin.stem], tuple(self._texts[text] for text in origin.endings))
        shown = Task(task, self._texts.get(origin.title, ""), len(origin.endings), origin.practice)
        seen = self._recogniser.recognise(shown, texts, codebook)
        return Taken(origin.seat, origin.round, codebook, (seen,)) if seen else None

    @cached_property
    def _texts(self) -> dict[str, str]:
        """All of the study's texts, by their fingerprints."""
        stems = [stem for held in self._study.rounds for stem in held.stems]
        texts = {text for stem in stems for text in (stem.title, stem.text)}
        texts |= {text for stem in stems for ending in stem.endings for text in (ending.text, ending.raw) if text}
        return {fingerprint(text): text for text in texts}

    @cached_property
    def _in_backups(self) -> dict[str, tuple[Study, Seat]]:
        return {task: seat for backup in MergeInput(self._study.id).backups for task, seat in _seats_by_task(backup)}


def _seats_by_task(study: Study) -> Iterator[tuple[str, tuple[Study, Seat]]]:
    for held in study.rounds:
        for seat in (*open_seats(held).values(), *held.seats_aside):
            for assignment in seat.assignments:
                yield assignment.task, (held, seat)


def _whole_seat(held: Study, seat: Seat, recogniser: Recogniser | None = None) -> Taken:
    tasks = (seen_in(held, assignment, recogniser) for assignment in seat.assignments)
    return Taken(seat.number, held.number, held.codebook, tuple(tasks))
