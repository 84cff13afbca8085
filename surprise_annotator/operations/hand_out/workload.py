"""How much each annotator has to read, counting what the next hand-out would add."""

from collections import Counter
from dataclasses import dataclass

from surprise_annotator.study.answers import Log
from surprise_annotator.study.assignment import groups_of_readers, plan
from surprise_annotator.study.model import Study
from surprise_annotator.tasks.ballot.answers import is_submitted


@dataclass(frozen=True)
class Workload:
    """How much work each annotator has. The counters go by the annotator's name."""

    stems: Counter[str]
    words: Counter[str]
    not_handed_out: Counter[str]
    submitted: Counter[str]
    groups: int  # of annotators, where one group shares no stem with another


def measure_workload(study: Study, log: Log) -> Workload:
    planned = plan(study)
    held = [
        (person.name, assignment.stem_id)
        for person in study.annotators
        for assignment in study.assignments_of(person.name)
    ]
    pairings = held + planned
    length = {stem.id: stem.words_with_endings for stem in study.stems}
    words: Counter[str] = Counter()
    for name, stem_id in pairings:
        words[name] += length[stem_id]
    return Workload(
        stems=Counter(name for name, _ in pairings),
        words=words,
        not_handed_out=Counter(name for name, _ in planned),
        submitted=Counter(
            assignment.annotator for assignment in study.assignments if is_submitted(log, assignment.task)
        ),
        groups=groups_of_readers(study, pairings),
    )
