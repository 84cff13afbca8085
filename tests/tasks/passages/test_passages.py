import shutil
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surprise_annotator.errors import Refused
from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.setup.passages import set_breaks, set_question
from surprise_annotator.operations.setup.people import add_annotators
from surprise_annotator.storage.open_packet import OpenPacket
from surprise_annotator.storage.study_file import read_study
from surprise_annotator.study.answers import Log
from surprise_annotator.study.passages import PassagePlan, Question, even_breaks, paragraph_starts, passages
from surprise_annotator.tables.passages import study_passage_ratings
from surprise_annotator.tasks.kinds import deal
from surprise_annotator.tasks.passages.answers import Reaction
from surprise_annotator.tasks.passages.sitting import PassagesSitting
from tests.studies import handed_out
from tests.suspense_studies import BREAKS, QUESTION, TEXT, read, reading_study

PLAN = PassagePlan(BREAKS, QUESTION)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One\nline on.\n\n \nTwo.\n", ("One\nline on.", "Two.")),
        ("One.\nTwo.\n\n", ("One.", "Two.")),
        ("\n\nOne.\r\n\r\nTwo.", ("One.", "Two.")),
        ("One.", ("One.",)),
    ],
)
def test_paragraphs_are_parted_by_blank_lines_or_failing_those_by_line_breaks(text, expected):
    assert passages(text, paragraph_starts(text)[1:]) == expected


def test_even_passages_hold_about_200_words_and_the_whole_text():
    text = "\n\n".join(" ".join([f"p{n}"] * 50) for n in range(20))
    cut = passages(text, even_breaks(text))
    assert [len(passage.split()) for passage in cut] == [200] * 5
    assert "\n\n".join(cut) == text


def test_breaks_fall_only_between_paragraphs_and_give_way_to_a_changed_text():
    study = reading_study()
    with pytest.raises(Refused, match="paragraph"):
        set_breaks(study, study.stems[0].id, (3,))
    assert replace(study.stems[0], text="New.\n\nText.").passage_plan.breaks == (6,)


@pytest.mark.parametrize("options", [("a",), tuple("abcdefg"), ("a", "A "), ("a", " ")])
def test_a_question_needs_two_to_six_different_answers(options):
    with pytest.raises(Refused):
        Question("Who?", options)


def test_neither_the_truth_nor_the_leads_order_of_answers_reaches_a_packet():
    other = Question(QUESTION.text, QUESTION.options[::-1], truth=0)
    assert PLAN.blind("task") == PassagePlan(BREAKS, other).blind("task")
    assert PLAN.blind("task").question.truth is None
    assert {PLAN.blind(str(task)).question.options[0] for task in range(30)} == set(QUESTION.options)


def test_after_hand_out_only_the_true_answer_can_change():
    study = deal(reading_study())
    stem_id = study.stems[0].id
    assert set_question(study, stem_id, replace(QUESTION, truth=2)).stems[0].question.truth == 2
    for change in (lambda: set_question(study, stem_id, None), lambda: set_breaks(study, stem_id, ())):
        with pytest.raises(Refused, match="handed out"):
            change()


def test_switching_reading_on_leaves_earlier_hand_outs_as_they_are():
    study = deal(replace(reading_study(), in_passages=False))
    study = deal(replace(add_annotators(study, ["cy"]), in_passages=True))
    assert {a.annotator: a.in_passages for a in study.assignments} == {"ann": False, "bo": False, "cy": True}


def test_a_passage_is_uncovered_only_by_a_rating_and_the_reader_resumes_mid_answer():
    log = Log()
    reader = PassagesSitting("task", TEXT, PLAN, log)
    assert not reader.go_on()
    assert reader.visible == ("The key was gone.",)
    reader.rate(2)
    reader.believe(0, 80)
    assert reader.go_on()
    assert PassagesSitting("task", TEXT, PLAN, log).reaction == Reaction(None, (80, 10, 10))
    reader.rate(4)
    resumed = PassagesSitting("task", TEXT, PLAN, log)
    assert (resumed.passage, resumed.reaction.suspense, resumed.finished) == (2, 4, False)


def test_typed_points_stay_as_typed_while_the_others_give_way():
    reader = PassagesSitting("task", TEXT, PassagePlan(BREAKS, Question("Who?", tuple("abcd"))), Log())
    for option, points in ((0, 6), (0, 60), (1, 2), (1, 25), (2, 1), (2, 10), (3, 5)):
        reader.believe(option, points)
    assert reader.reaction.beliefs == (60, 25, 10, 5)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 100)), min_size=1))
def test_beliefs_always_add_up_to_100(moves):
    reader = PassagesSitting("task", TEXT, PLAN, Log())
    for option, points in moves:
        reader.believe(option, points)
        beliefs = reader.reaction.beliefs
        assert (sum(beliefs), beliefs[option]) == (100, points)
        assert min(beliefs) >= 0


def test_beliefs_come_back_in_the_leads_order_and_unfinished_readings_do_not_count(tmp_path):
    path, ann, bo = handed_out(tmp_path, reading_study(stems=8))
    read(ann, [1, 2, 5], sure_of="The maid")
    read(bo, [3, 3])
    merge(path, [ann, bo])
    readings = study_passage_ratings(*read_study(path))
    assert list(readings.table["suspense"]) == [1, 2, 5] * 8
    assert readings.table[["belief_1", "belief_2", "belief_3"]].to_numpy().tolist() == [[0, 100, 0]] * 24
    assert readings.left_out == {"from unfinished readings": 16}
    assert study_passage_ratings(*read_study(path)).without(["ann"]).table.empty


def test_a_stem_read_differently_on_two_computers_is_left_out(tmp_path, monkeypatch):
    path, ann, _ = handed_out(tmp_path, reading_study())
    twin = shutil.copy(ann, tmp_path / "twin.packet")
    read(ann, [1, 2, 3])
    monkeypatch.setenv("SURPRISE_ANNOTATOR_HOME", str(tmp_path / "elsewhere"))
    read(twin, [1, 2, 4])
    merge(path, [ann, twin])
    assert study_passage_ratings(*read_study(path)).left_out == {"from readings made differently on two computers": 3}


@pytest.mark.parametrize(
    ("field", "reaction"),
    [
        ("passage 4", Reaction(3, (100, 0, 0))),
        ("passage 1", Reaction(6, (100, 0, 0))),
        ("passage 1", Reaction(None, (100, 0, 0), final=True)),
        ("passage 1", Reaction(3, (110, -10, 0))),
        ("passage 1", Reaction(3, (100, 0))),
    ],
)
def test_an_answer_that_no_window_gives_is_refused(tmp_path, field, reaction):
    path, ann, _ = handed_out(tmp_path, reading_study())
    with closing(OpenPacket(ann)) as file:
        file.log.record(file.packet.tasks[0].id, field, reaction)
        file.save()
    with pytest.raises(Refused, match="do not allow"):
        merge(path, [ann])
