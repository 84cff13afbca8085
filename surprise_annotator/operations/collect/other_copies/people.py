"""Adopting annotators."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from surprise_annotator.study.answers import Answer
from surprise_annotator.study.model import Annotator, Assignment, Study
from surprise_annotator.study.roster import likeness, roster_of
from surprise_annotator.study.seats import reader_task


def with_owners(target: Study, people: Mapping[str, Annotator], among: Study) -> tuple[Study, dict[str, str]]:
    """A round of `among` with these people in it, and their names there, by owner. A newcomer is given no stems."""
    roster = roster_of(among)
    present = {person.name for person in target.annotators}
    names, owners, added, new_names = {}, {}, [], set()
    for owner, person in people.items():
        name = roster.name_by_owner.get(owner)
        if name is None:
            is_free = roster.is_free(person.name) and likeness(person.name) not in new_names
            name = person.name if is_free else f"{person.name}-{owner[:4]}"
            new_names.add(likeness(name))
            if target.owner(name) != owner:
                owners[name] = owner
        if name not in present:
            added.append(replace(person, name=name, active=False))
        names[owner] = name
    return replace(target, annotators=(*target.annotators, *added), owners=target.owners | owners), names


def with_readers_as_here(copy: Study, answers: Iterable[Answer], study: Study) -> tuple[Study, list[Answer]]:
    """Another copy and its answers, with each reader of a crowd under the owner that `study` has for their id.

    In format 2 a reader took over their seat's owner and tasks, which may be somebody else's in this study.
    """
    here = roster_of(study)
    owners, tasks = {}, {}
    readers = {}  # the ids of those who took over a seat, by their names
    for name, member in roster_of(copy).members.items():
        reader = member.annotator.reader if member.annotator else ""
        if reader and (owner := here.owner_of_reader(reader)) != member.owner:
            owners[name] = tasks[member.owner] = owner
            if member.owner != here.new_reader(reader):
                readers[name] = reader
    if not owners:
        return copy, list(answers)

    def own(assignment: Assignment) -> Assignment:
        if assignment.annotator in readers:
            tasks[assignment.task] = reader_task(assignment.task, readers[assignment.annotator])
        return replace(assignment, task=tasks.get(assignment.task, assignment.task))

    for number in range(copy.number):
        theirs = copy.rounds[number]
        copy = copy.with_round(replace(theirs, assignments=tuple(map(own, theirs.assignments))))
    moved = [answer._replace(task=tasks.get(answer.task, answer.task)) for answer in answers]
    return replace(copy, owners=copy.owners | owners), moved
