"""Copying a study, handing out both copies, rating, overwriting and merging in any order, against a plain model.

One annotator works at one computer, and gives each ending a rating that tells its source. Whatever befalls the files,
no rating may count under another source, and in the end each stem's first rating counts in both copies.
"""

import os
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.hand_out.packets import write_packets
from surprise_annotator.storage.open_packet import OpenPacket
from surprise_annotator.storage.packet_file import read_packet
from surprise_annotator.storage.study_file import create_study, read_study
from surprise_annotator.study.codebook import bare_codebook
from surprise_annotator.tasks.ballot.answers import last_submission
from tests.studies import SOURCES, make_study, read_stem, sitting_at

STUDIES = st.sampled_from(["ours.study", "theirs.study"])
PACKETS = st.sampled_from(["desk.packet", "stick.packet"])


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.patch = mock.patch.dict(os.environ, SURPRISE_ANNOTATOR_HOME=self.scratch.name)
        self.patch.start()
        self.first, self.given = {}, set()  # by stem, the points added at its first rating; every (stem, points added)
        create_study(self.folder / "fresh.study", make_study(2, ["ann"], 3, codebook=bare_codebook(["k"])))
        for study, packet in (("ours.study", "desk.packet"), ("theirs.study", "stick.packet")):
            self.restore(study)
            self.hand_out(study, packet)

    def teardown(self):
        try:
            self.send_back("desk.packet")
            for study in ("ours.study", "theirs.study"):
                merge(self.folder / study, [self.folder / "back.packet"])
                assert self.counting(study) == self.first
        finally:
            self.patch.stop()
            self.scratch.cleanup()

    def counting(self, name):
        study, log = read_study(self.folder / name)
        assert len({given.stem_id for given in study.assignments}) == len(study.assignments)
        found = {}
        for given in study.assignments:
            if ballot := last_submission(log, given.task):
                rated = zip(given.order, ballot.ratings, strict=True)
                (found[int(given.stem_id[-1])],) = {point - 1 - SOURCES.index(source) for source, (point,) in rated}
        return found

    @rule(study=STUDIES)
    def restore(self, study):
        shutil.copy(self.folder / "fresh.study", self.folder / study)

    @rule(study=STUDIES, over=PACKETS)
    def hand_out(self, study, over):
        (packet,) = write_packets(self.folder / study, self.folder / "out")
        packet.replace(self.folder / over)

    @rule(packet=PACKETS, index=st.integers(0, 1), plus=st.integers(0, 2))
    def rate(self, packet, index, plus):
        file = read_packet(self.folder / packet)
        texts = file.texts(file.packet.tasks[index].id)
        with sitting_at(file.path) as sitting:
            sitting.open_task(index)
            if sitting.submitted:
                return
            read_stem(sitting)
            sitting.go_to(0, 0)
            for ending in texts.endings:
                sitting.rate(int(ending[-1]) + 1 + plus)
            sitting.vote(0), sitting.vote(1)
            assert sitting.submit()
        self.first.setdefault(int(texts.stem[5]), plus)
        self.given.add((int(texts.stem[5]), plus))

    @rule(packet=PACKETS)
    def send_back(self, packet):
        with closing(OpenPacket(self.folder / packet)) as file:
            file.write_copy(self.folder / "back.packet", file.answers)

    @rule(study=STUDIES, name=st.sampled_from(["desk.packet", "stick.packet", "ours.study", "theirs.study"]))
    def merge(self, study, name):
        if name != study:
            shutil.rmtree(self.folder / "backups", ignore_errors=True)  # the files alone must be enough
            merge(self.folder / study, [self.folder / name])

    @invariant()
    def what_counts_was_given_and_has_its_sources(self):
        for study in ("ours.study", "theirs.study"):
            assert self.counting(study).items() <= self.given


TestAnyOrder = Machine.TestCase
TestAnyOrder.settings = settings(max_examples=12, stateful_step_count=16)
