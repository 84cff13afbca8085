"""The two tests that every estimate gets. The methods explain them before they come to any model."""

from collections.abc import Iterator

from surprise_annotator.analysis.results import Missing
from surprise_annotator.report.terms import CAMERON_MILLER
from surprise_annotator.report.topic import Citation, Evidence, Topic

BOTH_TESTS = (
    "Each effect was tested twice. One that holds “for these annotators” is clear when the stories are treated as a "
    "sample. One that holds “for readers in general” is clear when the annotators are treated as a sample too, by a "
    "jackknife that leaves out each story, annotator and ballot in turn (two-way clustering; Cameron & Miller, 2015)."
)


def methods(evidence: Evidence) -> Iterator[str | Citation]:
    results = evidence.results
    tested = (results.source_choice_model, results.contrasts, results.ballot_model)
    if not all(isinstance(found, Missing) for found in tested):
        yield BOTH_TESTS
        yield CAMERON_MILLER


TOPIC = Topic("Tests", page="Sources", methods=methods)
