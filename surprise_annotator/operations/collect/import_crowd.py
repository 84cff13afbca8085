"""Taking in Potato's export of a project that `crowd.py` wrote. Its tasks say which round it is from."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from surprise_annotator.errors import Notice, Refused, ReplaceAnswers
from surprise_annotator.operations.collect.import_ratings import Imported, WouldReplace
from surprise_annotator.operations.decide.renaming import with_annotators_renamed
from surprise_annotator.storage.backups import back_up
from surprise_annotator.storage.study_file import editing
from surprise_annotator.study.answers import Log
from surprise_annotator.study.fields import Field
from surprise_annotator.study.model import Annotator, Assignment, Study
from surprise_annotator.study.questions import Moment
from surprise_annotator.study.roster import roster_of
from surprise_annotator.tables.crowd import names
from surprise_annotator.tables.crowd.export import Filled, Visit, read_export
from surprise_annotator.tables.crowd.names import CrowdPage
from surprise_annotator.tables.input_table import quoted
from surprise_annotator.tasks.ballot.answers import Ballot, last_submission, submit
from surprise_annotator.tasks.ballot.known import KNOWN
from surprise_annotator.tasks.ballot.reading import IN_BROWSER
from surprise_annotator.tasks.questions.answers import ASKED, consent_field, reply_field
from surprise_annotator.tasks.questions.presets import questionnaire_of
from surprise_annotator.tasks.questions.replies import find_item
from surprise_annotator.text.words import counted, listed

UNFINISHED = "begun, but not finished"
KNEW_THE_STORY = "the reader knew the story"
ERASED = "the reader was erased"
NO_SUCH_SEAT = "on a seat that the study does not have"
SECOND_SEAT = "on a reader’s second seat"


def import_crowd(study_path: Path, export: Path, replacing: bool = False) -> Imported:
    """Add what is new, all or none. A seat takes the name of its reader, by which the lead pays, excludes or erases."""
    visits = read_export(export)
    with editing(study_path) as file:
        intake = _Intake(file.study, file.log)
        intake.take(visits)
        if visits and intake.strangers == len(visits) and not file.study.erased:
            raise Refused(
                f"{export} is from a project that this study file did not write. Import it into the study, or the "
                "copy of it, that did."
            )
        if intake.differences and not replacing:
            raise WouldReplace(
                f"Nothing was imported, as {export} differs from ballots that the study holds. If its answers "
                "replace them, the history keeps the earlier ones. These differ:",
                intake.differences,
                [ReplaceAnswers()],
            )
        if file.log.take_recorded() or intake.study != file.study:
            back_up(study_path)
            file.study = intake.study
    return intake.imported()


class _Intake:
    def __init__(self, study: Study, log: Log) -> None:
        self.study, self._log = study, log
        self.differences: list[str] = []
        self.strangers = 0
        self._outcomes: Counter[str] = Counter()
        self._left_out: Counter[str] = Counter()
        self._newcomers: list[str] = []
        self._came_twice: list[str] = []
        self._notices: list[str] = []
        self._without_votes = 0

    def take(self, visits: dict[str, Visit]) -> None:
        seats = _seats_by_task(self.study)
        seated = []
        for reader, visit in visits.items():
            own = {seats[task] for task, _ in visit if task in seats}
            if roster_of(self.study).was_erased(reader):
                self._leave_out(visit, ERASED)
            elif not own:
                self.strangers += 1
                self._leave_out(visit, NO_SUCH_SEAT)
            else:
                for at, seat in own:
                    pages = {key: filled for key, filled in visit.items() if seats.get(key[0]) == (at, seat)}
                    seated.append((at, seat, reader, pages))
        # Seats are numbered as they are written, so a reader's first comes before any other of theirs.
        for at, seat, reader, visit in sorted(seated, key=lambda each: (each[1].seat, each[2])):
            self._take_visit(at, seat, reader, visit)
        self._name_newcomers()

    def _take_visit(self, at: int, seat: Annotator, reader: str, visit: Visit) -> None:
        """`at` is the index of the seat's round."""
        study = self.study.rounds[at]
        theirs = _annotator_of(self.study, reader)
        if theirs is None:
            study, theirs = _seat_reader(study, seat.name, reader)
            self.study = self.study.with_round(study)
            self._newcomers.append(theirs.name)
        if theirs.seat != seat.seat or theirs.reader != reader:
            self._came_twice.append(reader)
            self._leave_out(visit, SECOND_SEAT)
            return
        if not self._take_consent(study, study.owner(theirs.name), visit.values()):
            return
        own = {given.stem_id: given for given in study.assignments if given.annotator == theirs.name}
        for (task, page), filled in visit.items():
            given = own.get(study.assignment_by_task[task].stem_id)
            if given and page is CrowdPage.BALLOT:
                self._take_ballot(study, given, filled, visit.get((task, CrowdPage.STEM), Filled()))
            elif given and page is CrowdPage.STEM and filled.is_done and filled.has(names.KNOWN, names.YES):
                self._record_once(given.task, KNOWN, True)
            elif given and filled.is_done and page in names.MOMENT_OF:
                self._take_replies(study, given, names.MOMENT_OF[page], filled)

    def _take_consent(self, study: Study, owner: str, pages: Iterable[Filled]) -> bool:
        """Returns False for a reader who declined. They can still agree, but an older export never undoes that."""
        asked = questionnaire_of(study)
        for filled in pages:
            for text in (asked.consent, *asked.former_consents):
                field = consent_field(text)
                if filled.has(names.consent(text), names.NO):
                    self._record_once(owner, field, False)
                    return False
                if filled.has(names.consent(text), names.YES) and filled.is_done and not field.latest(self._log, owner):
                    self._log.record(owner, field, True)
        return True

    def _take_replies(self, study: Study, given: Assignment, moment: Moment, filled: Filled) -> None:
        task = given.task if moment.on_each_stem else study.owner(given.annotator)
        found = (find_item(study, control.removeprefix(names.QUESTION), given.stem_id) for control in filled.labels)
        items = [item for item in found if item and item.moment is moment]
        for item in items:
            if (reply := filled.reply(item, len(given.order))) is not None:
                self._record_once(task, reply_field(item), reply)
        self._record_once(task, ASKED[moment], tuple(item.id for item in items))

    def _take_ballot(self, study: Study, given: Assignment, filled: Filled, stem_page: Filled) -> None:
        ballot = filled.ballot(len(given.order), study.codebook)
        held = last_submission(self._log, given.task)
        if stem_page.has(names.KNOWN, names.YES):
            self._left_out[KNEW_THE_STORY] += 1
        elif not filled.is_done:
            if held is None:
                self._left_out[UNFINISHED] += 1
                self._keep_draft(given.task, ballot)
        elif all(value in (None, "") for value in ballot.fields.values()):
            self._outcomes["blank"] += 1
        else:
            if ballot.most is not None and ballot.most == ballot.least:
                ballot = replace(ballot, most=None, least=None)
                self._without_votes += 1
            self._record_once(given.task, IN_BROWSER, stem_page.has(names.READ, names.YES))
            self._submit(given, ballot, held)

    def _submit(self, given: Assignment, ballot: Ballot, held: Ballot | None) -> None:
        if held and held.fields == ballot.fields:
            self._outcomes["unchanged"] += 1
            return
        submit(self._log, given.task, ballot)
        if held:
            self._outcomes["replaced"] += 1
            self.differences.append(f"The ballot of {quoted(given.annotator)} on stem {quoted(given.stem_id)}.")
        else:
            self._outcomes["added"] += 1
            self._outcomes["incomplete"] += not ballot.complete

    def _keep_draft(self, task: str, ballot: Ballot) -> None:
        for field, value in ballot.fields.items():
            if value not in (None, "") and not self._log.live(task, field):
                self._log.record(task, field, value)

    def _record_once(self, task: str, field: Field[Any], value: object) -> None:
        if not self._log.live(task, field):
            self._log.record(task, field, value)

    def _leave_out(self, visit: Visit, reason: str) -> None:
        self._left_out[reason] += sum(page is CrowdPage.BALLOT for _, page in visit)

    def _name_newcomers(self) -> None:
        roster, new_names = roster_of(self.study), {}
        readers = {person.name: person.reader for each in self.study.rounds for person in each.annotators}
        for name in self._newcomers:
            if not roster.is_free(readers[name]):
                self._notices.append(
                    f"The study already has somebody called {quoted(readers[name])}, so that reader stays "
                    f"{quoted(name)}. If they are one person, exclude one of the two."
                )
            else:
                new_names[name] = readers[name]
        if new_names:
            self.study = with_annotators_renamed(self.study, new_names)
        self._newcomers = [new_names.get(name, name) for name in self._newcomers]

    def imported(self) -> Imported:
        notices = list(self._notices)
        if self._without_votes:
            ballots = counted(self._without_votes, "ballot")
            notices.append(f"One ending is both most and least in {ballots}. The ratings count, and the votes do not.")
        if self._came_twice:
            readers = listed([quoted(reader) for reader in self._came_twice])
            notices.append(f"Came twice, and only the seat that the study knew first counts: {readers}.")
        return Imported(
            added=self._outcomes["added"],
            replaced=self._outcomes["replaced"],
            unchanged=self._outcomes["unchanged"],
            blank=self._outcomes["blank"],
            incomplete=self._outcomes["incomplete"],
            annotators=tuple(self._newcomers),
            left_out=tuple((+self._left_out).items()),
            notices=tuple(map(Notice, notices)),
        )


