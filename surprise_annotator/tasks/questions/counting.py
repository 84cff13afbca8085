"""Which answers to questions count. The results and the export both ask here."""

from surprise_annotator.study.answers import Log
from surprise_annotator.study.model import Study
from surprise_annotator.tasks.ballot.known import is_known
from surprise_annotator.tasks.questions.answers import has_declined, who_declined
from surprise_annotator.tasks.questions.replies import Person, Said, about_stems, people


def people_who_count(study: Study, log: Log) -> list[Person]:
    """Those whose answers from before and after the study count."""
    return [
        person
        for person in people(study)
        if not (person.withdrawn or has_declined(log, person.owner) or study.exclusion_of(person.name, ""))
    ]


def counted_on_stems(study: Study, log: Log) -> list[Said]:
    """The answers on rated stems, less the excluded, those on a known story, and those of people who declined."""
    declined = who_declined(study, log)
    tasks = {assignment.task for assignment in study.assignments_that_count if assignment.annotator not in declined}
    return [
        said
        for said in about_stems(study, log)
        if said.assignment and said.assignment.task in tasks and not is_known(log, said.assignment.task)
    ]


def failed_checks(study: Study, log: Log) -> list[Said]:
    """Those that the lead has yet to decide on. Unlike the results, they include practice."""
    return [
        said
        for said in about_stems(study, log)
        if said.item.right and not said.is_right(study) and not study.exclusion_of(said.person.name, said.item.stem_id)
    ]
