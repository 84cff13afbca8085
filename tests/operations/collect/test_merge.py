import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import permutations

import pytest

from surprise_annotator.errors import Refused
from surprise_annotator.operations.collect.import_ratings import import_ratings
from surprise_annotator.operations.collect.merge import merge, settle
from surprise_annotator.operations.hand_out.packets import write_packets
from surprise_annotator.operations.setup.people import drop_out
from surprise_annotator.operations.setup.stems import add_stems, set_role
from surprise_annotator.operations.study import change_study
from surprise_annotator.storage.backups import backups
from surprise_annotator.storage.packet_file import read_packet
from surprise_annotator.storage.study_file import read_study
from surprise_annotator.study.answers import Log
from surprise_annotator.study.codebook import bare_codebook
from surprise_annotator.study.codec import encode
from surprise_annotator.study.stems import Role
from surprise_annotator.tasks.ballot.answers import BALLOT, Ballot, submissions
from tests.studies import fill, first_ratings, handed_out, make_stems, make_study, rate_stems, sitting_at


@pytest.fixture
def other_computer(tmp_path, monkeypatch):
    return lambda: monkeypatch.setenv("SURPRISE_ANNOTATOR_HOME", str(tmp_path / "other home"))


def test_a_merge_says_what_it_added(tmp_path):
    study, ann, _ = handed_out(tmp_path)
    rate_stems(ann, 2, 5)
    # Each ballot is 24 ratings, 2 votes and its submission.
    assert str(merge(study, [ann])[0]) == "ann.packet (ann): 2 new ballots, 58 answers in all."
    assert first_ratings(study) == [[2], [5], []]
    before = study.read_bytes()
    assert str(merge(study, [ann])[0]) == "ann.packet (ann): nothing new."
    assert study.read_bytes() == before


def test_any_order_of_old_and_new_copies_gives_the_same_study(tmp_path):
    study, ann, bo = handed_out(tmp_path)
    rate_stems(ann, 2)
    older = shutil.copy(ann, tmp_path / "older.packet")
    with sitting_at(ann) as sitting:
        sitting.open_task(0)
        fill(sitting, 4)
    rate_stems(bo, 1)
    logs = []
    for number, files in enumerate(permutations([older, ann, bo])):
        copy = shutil.copy(study, tmp_path / f"{number}.study")
        for file in files:
            merge(copy, [file])
        assert first_ratings(copy) == [[4], [], []]
        logs.append(set(read_study(copy)[1]))
    assert all(log == logs[0] for log in logs)


def test_the_last_submitted_form_counts_while_a_ballot_is_revised(tmp_path):
    study, ann, _ = handed_out(tmp_path)
    with sitting_at(ann) as sitting:
        fill(sitting, 2)
        sitting.go_to(0, 0)
        sitting.rate(5)
    merge(study, [ann])
    assert first_ratings(study)[0] == [2]


def test_two_computers_lose_nothing_and_the_lead_chooses(tmp_path, other_computer):
    study, ann, _ = handed_out(tmp_path)
    laptop = shutil.copy(ann, tmp_path / "laptop.packet")
    rate_stems(ann, 1, 3)
    other_computer()
    rate_stems(laptop, 5, 3, 4)
    assert [merged.conflicts for merged in merge(study, [ann, laptop])] == [0, 1]
    assert first_ratings(study) == [[1, 5], [3], [4]]

    task = read_packet(ann).packet.tasks[0].id
    forms = submissions(read_study(study)[1], task)
    settle(study, task, next(form for form in forms if form.ratings[0][0] == 1), forms)
    merge(study, [laptop, ann])
    assert first_ratings(study) == [[1], [3], [4]]
    with pytest.raises(Refused, match="has changed since"):
        settle(study, task, forms[0], forms)


def test_a_renewed_packet_saved_over_the_old_one_loses_nothing(tmp_path, other_computer):
    study, ann, _ = handed_out(tmp_path)
    rate_stems(ann, 1)
    merge(study, [ann])
    change_study(study, lambda old: add_stems(old, make_stems(1, first=3)))
    renewed, _ = write_packets(study, tmp_path / "renewed")
    rate_stems(ann, 2)
    shutil.copy(renewed, ann)
    rate_stems(ann, 3, 4)
    merge(study, [ann])
    assert first_ratings(study) == [[1], [2], [3], [4]]
    other_computer()
    with sitting_at(renewed) as sitting:
        assert (len(sitting.finished), sitting.index) == (1, 1)


def test_a_drop_outs_late_answers_are_kept(tmp_path):
    study, ann, _ = handed_out(tmp_path)
    change_study(study, lambda old: drop_out(old, "ann", Log()))
    rate_stems(ann, 4)
    merge(study, [ann])
    assert first_ratings(study)[0] == [4]


