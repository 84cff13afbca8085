import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from surprise_annotator.analysis.planning.results import Basis
from surprise_annotator.demo import demo_path
from surprise_annotator.operations.setup.people import add_annotators
from surprise_annotator.storage.study_file import create_study
from surprise_annotator.ui.lead.planning.form import MORE
from surprise_annotator.ui.lead.planning.window import PlanWindow
from surprise_annotator.ui.opening import open_file, welcome
from tests.hands import answering, click, pick, seen, shown_window, turn_to, wait_for
from tests.reference.simulate import simulate
from tests.studies import make_study


@pytest.fixture
def window():
    click(welcome(), "Plan a study…")
    return shown_window(PlanWindow)


def retype(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)


def test_a_plan_needs_no_study(window):
    page = window.page
    wait_for(lambda: "This design is too small." in seen(window))
    assert "tastes differ (" not in seen(window)
    click(window, MORE)
    assert "tastes differ (" in seen(window)
    assert page.form.taste_sd.text() == "0.30"
    retype(page.form.stems, "12")
    assert "too small" not in seen(window)
    retype(page.form.odds_ratios["predictable"], "0,3")
    pick(page.form.question, "Whether Predictable matters")
    wait_for(lambda: page.view.charts and not page.view.worker.busy)
    assert list(page.view.charts) == ["Power by stems", "Power by annotators"]
    assert "80% power for Predictable takes" in seen(window)
    click(window, "Copy the preregistration")
    assert "12 stems read by 4 annotators" in QApplication.clipboard().text()
    assert "Predictable at an odds ratio of 0.30" in QApplication.clipboard().text()


def test_a_slip_is_named_and_can_be_mended(window):
    click(window, MORE)
    retype(window.page.form.ending_sd, "lots")
    wait_for(lambda: "the criteria miss: “lots” is not a number." in seen(window))
    retype(window.page.form.ending_sd, "0")
    assert wait_for(lambda: window.page.plan).assumptions.ending_sd.value == 0


def test_emptying_a_field_brings_back_the_plans_own_number(window):
    form = window.page.form
    click(window, MORE)
    retype(form.gap, "0.7")
    assert wait_for(lambda: window.page.plan).assumptions.gap.basis is Basis.GIVEN
    form.gap.selectAll()
    QTest.keyClick(form.gap, Qt.Key.Key_Delete)
    QTest.keyClick(form.gap, Qt.Key.Key_Tab)
    assert wait_for(lambda: window.page.plan).assumptions.gap.basis is Basis.USUAL
    assert form.gap.text() == "0.60"


def test_a_difference_between_two_kinds_of_story_can_be_planned(window):
    page = window.page
    wait_for(lambda: page.plan)
    assert "They differ in" not in seen(window)
    pick(page.form.question, "Whether two kinds of story differ")
    pick(page.form.differs_in, "Valence")
    retype(page.form.difference, "3")
    wait_for(lambda: "the difference in Valence between two equal groups of stems takes" in seen(window))
    assert page.plan.assumptions.group_difference.ratio.value == 3


def test_a_long_simulation_gives_way_to_the_next_question(window):
    page = window.page
    retype(page.form.stems, "3000")
    wait_for(lambda: page.form.odds_ratios and page.worker.busy)
    retype(page.form.stems, "5")
    assert wait_for(lambda: page.plan).design.stems == 5


def test_a_pilot_can_be_chosen_and_a_bad_one_is_refused(window, saved):
    with answering(saved("not,ratings\n1,2\n", "bad.csv")):
        click(window, "Choose a pilot…")
    wait_for(lambda: "The plan has no pilot." in seen(window))
    with answering(saved(simulate(15, 3, 1).to_csv(index=False))):
        click(window, "Choose a pilot…")
    wait_for(lambda: "The pilot has 45 ballots by 3 annotators on 15 stems." in seen(window))
    assert "The plan has no pilot." not in seen(window)


def test_in_a_study_the_page_starts_from_its_design_ballots_and_words():
    window = open_file(demo_path())
    page = turn_to(window, "Plan")
    wait_for(lambda: page.worker.busy)
    turn_to(window, "Stems")
    assert not page.worker.busy
    turn_to(window, "Plan")
    plan = wait_for(lambda: page.plan)
    assert plan.design.annotators == len(window.workspace.study.annotators)
    assert (plan.pilot.simulated, plan.assumptions.words.basis) == (True, Basis.WORDS)
    QTest.keyClick(page.use_pilot, Qt.Key.Key_Space)
    assert wait_for(lambda: page.plan).assumptions.odds_ratios["valence"].basis is Basis.PAPER


def test_the_page_follows_the_study_but_keeps_what_the_lead_typed(tmp_path):
    create_study(path := tmp_path / "a.study", make_study(6))
    window = open_file(path)
    page, before = turn_to(window, "Plan"), len(window.workspace.study.annotators)
    retype(page.form.stems, "9")
    assert wait_for(lambda: page.plan).design.annotators == before
    turn_to(window, "Overview")
    window.workspace.edit(add_annotators, ["Uma", "Vic"])
    turn_to(window, "Plan")
    design = wait_for(lambda: page.plan).design
    assert (design.stems, design.annotators) == (9, before + 2)
