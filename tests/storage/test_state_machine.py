"""Rating, revising, undoing, copying, renewing and merging in any order, against a plain model.

The model knows nothing of the log. Each place (a file, a computer, the study) just holds the set of submissions
that have reached it, and each submission remembers which others its author had seen.
"""

import os
import shutil
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from surprise_annotator.operations.collect.merge import merge, settle
from surprise_annotator.operations.hand_out.packets import write_packets
from surprise_annotator.operations.setup.stems import add_stems
from surprise_annotator.operations.study import change_study
from surprise_annotator.storage.study_file import read_study
from surprise_annotator.study.codebook import bare_codebook
from surprise_annotator.tasks.ballot.answers import submissions
from tests.studies import fill, first_ratings, handed_out, make_stems, make_study, sitting_at

FILES = st.sampled_from(["desk.packet", "stick.packet"])
COMPUTERS = st.sampled_from(["laptop", "library"])
POINTS = st.integers(1, 5)
STEMS = st.integers(0, 2)


@dataclass(eq=False)
class Submission:
    stem: int
    point: int | None  # None takes back what was submitted
    seen: set = field(repr=False)


def standing(known, stem):
    own = [rating for rating in known if rating.stem == stem]
    return sorted({rating.point for rating in own if not any(rating in other.seen for other in own)} - {None})


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.now = datetime(2026, 1, 1)
        self.patches = [
            mock.patch.dict(os.environ, SURPRISE_ANNOTATOR_HOME=self.scratch.name),
            mock.patch("surprise_annotator.study.answers.datetime", now=lambda zone: self.now),
        ]
        for patch in self.patches:
            patch.start()
        self.study, packet = handed_out(self.folder, make_study(2, ["ann"], 2, codebook=bare_codebook(["k"])))
        self.known = {place: set() for place in ("study", "laptop", "library", "desk.packet", "stick.packet")}
        for name in ("desk.packet", "stick.packet"):
            shutil.copy(packet, self.folder / name)

    def teardown(self):
        try:
            for computer in ("laptop", "library"):  # whatever befell the files, no submission is lost
                self.work(computer, "desk.packet", 0, lambda *_: None)
            self.merge(["desk.packet"])
            self.the_study_matches_the_model()
        finally:
            for patch in self.patches:
                patch.stop()
            self.scratch.cleanup()

    def work(self, computer, file, stem, act):
        os.environ["SURPRISE_ANNOTATOR_HOME"] = str(self.folder / computer)
        known = self.known[computer] | self.known[file]
        with sitting_at(self.folder / file) as sitting:
            stem %= len(sitting.packet.tasks)
            sitting.open_task(stem)
            shown = sitting.submitted and sitting.submitted.ratings[0][0]
            assert shown in (standing(known, stem) or [None])
            for point in act(sitting, shown) or ():
                known.add(Submission(stem, point, set(known)))
        self.known[computer], self.known[file] = known, set(known)

    @rule(computer=COMPUTERS, file=FILES, stem=STEMS, point=POINTS, undo=st.booleans())
    def submit_or_revise(self, computer, file, stem, point, undo):
        def act(sitting, shown):
            fill(sitting, point)
            if undo:
                sitting.undo()
                assert sitting.ballot.ratings == ((point,), (point,))
            return [] if point == shown else [point, shown] if undo else [point]

        self.work(computer, file, stem, act)

    @rule(computer=COMPUTERS, file=FILES, stem=STEMS, point=POINTS)
    def rate_without_submitting(self, computer, file, stem, point):
        def rate(sitting, _):
            sitting.go_to(0, 0)
            sitting.rate(point)

        def look(sitting, _):
            assert sitting.ballot.ratings[0][0] == point

        self.work(computer, file, stem, rate)
        self.work(computer, file, stem, look)

    @rule(source=FILES, over=FILES)
    def copy(self, source, over):
        if source != over:
            shutil.copy(self.folder / source, self.folder / over)
            self.known[over] = set(self.known[source])

    @rule(over=FILES, more=st.booleans())
    def renew(self, over, more):
        if more:
            change_study(self.study, lambda study: add_stems(study, make_stems(1, 2, first=len(study.stems))))
        (packet,) = write_packets(self.study, self.folder / "renewed")
        packet.replace(self.folder / over)
        self.known[over] = set(self.known["study"])

    @rule(files=st.lists(FILES, min_size=1, max_size=3))
    def merge(self, files):
        merge(self.study, [self.folder / file for file in files])
        self.known["study"].update(*(self.known[file] for file in files))

    @rule(stem=st.integers(0, 1))
    def choose(self, stem):
        study, log = read_study(self.study)
        task = study.assignments[stem].task
        if len(forms := submissions(log, task)) > 1:
            settle(self.study, task, forms[0], forms)
            self.known["study"].add(Submission(stem, forms[0].ratings[0][0], set(self.known["study"])))

    @rule(days=st.integers(-4000, 4000))
    def set_the_clock_wrong(self, days):
        self.now = datetime(2026, 1, 1) + timedelta(days)

    @invariant()
    def the_study_matches_the_model(self):
        found = first_ratings(self.study)
        assert found == [standing(self.known["study"], stem) for stem in range(len(found))]


TestAnyOrder = Machine.TestCase
TestAnyOrder.settings = settings(max_examples=15, stateful_step_count=20)
