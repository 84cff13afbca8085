"""What every kind of task says about itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from random import Random
from typing import NamedTuple

from surprise_annotator.study.answers import Answer, Log
from surprise_annotator.study.model import Assignment, Study
from surprise_annotator.study.packet import Packet, Parcel, Texts
from surprise_annotator.study.stems import Stem


class Dealt(NamedTuple):
    """A task that somebody has been given."""

    task: str
    person: str
    stem_id: str = ""
    simulated: bool = False
    withdrawn: bool = False  # the person has left the study, and their answers enter no export
    round: int = 1  # `dealt_tasks` fills this in


class Wording(NamedTuple):
    """An answer in the lead's terms, where the log knows only positions and numbers."""

    action: str
    field: str
    value: object
    source: str = ""


class Adopted(NamedTuple):
    """A study that has taken in tasks which another copy of it dealt."""

    study: Study
    remarks: list[str]


class Kind(ABC):
    title: str  # as the lead's page for it is called
    has_own_packets = False  # whether that page writes packets, for people who read no stems

    @abstractmethod
    def is_used(self, study: Study) -> bool:
        """Whether the lead has set this kind up."""

    @abstractmethod
    def deal(self, study: Study, earlier: Study, rng: Random | None) -> Study:
        """Give out what is new. `earlier` is the study before this hand-out, in which other kinds may have dealt."""

    def dealt(self, study: Study) -> Iterable[Dealt]:
        """The tasks that this kind has given out. One that only adds a step to another kind's tasks has none."""
        return ()

    @abstractmethod
    def recipients(self, study: Study) -> list[str]:
        """The names of the people who get a packet for it."""

    @abstractmethod
    def pack(self, study: Study, parcel: Parcel) -> Parcel:
        """Add this kind's part to one person's packet, and nothing that would tell a source or a condition."""

    def tasks_in(self, packet: Packet) -> Iterable[str]:
        """The ids of this kind's tasks in a packet."""
        return ()

    @abstractmethod
    def owns(self, study: Study, answer: Answer) -> bool:
        """Whether the answer is to one of this kind's fields, in a task that has them."""

    @abstractmethod
    def allows(self, study: Study, answer: Answer) -> bool:
        """Whether the person's window could have written this answer. Raising ValueError also means no."""

    @abstractmethod
    def wording(self, study: Study, answer: Answer) -> Wording:
        """How one of its answers reads in the history."""

    def progress(self, study: Study, log: Log) -> list[str]:
        """Sentences on how much of it is done."""
        return []

    def news(self, log: Log, new: Collection[Answer]) -> list[str]:
        """Sentences on anything in one person's `new` answers that the lead must hear of. The log already holds those
        answers."""
        return []

    def stem_problem(self, study: Study, stem: Stem) -> str | None:
        """Why a stem cannot take this new form, given what has gone out. It follows the words “Stem X”."""
        return None

    def browser_problem(self, study: Study) -> str | None:
        """What the round asks for that a crowd cannot do in a browser, so that no project is written."""
        return None

    def texts_for(self, stem: Stem, assignment: Assignment, texts: Texts) -> Texts:
        """The texts of a task, with whatever this kind changes in how its stem is read."""
        return texts

    def adopt_reading(
        self, stem: Stem, assignment: Assignment, texts: Texts, others: Sequence[Assignment]
    ) -> tuple[Stem, Assignment] | None:
        """Set a stem up to be read as it was in another copy's task, which reverses `texts_for`. Return None if the
        stem's `others` read it in another way."""
        return stem, assignment


class SoloKind(Kind):
    """A kind whose people read no stems. Each goes by a number, and has one task in a packet of their own."""

    has_own_packets = True
    unadoptable: str  # what a task is that cannot be adopted, and what to do. It follows the words “The file is from”

    @abstractmethod
    def without(self, study: Study, names: Collection[str]) -> Study:
        """The study once these people have been erased."""

    @abstractmethod
    def adopt_from_copy(self, study: Study, copy: Study, task: str, is_begun: Callable[[str], bool]) -> Adopted | None:
        """Take in a task that `copy` dealt, unless it does not fit the study's settings."""

    @abstractmethod
    def adopt_from_packet(self, study: Study, packet: Packet, is_begun: Callable[[str], bool]) -> Adopted | None:
        """Take in the task of a packet that another copy wrote, if the packet leaves no doubt about it."""


def second_name(name: str, task: str) -> str:
    """The name for a second person with the same number, as two copies' packets may well have gone to two people."""
    return f"{name}-{task[:4]}"
