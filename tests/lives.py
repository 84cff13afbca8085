"""Studies that have been through more than one round. All the ratings are simulated."""

from dataclasses import replace
from random import Random

from surprise_annotator.operations.decide.rounds import start_round
from surprise_annotator.storage.study_file import editing
from surprise_annotator.study.codebook import default_codebook
from surprise_annotator.tasks.ballot.answers import Ballot, submit
from surprise_annotator.tasks.kinds import deal
from tests.rated import answered
from tests.studies import make_study


def revised_codebook():
    """The first criterion has another question, and the last is gone."""
    codebook = default_codebook()
    first, *middle, _ = codebook.criteria
    return replace(codebook, criteria=(replace(first, question="Does it start something new?"), *middle))


def piloted(folder, stems=9, annotators=("ann", "bo", "cy")):
    """A study whose pilot, on the first three stems, is complete."""
    study = start_round(make_study(stems, annotators), "pilot", stems=[f"by-saki-{n}" for n in range(3)])
    return answered(folder / "life.study", study)


def agree_perfectly(path):
    """Hand out the latest round, and have everybody rate each ending alike."""
    with editing(path) as file:
        study = file.study = deal(file.study, Random(1))
        for assignment in study.assignments:
            points = [1 + study.stem_by_id[assignment.stem_id].sources.index(source) for source in assignment.order]
            ratings = tuple((point,) * len(study.codebook.criteria) for point in points)
            submit(file.log, assignment.task, Ballot(ratings, ("",) * len(points), points.index(1), points.index(2)))
