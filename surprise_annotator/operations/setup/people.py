"""Who annotates, and how many of them read each stem."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from surprise_annotator.errors import Refused
from surprise_annotator.files import safe_name
from surprise_annotator.study.answers import Log
from surprise_annotator.study.model import Annotator, Study
from surprise_annotator.tasks.ballot.answers import is_submitted
from surprise_annotator.tasks.kinds import dealt_tasks


def split_names(text: str) -> list[str]:
    return [name.strip() for name in re.split("[,;\n]", text) if name.strip()]


def add_annotators(study: Study, names: Sequence[str]) -> Study:
    """Add annotators, or take back inactive ones."""
    people = {safe_name(annotator.name).casefold(): annotator for annotator in study.annotators}
    others = {dealt.person for dealt in dealt_tasks(study).values()} - {each.name for each in study.annotators}
    models = {model.name.casefold() for each in study.rounds for model in each.models}
    for name in map(str.strip, names):
        if not name:
            raise Refused("An annotator needs a name.")
        if name.casefold() in models:
            raise Refused(f"“{name}” is a language model in this study. Choose another name.")
        file_name = safe_name(name).casefold()
        if file_name in others:
            raise Refused(f"“{name}” is a player in this study. Choose another name.")
        known = people.get(file_name)
        if known and known.active and known.name == name:
            raise Refused(f"“{name}” is already an annotator.")
        if known and known.name != name:
            raise Refused(f"“{name}” would share a packet's file name with “{known.name}”. Choose another name.")
        people[file_name] = replace(known, active=True) if known else Annotator(name)
    # Imported annotators may differ by letter case alone, and none of them may drop out here.
    changed = {annotator.name: annotator for annotator in (*study.annotators, *people.values())}
    return replace(study, annotators=tuple(changed.values()))


def drop_out(study: Study, name: str, log: Log) -> Study:
    """Give an annotator no more stems. The next hand-out passes their unfinished ones to others."""
    if all(assignment.annotator != name for assignment in study.assignments):
        return without_annotators(study, [name])
    annotators = [replace(old, active=False) if old.name == name else old for old in study.annotators]
    assignments = []
    for old in study.assignments:
        unfinished = old.annotator == name and not is_submitted(log, old.task)
        assignments.append(replace(old, withdrawn=True) if unfinished else old)
    return replace(study, annotators=tuple(annotators), assignments=tuple(assignments))


def without_annotators(study: Study, names: Collection[str]) -> Study:
    """The round less some people who have no stems in it. An exclusion of theirs would name nobody, so it goes too."""
    return replace(
        study,
        annotators=tuple(person for person in study.annotators if person.name not in names),
        exclusions=tuple(each for each in study.exclusions if each.annotator not in names),
    )


def set_per_stem(study: Study, per_stem: int | None) -> Study:
    if per_stem is not None and not 1 <= per_stem <= len(study.annotators):
        raise Refused(f"Each stem cannot have {per_stem} readers: the study has {len(study.annotators)} annotators.")
    return replace(study, per_stem=per_stem)
