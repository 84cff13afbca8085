"""Which answers to questions count. The results and the export both ask here."""

from surprise_annotator.study.answers import Log
from surprise_annotator.study.model import Study
from surprise_annotator.tasks.ballot.known import is_known
from surprise_annotator.tasks.questions.answers import has_declined, who_declined
from surprise_annotator.tasks.questions.replies import Person, Response, about_stems, people


def people_who_count(study: Study, log: Log) -> list[Person]:
    """The people whose answers from before and after the study count."""
    return [
        person
        for person in people(study)
        if not (person.withdrawn or has_declined(log, person.owner) or study.exclusion_of(person.name, ""))
    ]


def counted_on_stems(study: Study, log: Log) -> list[Response]:
    """The answers to questions on rated stems, except those that are excluded, on a known story, or from people who
    declined."""
    declined = who_declined(study, log)
    tasks = {assignment.task for assignment in study.assignments_that_count if assignment.annotator not in declined}
    return [
        response
        for response in about_stems(study, log)
        if response.assignment and response.assignment.task in tasks and not is_known(log, response.assignment.task)
    ]


def failed_checks(study: Study, log: Log) -> list[Response]:
    """The failed attention checks that the lead has yet to decide on. Unlike the results, they include practice."""
    return [
        response
        for response in about_stems(study, log)
        if response.item.right
        and not response.is_right(study)
        and not study.exclusion_of(response.person.name, response.item.stem_id)
    ]
