"""Handing a round to a crowd: seats for walk-in readers, in a project that Potato serves.

A seat is an annotator who is dealt stems once, for one project, and is inactive from then on. So it gets no packet, is
in no later round, and never stands in two projects.
"""

import secrets
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from itertools import count, islice
from pathlib import Path

from surprise_annotator.errors import Refused
from surprise_annotator.files import check_writable, whole_file
from surprise_annotator.operations.hand_out.packets import outgoing_stems, refuse_giveaways
from surprise_annotator.operations.review.blind import review
from surprise_annotator.operations.review.kept import keep
from surprise_annotator.operations.setup.people import set_per_stem
from surprise_annotator.storage.backups import back_up, check_backups_can_be_made
from surprise_annotator.storage.study_file import editing
from surprise_annotator.study.answers import Log
from surprise_annotator.study.assignment import can_be_rated, held_back, plan
from surprise_annotator.study.model import Annotator, Study
from surprise_annotator.study.roster import roster_of
from surprise_annotator.study.stems import Role
from surprise_annotator.tables.crowd.project import FILES, NOTE, write_project
from surprise_annotator.tasks.ballot.answers import is_submitted
from surprise_annotator.tasks.ballot.known import is_known
from surprise_annotator.tasks.kinds import SOLO_KINDS, STEM_KINDS, build_packets, deal
from surprise_annotator.tasks.questions.presets import questionnaire_of
from surprise_annotator.text.words import counted, listed

MAX_SEATS = 1_000
MAX_BALLOTS = 10_000  # Potato holds every page in memory
NOT_IN_A_BROWSER = (
    "Readers cannot mark clues, or go back to revise a page.",
    "No time is recorded, for reading or for rating.",
    "A reader who says that they knew a story still rates it, and that ballot is left out.",
    "Opening the link takes a seat, even for somebody who then declines or leaves.",
)


@dataclass(frozen=True)
class Seating:
    """What a project would hold."""

    study: Study  # with its new seats, which have yet to be dealt their stems
    seats: tuple[str, ...]
    summary: str
    remarks: tuple[str, ...]  # what the lead should know before it is written


@dataclass(frozen=True)
class Project:
    folder: Path
    summary: str
    code: str

    def __str__(self) -> str:
        return (
            f"Wrote a Potato project to {self.folder}: {self.summary} The completion code is {self.code}. "
            f"Its {NOTE} says how to start it."
        )


def plan_seats(study: Study, log: Log, seats: int | None = None, per_stem: int | None = None) -> Seating:
    """Without a number of `seats`, there is one in place of each of the `newcomers`, and of each unfinished seat.

    A `per_stem` of None keeps the round's readers per stem, and 0 has everybody read every stem.
    """
    _check_fits_a_browser(study)
    replaced = newcomers(study) if seats is None else []
    unfinished = unfinished_seats(study, log)
    wanted = len(replaced) + len(unfinished) if seats is None else seats
    if seats is None and not wanted:
        raise Refused("No annotator is free to become a seat, and no seat is unfinished. Say how many seats you want.")
    if not 1 <= wanted <= MAX_SEATS:
        raise Refused(f"A project has 1 to {MAX_SEATS:,} seats.")
    new = _new_seats(study, wanted)
    staying = [person for person in study.annotators if person.name not in replaced]
    seated = replace(_with_seats_closed(study, log), annotators=(*staying, *new))
    if per_stem is not None:
        seated = set_per_stem(seated, per_stem or None)
    names = tuple(seat.name for seat in new)
    load = Counter(name for name, stem_id in plan(seated) if seated.stem_by_id[stem_id].role is Role.RATED)
    summary = _summary(seated, [load[name] for name in names])

    remarks = held_back(study)
    if replaced:
        remarks.append(f"Seats take the place of {listed(replaced)}.")
    if people := [person.name for person in staying if load[person.name]]:
        remarks.append(f"Stems are also dealt to {listed(people)}, for packets.")
    if unfinished:
        remarks.append(
            f"This closes {counted(len(unfinished), 'unfinished seat')} of an earlier project, and frees the stems. "
            "Import its last export first: only readers whom the study knows are turned away from the new one."
        )
    if any(ending.reference for stem in study.stems if stem.role is Role.PRACTICE for ending in stem.endings):
        remarks.append("After a practice stem, readers see your reference ratings, but not their own beside them.")
    remarks += [f"The {kind.title.lower()} is not in the project." for kind in SOLO_KINDS if kind.is_used(study)]
    return Seating(seated, names, summary, (*remarks, *NOT_IN_A_BROWSER))


