"""Small studies, and an annotator without a window."""

from contextlib import closing, contextmanager

from surprise_annotator.operations.hand_out.packets import write_packets
from surprise_annotator.operations.study import new_study
from surprise_annotator.storage.open_packet import OpenPacket
from surprise_annotator.storage.study_file import create_study, read_study
from surprise_annotator.study.codebook import default_codebook
from surprise_annotator.study.stems import Ending, Stem
from surprise_annotator.tasks.ballot.answers import has_seen_endings, submissions
from surprise_annotator.tasks.ballot.sitting import BallotSitting

SOURCES = ("human", "gpt4_few", "gpt4_zero", "phi3", *(f"model{n}" for n in range(5, 13)))


def make_stems(count, endings=4, first=0):
    """Stem 2's ending from the fourth source reads `Ending 2.3`."""
    return [
        Stem(f"by-saki-{n}", f"Stem {n}.", tuple(Ending(s, f"Ending {n}.{e}") for e, s in enumerate(SOURCES[:endings])))
        for n in range(first, first + count)
    ]


def make_study(stems=3, annotators=("ann", "bo"), endings=4, per_stem=None, codebook=None):
    return new_study("Trial", codebook or default_codebook(), make_stems(stems, endings), annotators, per_stem)


def handed_out(folder, study=None, as_is=False):
    """The study's path, then each packet's."""
    path = folder / "trial.study"
    create_study(path, study or make_study())
    return path, *write_packets(path, folder / "out", as_is=as_is)


@contextmanager
def sitting_at(path):
    with closing(OpenPacket(path)) as packet:
        sitting = BallotSitting(packet.packet, packet.log)
        yield sitting
        packet.save()


def read_stem(sitting):
    """Read the current stem and reveal its endings, unless they have been seen."""
    if not has_seen_endings(sitting.log, sitting.task.id):
        sitting.finish_reading()
        sitting.reveal()


def fill(sitting, point=3, most=0, least=1):
    """Read the current stem, rate everything on it alike, vote and submit."""
    read_stem(sitting)
    sitting.go_to(0, 0)
    while not sitting.voting:
        sitting.rate(point)
    assert sitting.vote(most)
    assert sitting.vote(least)
    assert sitting.submit()


def rate_stems(path, *points):
    with sitting_at(path) as sitting:
        for point in points:
            fill(sitting, point)
            sitting.advance()


def first_ratings(study_path, annotator="ann"):
    """For each of the annotator's stems in turn, the first rating of each submitted form."""
    study, log = read_study(study_path)
    tasks = [assignment.task for assignment in study.assignments if assignment.annotator == annotator]
    return [sorted(ballot.ratings[0][0] for ballot in submissions(log, task)) for task in tasks]


def write_stories(folder, count, first=0, headings="stem_id,stem,source,ending"):
    rows = [f"{s.id},{s.text},{e.source},{e.text}" for s in make_stems(count, first=first) for e in s.endings]
    path = folder / f"stories from {first}.csv"
    path.write_text("\n".join([headings, *rows]), encoding="utf-8")
    return path