def _seats_by_task(study: Study) -> dict[str, tuple[int, Annotator]]:
    """Each seat, with the index of its round."""
    seats: dict[str, tuple[int, Annotator]] = {}
    for at, each in enumerate(study.rounds):
        named = {person.name: person for person in each.annotators if person.seat}
        seats |= {given.task: (at, named[given.annotator]) for given in each.assignments if given.annotator in named}
    return seats


def _annotator_of(study: Study, reader: str) -> Annotator | None:
    people = (person for each in study.rounds for person in each.annotators)
    return next((person for person in people if person.seat and person.reader.casefold() == reader.casefold()), None)


def _seat_reader(study: Study, name: str, reader: str) -> tuple[Study, Annotator]:
    """A round with the reader on the seat of this name.

    Potato gives a seat out again if its answers are deleted, or the project is run twice. The later reader is another
    annotator, with the same stems in the same orders.
    """
    seat = next(person for person in study.annotators if person.name == name)
    seated = replace(seat, reader=reader)
    if not seat.reader:
        return replace(study, annotators=tuple(seated if each is seat else each for each in study.annotators)), seated
    readers = sum(person.seat == seat.seat for person in study.annotators)
    seated = replace(seated, name=f"seat {seat.seat:03}-{readers + 1}", active=False)
    again = [
        Assignment(seated.name, given.stem_id, given.order, withdrawn=given.withdrawn)
        for given in study.assignments
        if given.annotator == name
    ]
    return replace(study, annotators=(*study.annotators, seated), assignments=(*study.assignments, *again)), seated
