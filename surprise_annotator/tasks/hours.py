"""Everybody's active time in every round, to pay them from."""

from collections import defaultdict
from dataclasses import dataclass, field

from surprise_annotator.study.answers import Log
from surprise_annotator.study.model import Study
from surprise_annotator.study.stems import Role
from surprise_annotator.tasks.ballot.answers import is_submitted
from surprise_annotator.tasks.kinds import dealt_tasks


@dataclass
class Hours:
    """The time that one person has worked. Work counts whether or not it was finished, excluded or given twice."""

    name: str
    simulated: bool
    submitted: int = 0  # stems, practice included
    practice: float = 0
    rating: float = 0
    other: float = 0  # on consent, on the lead's questions, and on the card game
    by_round: dict[int, float] = field(default_factory=lambda: defaultdict(float))  # on stems, by the round's number

    @property
    def total(self) -> float:
        return self.practice + self.rating + self.other


def hours_worked(study: Study, log: Log) -> list[Hours]:
    people: dict[str, Hours] = {}
    rounds = study.rounds
    for task, dealt in dealt_tasks(study).items():
        if dealt.withdrawn:
            continue
        if dealt.person not in people:
            people[dealt.person] = Hours(dealt.person, dealt.simulated)
        own, hours = people[dealt.person], log.seconds(task) / 3600
        if not dealt.stem_id:
            own.other += hours
            continue
        own.submitted += is_submitted(log, task)
        own.by_round[dealt.round] += hours
        if rounds[dealt.round - 1].stem_by_id[dealt.stem_id].role is Role.PRACTICE:
            own.practice += hours
        else:
            own.rating += hours
    seats = {person.name for held in rounds for person in held.annotators if person.seat and not person.reader}
    return [own for name, own in sorted(people.items()) if name not in seats or own.total or own.submitted]
