"""A study's whole life in any order, against a plain model: rounds, exclusions, pins, renaming, erasing and copies.

The model knows people by number, and for each ballot only its latest form and when that was given.
"""

import os
import shutil
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.decide.decisions import exclude, pin_ballots, take_back_exclusion
from surprise_annotator.operations.decide.erasing import erase_person
from surprise_annotator.operations.decide.renaming import rename_annotator, rename_source
from surprise_annotator.operations.decide.rounds import start_round
from surprise_annotator.operations.hand_out.packets import write_packets
from surprise_annotator.operations.study import change_study
from surprise_annotator.storage.packet_file import read_packet
from surprise_annotator.storage.study_file import create_study, read_study
from surprise_annotator.study.codebook import bare_codebook
from surprise_annotator.study.decisions import Exclusion
from surprise_annotator.tables.ratings.from_study import round_ratings
from tests.studies import fill, make_study, sitting_at

ANY = st.integers(0, 11)
STEMS = ("by-saki-0", "by-saki-1")


@dataclass
class Model:
    names: dict = field(default_factory=lambda: {0: "ann", 1: "bo"})  # an erased person has none
    original: str = "human"  # what the source of each stem's first ending is called
    rounds: int = 1
    merged: dict = field(default_factory=dict)  # (round, person, stem): (when, point)
    pinned: dict = field(default_factory=dict)  # (round, person, stem): point
    excluded: set = field(default_factory=set)  # (round, person or None, stem or None)

    def counting(self, number):
        """The point of each ballot that counts in a round, by name and stem."""
        points = {}
        for (its_round, person, stem), (_, point) in self.merged.items():
            subjects = {(number, person, None), (number, None, stem), (number, person, stem)}
            if its_round == number and person in self.names and not subjects & self.excluded:
                points[self.names[person], stem] = self.pinned.get((number, person, stem), point)
        return points


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.environment = mock.patch.dict(os.environ)
        self.environment.start()
        self.at("lead")
        self.ticks = count()
        self.study, self.model, self.copy = self.folder / "a.study", Model(), None
        self.packets = []  # (round, person, path)
        self.said = {0: {}, 1: {}}  # on each person's computer
        self.in_packet = {}  # by path
        create_study(self.study, make_study(2, ["ann", "bo"], 2, codebook=bare_codebook(["k"])))
        self.hand_out()
        for which in (0, 1):  # so that there is something to pin, exclude and erase from the first step on
            self.rate(which, stem=0, point=1, send=True)

    def teardown(self):
        try:
            for index in range(len(self.packets)):  # however late, every packet has a way in
                self.merge(index)
            self.the_results_match_the_model()
        finally:
            self.environment.stop()
            self.scratch.cleanup()

    def at(self, computer):
        os.environ["SURPRISE_ANNOTATOR_HOME"] = str(self.folder / f"computer of {computer}")

    def hand_out(self):
        person_called = {name: person for person, name in self.model.names.items()}
        for path in write_packets(self.study, self.folder / f"out {next(self.ticks)}", as_is=True):
            self.packets.append((self.model.rounds, person_called[path.stem], path))
            self.in_packet[path] = {}

    @rule(which=ANY, stem=st.integers(0, 1), point=st.integers(1, 3), send=st.booleans())
    def rate(self, which, stem, point, send):
        number, person, path = self.packets[which % len(self.packets)]
        self.at(person)
        with sitting_at(path) as sitting:
            sitting.open_task(stem)
            stem_id, position = self.shown(path, sitting.packet.tasks[stem].id)
            fill(sitting, point, most=position, least=1 - position)
        self.at("lead")
        answered = self.said[person]
        if answered.get((number, person, stem_id), (0, None))[1] != point:
            answered[number, person, stem_id] = next(self.ticks), point
        self.in_packet[path] = dict(answered)
        if send:
            self.merge(which)

    def shown(self, path, task):
        """The stem, and the position of its first ending, as the annotator can tell them from the texts."""
        texts = read_packet(path).texts(task)
        number = texts.stem.removeprefix("Stem ").rstrip(".")
        return f"by-saki-{number}", texts.endings.index(f"Ending {number}.0")

    @rule(which=ANY)
    def merge(self, which):
        _, person, path = self.packets[which % len(self.packets)]
        merge(self.study, [path])
        if person in self.model.names:
            for ballot, form in self.in_packet[path].items():
                self.model.merged[ballot] = max(form, self.model.merged.get(ballot, form))

    @precondition(lambda self: self.model.rounds < 3)
    @rule(points=st.integers(3, 5))
    def start_a_round(self, points):
        self.model.rounds += 1
        codebook, names = bare_codebook(["k", f"new{self.model.rounds}"], 1, points), list(self.model.names.values())
        change_study(self.study, start_round, f"r{self.model.rounds}", codebook=codebook, stems=STEMS, annotators=names)
        self.hand_out()
        self.copy = None  # one from before a hand-out has a machine of its own

    @rule(number=ANY, person=st.sampled_from([None, 0, 1]), stem=st.sampled_from([None, *STEMS]))
    def exclude_or_take_back(self, number, person, stem):
        number = number % self.model.rounds + 1
        if (person is None and stem is None) or person not in (None, *self.model.names):
            return
        exclusion = Exclusion(self.model.names.get(person, ""), stem or "", "A reason")
        is_excluded = (number, person, stem) in self.model.excluded
        change_study(self.study, take_back_exclusion if is_excluded else exclude, exclusion, str(number))
        self.model.excluded ^= {(number, person, stem)}

    @rule(number=ANY, stem=st.sampled_from(STEMS), consensus=st.integers(1, 3))
    def meet(self, number, stem, consensus):
        number = number % self.model.rounds + 1
        change_study(self.study, pin_ballots, stem, read_study(self.study)[1], str(number))
        for ballot, (_, point) in self.model.merged.items():
            if (ballot[0], ballot[2]) == (number, stem):
                self.model.pinned.setdefault(ballot, point)
        persuaded = next(which for which, packet in enumerate(self.packets) if packet[0] == number)
        for position in (0, 1):
            self.rate(persuaded, position, consensus, send=position == 1)

    @rule(person=st.integers(0, 1), name=st.sampled_from(["ann", "bo", "cy"]))
    def rename_a_person(self, person, name):
        if person in self.model.names and name not in self.model.names.values():
            change_study(self.study, rename_annotator, self.model.names[person], name)
            self.model.names[person] = name

    @rule(name=st.sampled_from(["human", "author"]))
    def rename_a_source(self, name):
        change_study(self.study, rename_source, self.model.original, name)
        self.model.original = name

    @precondition(lambda self: len(self.model.names) > 1 and self.model.merged)
    @rule(person=st.integers(0, 1))
    def erase(self, person):
        erase_person(self.study, self.model.names.pop(person))

    @rule()
    def copy_the_study(self):
        self.copy = shutil.copy(self.study, self.folder / f"copy {next(self.ticks)}.study"), deepcopy(self.model)

    @precondition(lambda self: self.copy)
    @rule()
    def go_on_in_the_copy(self):
        (self.study, self.model), self.copy = self.copy, (self.study, self.model)

    @invariant()
    def the_results_match_the_model(self):
        study, log = read_study(self.study)
        assert study.number == self.model.rounds
        for number in range(1, study.number + 1):
            table = round_ratings(study, log, str(number)).table
            voted = table[table["most"] == 1]
            assert set(voted["source"]) <= {self.model.original}
            found = {(row.annotator, row.stem_id): row.k for row in voted.itertuples()}
            assert found == self.model.counting(number)


TestAWholeLife = Machine.TestCase
# Shrinking a failure would take minutes, as every step writes files.
TestAWholeLife.settings = settings(max_examples=10, stateful_step_count=20, phases=[Phase.generate])
