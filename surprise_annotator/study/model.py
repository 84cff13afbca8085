"""A study's set-up: who reads what. Answers are kept apart, in the log.

A `Study` shows one round, and holds the earlier ones whole. Every field belongs to its round, except `STUDY_WIDE`.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from surprise_annotator.errors import Refused
from surprise_annotator.study.card_experiment import CardExperiment, Player
from surprise_annotator.study.codebook import Codebook
from surprise_annotator.study.codec import STORED_AS
from surprise_annotator.study.decisions import Discussion, Erasure, Exclusion
from surprise_annotator.study.packet import owner_id
from surprise_annotator.study.questions import Questionnaire
from surprise_annotator.study.stems import Role, Stem
from surprise_annotator.text.words import listed

T = TypeVar("T")

FIRST_ROUND = "first"
STUDY_WIDE = ("name", "id", "card_game", "codes", "owners", "erased")


def new_id() -> str:
    return secrets.token_hex(10)


@dataclass(frozen=True)
class Annotator:
    name: str
    simulated: bool = False
    active: bool = True  # false for a drop-out, or somebody known only from imported ratings: no new stems
    seat: int = 0  # from 1, for a seat in a Potato project; the numbers run on from round to round
    reader: str = ""  # the id under which somebody took the seat, once their answers are in


@dataclass(frozen=True)
class Assignment:
    """One stem handed out to one annotator."""

    annotator: str
    stem_id: str
    order: tuple[str, ...]  # the sources, by position on the annotator's screen
    task: str = field(default_factory=new_id)  # the opaque id under which packets and answers know it
    withdrawn: bool = False  # left out of new packets; answers that still arrive are kept
    # Whether the stem is rated passage by passage before its endings.
    in_passages: bool = field(default=False, metadata={STORED_AS: "reading"})
    pinned: tuple[str, ...] = ()  # the ids of the submissions that stood when the stem's ratings were first shown
    chosen: bool = False  # by the lead, over the same person's other task on this stem
    passed_on: bool = False  # withdrawn because the annotator knew the story, and so never theirs again
    late: bool = False  # it came in after the stem's ratings were first shown, and was pinned on a later showing


@dataclass(frozen=True)
class Study:
    name: str
    codebook: Codebook
    stems: tuple[Stem, ...] = ()
    annotators: tuple[Annotator, ...] = ()
    assignments: tuple[Assignment, ...] = ()  # each annotator's are in the order in which they come up
    per_stem: int | None = None  # readers per stem; None is everybody
    id: str = field(default_factory=new_id)
    # This holds for the stems that are handed out from now on.
    in_passages: bool = field(default=False, metadata={STORED_AS: "reading"})
    card_game: CardExperiment | None = None
    models: tuple[Annotator, ...] = ()  # language models that rate; they are kept apart from the people
    model_assignments: tuple[Assignment, ...] = ()
    round: str = FIRST_ROUND  # its name
    earlier: tuple["Study", ...] = ()  # as they are stored. Read them through `rounds`
    exclusions: tuple[Exclusion, ...] = ()
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)  # name: the sources that it pools
    reference: str | None = None  # the source or group that others are compared with; None leaves it to the analysis
    codes: dict[str, str] = field(default_factory=dict)  # by annotator's name, once a report has used them
    owners: dict[str, str] = field(default_factory=dict)  # by name, for those who have been renamed; see `owner`
    erased: tuple[Erasure, ...] = ()
    # Second tasks of one person on one stem, from another copy of the study. Their answers are kept, and do not count.
    doubles: tuple[Assignment, ...] = ()
    clues_required: bool = False  # whether each ending needs clues marked, or the answer that it has none
    questionnaire: Questionnaire | None = None  # None until the lead sets one; read it with `questionnaire_of`
    discussions: tuple[Discussion, ...] = ()
    for_practice: tuple[str, ...] = ()  # the ids of the discussed stems that the next round takes for practice

    @property
    def number(self) -> int:
        """Of this round, from 1."""
        return len(self.earlier) + 1

    @property
    def rounds(self) -> tuple["Study", ...]:
        """Every round up to this one, each as a study that ends with it."""
        return (*self._earlier_rounds, self)

    @cached_property
    def _earlier_rounds(self) -> tuple["Study", ...]:
        shared = self._study_wide()
        return tuple(replace(each, earlier=self.earlier[:at], **shared) for at, each in enumerate(self.earlier))

    def _study_wide(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in STUDY_WIDE}

    def round_named(self, name: str) -> "Study":
        """The round with this name or, failing that, this number."""
        wanted = name.strip().casefold()
        named = [each for each in self.rounds if each.round.casefold() == wanted]
        numbered = [each for each in self.rounds if str(each.number) == wanted]
        if not named and not numbered:
            names = listed([f"“{each.round}”" for each in self.rounds])
            raise Refused(f"The study has no round “{name}”. It has {names}.")
        return (named or numbered)[0]

    def with_round(self, changed: "Study") -> "Study":
        """This study, with a changed form of one of its `rounds` put back."""
        if changed.number == self.number:
            return changed
        earlier = list(self.earlier)
        earlier[changed.number - 1] = changed.alone()
        return replace(self, earlier=tuple(earlier), **changed._study_wide())

    def alone(self) -> "Study":
        """This round as `earlier` keeps it, with nothing of the other rounds or of the study as a whole."""
        return replace(self, earlier=(), **Study("", self.codebook, id="")._study_wide())

    def worked_out(self, function: Callable[["Study"], T]) -> T:
        """What the function gives for this study. It is called once, as a study never changes."""
        if function not in self._worked_out:
            self._worked_out[function] = function(self)
        result: T = self._worked_out[function]
        return result

    @cached_property
    def _worked_out(self) -> dict[object, Any]:
        return {}

    def owner(self, name: str) -> str:
        """The id of a person's packets. It outlasts a renaming, and does not pass to a later bearer of the name."""
        if name in self.owners:
            return self.owners[name]
        taken = self.erased_owners | set(self.owners.values())
        owner = owner_id(self.id, name)
        while owner in taken:
            owner = owner_id(self.id, owner)
        return owner

    @cached_property
    def erased_owners(self) -> frozenset[str]:
        return frozenset(owner for erasure in self.erased for owner in erasure.owners)

    def exclusion_of(self, annotator: str, stem_id: str) -> Exclusion | None:
        """The decision that leaves this annotator's work on this stem out of the results, if there is one."""
        found = self._exclusion_by_subject.get
        return found((annotator, "")) or found(("", stem_id)) or found((annotator, stem_id))

    @cached_property
    def _exclusion_by_subject(self) -> dict[tuple[str, str], Exclusion]:
        return {(each.annotator, each.stem_id): each for each in self.exclusions}

    def discussion_of(self, stem_id: str, source: str) -> Discussion:
        """It is empty where nothing was recorded."""
        found = (each for each in self.discussions if each.ending == (stem_id, source))
        return next(found, Discussion(stem_id, source))

    @cached_property
    def retired(self) -> frozenset[str]:
        """The stems that are excluded for everybody, and so enter no more packets."""
        return frozenset(each.stem_id for each in self.exclusions if not each.annotator)

    @cached_property
    def assignments_that_count(self) -> tuple[Assignment, ...]:
        """Those on rated stems that no decision leaves out, whether they are finished or not."""
        return tuple(
            each
            for each in self.assignments
            if self.stem_by_id[each.stem_id].role is Role.RATED and not self.exclusion_of(each.annotator, each.stem_id)
        )

    @property
    def players(self) -> tuple[Player, ...]:
        return self.card_game.players if self.card_game else ()

    @cached_property
    def read_in_passages(self) -> frozenset[str]:
        """The stems whose passages and question can no longer change."""
        return frozenset(assignment.stem_id for assignment in self.assignments if assignment.in_passages)

    @cached_property
    def stem_by_id(self) -> dict[str, Stem]:
        return {stem.id: stem for stem in self.stems}

    @cached_property
    def assignment_by_task(self) -> dict[str, Assignment]:
        return {assignment.task: assignment for assignment in (*self.assignments, *self.doubles)}

    def assignments_of(self, annotator: str) -> list[Assignment]:
        """What the annotator's packet holds, in their own order."""
        return self._held.get(annotator, [])

    @cached_property
    def _held(self) -> dict[str, list[Assignment]]:
        held: dict[str, list[Assignment]] = {}
        for assignment in self.assignments:
            if not assignment.withdrawn and assignment.stem_id not in self.retired:
                held.setdefault(assignment.annotator, []).append(assignment)
        return held

    @cached_property
    def handed_out(self) -> frozenset[str]:
        """The stems whose text and set of endings can no longer change."""
        return frozenset(assignment.stem_id for assignment in (*self.assignments, *self.model_assignments))
