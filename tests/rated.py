"""Studies that already hold answers, for reports and dashboards. All the ratings are simulated."""

from dataclasses import replace
from pathlib import Path
from random import Random

from surprise_annotator.operations.collect.import_ratings import import_ratings
from surprise_annotator.operations.study import new_study
from surprise_annotator.storage.study_file import create_study
from surprise_annotator.study.answers import Log
from surprise_annotator.study.codebook import default_codebook
from surprise_annotator.study.stems import Ending, Stem
from surprise_annotator.tasks.ballot.answers import Ballot, submit
from surprise_annotator.tasks.kinds import deal
from tests.studies import SOURCES

REFERENCE = Path(__file__).parent / "reference"
PAPER_SHAPE = REFERENCE / "paper_shape.csv"


def paper_study(path):
    """paper_shape's ratings. Stem n has 10n words; an ending has 5, 10, 15 or 20 by its source, human first."""
    stems = [
        Stem(
            f"s{n:03}", "word " * 10 * n, tuple(Ending(s, f"end{e} " * 5 * (e + 1)) for e, s in enumerate(SOURCES[:4]))
        )
        for n in range(1, 31)
    ]
    create_study(path, new_study("Paper shape", default_codebook(), stems))
    import_ratings(path, PAPER_SHAPE)
    return path


def answered(path, study, skip=lambda assignment: False):
    """Hand out `study`, and submit a ballot for each assignment. Each has a comment on its first ending."""
    random, log = Random(1), Log()
    study = deal(study, random)
    scale, criteria = study.codebook.scale, len(study.codebook.criteria)
    true = {
        (stem.id, source): [random.uniform(scale[0], scale[-1]) for _ in range(criteria)]
        for stem in study.stems
        for source in stem.sources
    }
    for assignment in (assignment for assignment in study.assignments if not skip(assignment)):
        ratings = tuple(
            tuple(
                min(max(round(random.gauss(level, 0.8)), scale[0]), scale[-1]) for level in true[assignment.stem_id, s]
            )
            for s in assignment.order
        )
        ranked = sorted(range(len(ratings)), key=lambda ending: random.gauss(ratings[ending][0], 2))
        empty = Ballot.empty(len(ratings), criteria)
        comments = (f"Remark by {assignment.annotator}.", *empty.comments[1:])
        ballot = replace(empty, ratings=ratings, comments=comments, most=ranked[-1], least=ranked[0])
        submit(log, assignment.task, ballot, random.uniform(300, 900))
    create_study(path, study, log)
    return path
