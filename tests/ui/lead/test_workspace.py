"""What a large study brings about: work that takes longer than a moment."""

from threading import Event

import pytest
from PySide6.QtCore import QObject, QTimer

from surprise_annotator.operations.setup.people import add_annotators
from surprise_annotator.operations.study import change_study, load_study
from surprise_annotator.storage.study_file import create_study
from surprise_annotator.ui.kit import work
from surprise_annotator.ui.page.workspace import Workspace
from tests.studies import make_study


@pytest.fixture
def workspace(tmp_path, monkeypatch, qtbot):
    monkeypatch.setattr(work, "MOMENT", 0)
    create_study(tmp_path / "a.study", make_study())
    workspace = Workspace(tmp_path / "a.study")
    qtbot.waitUntil(lambda: not workspace.worker.busy)
    yield workspace
    workspace.close()


def names(study):
    return [annotator.name for annotator in study.annotators]


def test_the_event_loop_turns_during_a_long_edit_which_is_on_disk_before_it_is_shown(workspace):
    turned, on_disk = Event(), []

    def slow(study):
        assert turned.wait(20)
        return add_annotators(study, ["cy"])

    workspace.changed.connect(lambda: on_disk.append(names(load_study(workspace.path).study)))
    QTimer.singleShot(0, turned.set)
    assert workspace.edit(slow)
    assert on_disk == [names(workspace.study)] == [["ann", "bo", "cy"]]


def test_an_edit_made_during_another_is_saved_after_it(workspace):
    begun = Event()

    def slow(study):
        assert begun.wait(20)
        return add_annotators(study, ["cy"])

    QTimer.singleShot(0, lambda: (begun.set(), workspace.edit(add_annotators, ["di"])))
    assert workspace.edit(slow)
    assert names(workspace.study) == names(load_study(workspace.path).study) == ["ann", "bo", "cy", "di"]


def test_a_refusal_of_an_attempt_is_the_callers(workspace, qtbot):
    with qtbot.assertNotEmitted(workspace.refused):
        assert "already an annotator" in str(workspace.attempt(add_annotators, ["ann"]))


def test_an_edit_keeps_a_change_from_outside_which_is_then_told(workspace, qtbot):
    change_study(workspace.path, add_annotators, ["cy"])
    with qtbot.waitSignal(workspace.changed_outside, timeout=20_000):
        assert workspace.edit(add_annotators, ["di"])
    assert names(workspace.study) == ["ann", "bo", "cy", "di"]


def test_what_a_job_saves_is_shown_and_is_no_change_from_outside(workspace, qtbot):
    with qtbot.assertNotEmitted(workspace.changed_outside), qtbot.waitSignal(workspace.changed, timeout=20_000):
        workspace.save(lambda study: add_annotators(study, ["cy"]))
    assert names(workspace.study)[-1] == "cy"
    assert not workspace.worker.busy


def test_closing_saves_the_edits_that_wait(workspace):
    for name in ("cy", "di"):
        workspace.edit_behind(lambda study, name=name: add_annotators(study, [name]), lambda _: None)
    workspace.close()
    assert names(load_study(workspace.path).study) == ["ann", "bo", "cy", "di"]


def test_a_page_shows_only_its_latest_count_and_none_of_an_older_study(workspace, qtbot):
    page, other, go, shown = QObject(), QObject(), Event(), []
    workspace.work_out(other, lambda: go.wait(20) and "older study", shown.append, lambda: shown.append("wait"))
    workspace.edit(add_annotators, ["cy"])
    workspace.work_out(page, lambda: "first", shown.append, lambda: shown.append("wait"))
    workspace.work_out(page, lambda: "second", shown.append, lambda: shown.append("wait"))
    go.set()
    qtbot.waitUntil(lambda: not workspace.counter.busy)
    assert shown == ["wait", "wait", "wait", "second"]