def write_crowd(
    study_path: Path,
    folder: Path,
    seats: int | None = None,
    per_stem: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    *,
    as_is: bool = False,
) -> Project:
    """Deal stems to new seats, and write their project. As with packets, the blind review comes first."""
    if folder.is_dir() and any(folder.iterdir()):
        raise Refused(f"{folder} is not empty. The whole folder goes onto a server, so choose a new one.")
    code = secrets.token_hex(4).upper()
    # The files are written first and put in place last, so that a hand-out which fails fixes nothing.
    with ExitStack() as placing, editing(study_path) as file:
        seating = plan_seats(file.study, file.log, seats, per_stem)
        dealt = deal(seating.study, kinds=STEM_KINDS)
        built = list(build_packets(dealt, STEM_KINDS, frozenset(seating.seats)))
        found = review(file.study, file.log, progress, outgoing_stems(file.study, dealt, built))
        if not as_is:
            refuse_giveaways(found, "No project was written")
        dealt = keep(dealt, found)
        check_writable(folder)
        check_backups_can_be_made()
        readers = sorted({person.reader for each in dealt.rounds for person in each.annotators if person.reader})
        write_project({name: placing.enter_context(whole_file(folder / name)) for name in FILES}, built, code, readers)
        file.study = _inactive(dealt, frozenset(seating.seats))
    with suppress(Refused):  # the project is written, whatever becomes of the backup
        back_up(study_path)
    return Project(folder, seating.summary, code)


def _check_fits_a_browser(study: Study) -> None:
    if problems := [problem for kind in STEM_KINDS if (problem := kind.browser_problem(study))]:
        raise Refused("Potato cannot do the following. Switch it off for this round, or send packets:", problems)
    if not any(can_be_rated(stem) and stem.role is Role.RATED and stem.id not in study.retired for stem in study.stems):
        raise Refused("There is nothing to hand out: that needs a stem to rate, with two or more endings.")


def newcomers(study: Study) -> list[str]:
    """The annotators of whom the study knows only a name. Anybody else is a person, whose place no stranger takes."""
    known = {given.annotator for each in study.rounds for given in each.assignments}
    exempt = questionnaire_of(study).exempt
    return [
        person.name
        for person in study.annotators
        if person.active and not person.simulated and person.name not in known
        if study.owner(person.name) not in exempt and not study.exclusion_of(person.name, "")
    ]


def _seat_names(study: Study) -> set[str]:
    """Not those whom the lead has since added again by name, to send them packets."""
    return {person.name for person in study.annotators if person.seat and not person.active}


def unfinished_seats(study: Study, log: Log) -> set[str]:
    return {
        name
        for name in _seat_names(study)
        if not all(is_submitted(log, given.task) or is_known(log, given.task) for given in study.assignments_of(name))
    }


def _with_seats_closed(study: Study, log: Log) -> Study:
    """Free what earlier seats left undone. Answers that still come from them are kept."""
    seats = _seat_names(study)
    assignments = (
        replace(given, withdrawn=True) if given.annotator in seats and not is_submitted(log, given.task) else given
        for given in study.assignments
    )
    return replace(study, assignments=tuple(assignments))


def _new_seats(study: Study, wanted: int) -> list[Annotator]:
    last = max((person.seat for each in study.rounds for person in each.annotators), default=0)
    seats = (Annotator(f"seat {number:03}", seat=number) for number in count(last + 1))
    return list(islice((seat for seat in seats if roster_of(study).is_free(seat.name)), wanted))


def _summary(study: Study, loads: list[int]) -> str:
    if not min(loads):
        raise Refused(
            f"With {counted(study.per_stem or 0, 'reader')} per stem, there are stems for only "
            f"{sum(map(bool, loads)):,} of the {counted(len(loads), 'seat')}. Ask for fewer seats, or for more readers "
            "per stem."
        )
    practice = sum(stem.role is Role.PRACTICE and can_be_rated(stem) for stem in study.stems)
    if (ballots := sum(loads) + practice * len(loads)) > MAX_BALLOTS:
        raise Refused(
            f"That makes {ballots:,} ballots, and the limit for one project is {MAX_BALLOTS:,}. Ask for fewer seats, "
            "or for fewer readers per stem."
        )
    each = counted(max(loads), "stem") if min(loads) == max(loads) else f"{min(loads):,} to {max(loads):,} stems"
    return f"{counted(len(loads), 'seat')}, with {each} each" + (
        f" and {practice:,} for practice." if practice else "."
    )


def _inactive(study: Study, names: Collection[str]) -> Study:
    annotators = (replace(person, active=False) if person.name in names else person for person in study.annotators)
    return replace(study, annotators=tuple(annotators))