def test_the_study_is_backed_up_as_it_was_before_a_merge(tmp_path):
    study, ann, _ = handed_out(tmp_path)
    for point in (1, 2):
        rate_stems(ann, point)
        merge(study, [ann])
    assert first_ratings(backups(study)[0]) == [[1], [], []]


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def add_answer(path, task, field, value):
    file = read_packet(path)
    replace(file, answers=[Log().record(task or file.packet.tasks[0].id, field, value)]).write()


def claim_a_stem(path):
    file = read_packet(path)
    packet = replace(file.packet, tasks=(replace(file.packet.tasks[0], id="invented"),))
    records = {"packet": encode(packet).encode(), "invented": b"{}"}
    replace(file, records=records, answers=[Log().record("invented", "most", 0)]).write()


SPOILERS = {
    "foreign": (lambda bo, _: shutil.copy(handed_out(bo.parent / "x", make_study())[2], bo), "another study"),
    "a study": (lambda bo, _: shutil.copy(bo.parents[1] / "trial.study", bo), "is a study, not a packet"),
    "text": (lambda bo, _: bo.write_text("stem_id,source\n" * 100), "not a Surprise Annotator packet"),
    "empty": (lambda bo, _: bo.write_bytes(b""), "not a Surprise Annotator packet"),
    "missing": (lambda bo, _: bo.unlink(), "does not exist"),
    "cut off": (lambda bo, _: bo.write_bytes(bo.read_bytes()[:-4096]), "damaged"),
    "newer": (lambda bo, _: run_sql(bo, "PRAGMA user_version = 99"), "newer Surprise Annotator"),
    "other schema": (lambda bo, _: run_sql(bo, "ALTER TABLE answers RENAME TO replies"), "damaged"),
    "trigger": (
        lambda bo, _: run_sql(bo, "CREATE TRIGGER t AFTER INSERT ON answers BEGIN DELETE FROM answers; END"),
        "damaged",
    ),
    "for another": (lambda bo, ann: add_answer(bo, read_packet(ann).packet.tasks[0].id, "most", 0), "somebody else"),
    "stem not given": (lambda bo, _: claim_a_stem(bo), "did not hand out"),
    "off the scale": (lambda bo, _: add_answer(bo, None, "rating 0 0", 6), "do not allow"),
    "no such ending": (lambda bo, _: add_answer(bo, None, "rating 4 0", 1), "do not allow"),
    "incomplete": (lambda bo, _: add_answer(bo, None, BALLOT, Ballot.empty(4, 6)), "do not allow"),
    "no endings": (lambda bo, _: add_answer(bo, None, BALLOT, Ballot((), ())), "do not allow"),
    "most is least": (
        lambda bo, _: add_answer(bo, None, BALLOT, Ballot(((1,) * 6,) * 4, ("",) * 4, 2, 2)),
        "do not allow",
    ),
}


@pytest.mark.parametrize("fault", SPOILERS)
def test_a_bad_file_is_refused_by_name_and_the_study_is_untouched(tmp_path, cli, fault):
    study, ann, bo = handed_out(tmp_path)
    rate_stems(ann, 3)
    spoil, cause = SPOILERS[fault]
    spoil(bo, ann)
    before = study.read_bytes()
    message = cli("merge", study, ann, bo, status=1).stderr
    assert "bo.packet" in message
    assert cause in message
    assert study.read_bytes() == before
    assert bo.exists() == (fault != "missing")


def test_answers_on_unknown_tasks_stay_out_of_the_study(tmp_path):
    study, ann, _ = handed_out(tmp_path)
    add_answer(ann, "invented", "most", 0)
    assert "Left out: 1 answer" in str(merge(study, [ann])[0])
    assert list(read_study(study)[1]) == []


def test_a_submission_that_was_undone_is_reported_as_taken_back(tmp_path):
    study, ann, _ = handed_out(tmp_path)
    rate_stems(ann, 3)
    merge(study, [ann])
    with sitting_at(ann) as sitting:
        sitting.log.record(sitting.packet.tasks[0].id, BALLOT, None)
    assert "1 ballot taken back" in str(merge(study, [ann])[0])


def test_undoing_the_revision_of_an_imported_ballot_still_merges(tmp_path):
    study, ann, _ = handed_out(tmp_path, make_study(1, endings=2, codebook=bare_codebook(["fun"])))
    (tmp_path / "old.csv").write_text("stem_id,source,annotator,fun\nby-saki-0,human,ann,2\nby-saki-0,gpt4_few,ann,2\n")
    import_ratings(study, tmp_path / "old.csv")
    write_packets(study, ann.parent)
    with sitting_at(ann) as sitting:
        fill(sitting, 5)
        sitting.undo()
    merge(study, [ann])
    assert first_ratings(study) == [[2]]


def test_practice_added_mid_study_comes_next(tmp_path):
    study, ann, _ = handed_out(tmp_path)
    rate_stems(ann, 3)
    change_study(study, lambda old: set_role(add_stems(old, make_stems(1, first=3)), ["by-saki-3"], Role.PRACTICE))
    with sitting_at(write_packets(study, tmp_path / "renewed")[0]) as sitting:
        assert sitting.task.practice
