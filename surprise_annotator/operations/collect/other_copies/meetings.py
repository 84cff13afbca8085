"""Taking in what another copy has on record of its stems: pins, consensus, notes and the blind review's findings."""

from dataclasses import replace

from surprise_annotator.study.answers import Log
from surprise_annotator.study.decisions import Discussion
from surprise_annotator.study.model import Assignment, Study
from surprise_annotator.study.screening import still_withholding
from surprise_annotator.tasks.ballot.doubles import with_first_counting


def with_meetings_of(copy: Study, study: Study, log: Log) -> Study:
    """The study, which already has the copy's answers. Its own pins and discussions stand."""
    for theirs in copy.rounds:
        for number in range(study.number):
            own = study.rounds[number]
            # A round is known by its tasks, as its name and its number may differ between copies.
            if own.assignment_by_task.keys().isdisjoint(theirs.assignment_by_task):
                continue
            changed = _with_giveaways(_with_discussions(_with_pins(own, theirs, log), theirs), theirs)
            if changed != own:
                study = study.with_round(changed)
    return still_withholding(study, copy)


def _with_pins(own: Study, theirs: Study, log: Log) -> Study:
    def pinned(given: Assignment) -> Assignment:
        other = theirs.assignment_by_task.get(given.task)
        if given.pinned or other is None or not other.pinned:
            return given
        if not {answer.id for answer in log.history(given.task)}.issuperset(other.pinned):
            return given
        return replace(given, pinned=other.pinned, late=other.late)

    assignments, doubles = tuple(map(pinned, own.assignments)), tuple(map(pinned, own.doubles))
    return with_first_counting(replace(own, assignments=assignments, doubles=doubles), log)


def _own_names(own: Study, theirs: Study) -> dict[tuple[str, str], tuple[str, str]]:
    """A task shows the same endings in both copies, whatever either now calls its stem and its sources."""
    endings: dict[tuple[str, str], tuple[str, str]] = {}
    for other in theirs.assignment_by_task.values():
        if given := own.assignment_by_task.get(other.task):
            for their_source, source in zip(other.order, given.order, strict=True):
                endings[other.stem_id, their_source] = given.stem_id, source
    return endings


def _with_giveaways(own: Study, theirs: Study) -> Study:
    names = _own_names(own, theirs)
    for (their_stem, their_source), (stem_id, source) in list(names.items()):
        names[their_stem, ""], names["", their_source] = (stem_id, ""), ("", source)
    brought = [
        replace(giveaway, stem_id=name[0], source=name[1])
        for giveaway in theirs.giveaways
        if (name := names.get((giveaway.stem_id, giveaway.source)))
    ]
    return replace(own, giveaways=tuple(dict.fromkeys((*own.giveaways, *brought))))


def _with_discussions(own: Study, theirs: Study) -> Study:
    endings = _own_names(own, theirs)
    by_ending = {each.ending: each for each in own.discussions}
    for each in theirs.discussions:
        if ending := endings.get(each.ending):
            by_ending.setdefault(ending, Discussion(*ending, each.consensus, each.note))
    return replace(own, discussions=tuple(by_ending.values()))
