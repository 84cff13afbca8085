from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from surprise_annotator.errors import Cancelled, Refused
from surprise_annotator.operations.collect.import_ratings import Imported, WouldReplace, import_ratings
from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.operations.hand_out.packets import write_packets
from surprise_annotator.operations.study import new_study
from surprise_annotator.storage.backups import backups
from surprise_annotator.storage.study_file import create_study, read_study
from surprise_annotator.study.assignment import plan
from surprise_annotator.study.codebook import bare_codebook, default_codebook
from surprise_annotator.study.stems import Ending, Stem
from surprise_annotator.tasks.ballot.answers import Ballot, draft
from tests.studies import handed_out, make_study, rate_stems, sitting_at

HEAD = "stem_id,source,annotator,fun,most,least,comment\n"
BALLOT = HEAD + "by-saki-0,human,ann,5,1,0,Ha\nby-saki-0,gpt4_few,ann,2,0,1,\n"


def small_study():
    return make_study(stems=1, endings=2, codebook=bare_codebook(["fun"]))


@pytest.fixture
def study(tmp_path):
    create_study(tmp_path / "trial.study", small_study())
    return tmp_path / "trial.study"


def answers(study):
    return load_ratings(study).table[["fun", "most", "least", "comment"]].fillna(-1).to_numpy().tolist()


@pytest.mark.parametrize("name", ["paper_shape", "uneven"])
def test_a_study_gives_back_the_table_that_it_took(tmp_path, name):
    source = Path(__file__).parents[2] / "reference" / f"{name}.csv"
    table = load_ratings(source).table
    sources = table.groupby("stem_id")["source"].unique()
    stems = [
        Stem(stem_id, "Stem", tuple(Ending(s, "End") for s in [*own_sources, "unrated"]))
        for stem_id, own_sources in sources.items()
    ]
    create_study(tmp_path / "a.study", new_study("A", default_codebook(), stems))
    import_ratings(tmp_path / "a.study", source)
    ids = ["stem_id", "source", "annotator"]
    pd.testing.assert_frame_equal(
        load_ratings(tmp_path / "a.study").table.set_index(ids).sort_index(), table.set_index(ids).sort_index()
    )


def test_twice_changes_nothing_and_once_leaves_a_backup(study, saved, cli):
    assert "Added 1 ballot." in cli("import", study, saved(BALLOT)).stdout
    after = study.read_bytes()
    assert "Nothing new." in cli("import", study, saved(BALLOT)).stdout
    assert study.read_bytes() == after
    (backup,) = backups(study)
    assert read_study(backup)[0].assignments == ()


def test_one_fault_keeps_everything_out(study, saved, faults):
    before = study.read_bytes()
    path = saved(BALLOT + "other,human,bo,1,,,\nby-saki-0,Human,bo,1,,,\nby-saki-0,human,Bo,9,,,\n")
    assert set(faults(import_ratings, study, path)) == {(4, "stem_id"), (5, "source"), (6, "annotator"), (6, "fun")}
    assert study.read_bytes() == before


def test_a_name_that_differs_by_case_is_not_a_second_annotator(study, saved, faults):
    assert faults(import_ratings, study, saved(BALLOT.replace(",ann,", ",Ann,"))) == [(2, "annotator")]


def test_cancelling_keeps_everything_out(study, saved):
    def cancel(done, total):
        raise Cancelled

    before = study.read_bytes()
    with pytest.raises(Cancelled):
        import_ratings(study, saved(BALLOT), progress=cancel)
    assert study.read_bytes() == before


def test_an_answer_is_replaced_only_when_asked(study, saved, cli):
    import_ratings(study, saved(BALLOT))
    changed = saved(HEAD + "by-saki-0,human,ann,4,,,\nby-saki-0,gpt4_few,ann,,1,,\nby-saki-0,human,bo,1,,,\n")
    with pytest.raises(WouldReplace) as refusal:
        import_ratings(study, changed)
    assert [(problem.row, problem.column) for problem in refusal.value.problems] == [(2, "fun"), (3, "most")]
    assert answers(study) == [[5, 1, 0, "Ha"], [2, 0, 1, ""]]
    cli("import", study, changed, "--replace")
    assert answers(study) == [[4, 0, -1, "Ha"], [2, 1, -1, ""], [1, -1, -1, ""]]
    assert import_ratings(study, changed) == Imported(unchanged=2)


def test_a_later_table_fills_gaps_and_a_blank_erases_nothing(study, saved):
    first = saved(HEAD + "by-saki-0,human,ann,5,1,,Ha\nby-saki-0,human,bo,,,,\n", "first.csv")
    assert import_ratings(study, first) == Imported(added=1, incomplete=1, blank=1)
    assert import_ratings(study, saved(HEAD + "by-saki-0,gpt4_few,ann,2,,1,\n")) == Imported(extended=1)
    assert import_ratings(study, first) == Imported(unchanged=1, blank=1)
    assert answers(study) == [[5, 1, 0, "Ha"], [2, 0, 1, ""]]


def test_a_draft_is_neither_replaced_nor_counted(tmp_path, saved):
    study, packet, _ = handed_out(tmp_path, small_study())
    with sitting_at(packet) as sitting:
        sitting.rate(3)
    merge(study, [packet])
    assignment = next(assignment for assignment in read_study(study)[0].assignments if assignment.annotator == "ann")
    with pytest.raises(WouldReplace, match="has “3” here"):
        import_ratings(study, saved(BALLOT))
    import_ratings(study, saved(HEAD + f"by-saki-0,{assignment.order[1]},ann,1,,,\n"))
    assert answers(study) == [[1, -1, -1, ""]]
    assert draft(read_study(study)[1], assignment.task, Ballot.empty(2, 1)).ratings == ((3,), (1,))


def test_an_annotator_carries_on_after_their_imported_ballots(tmp_path, saved):
    study = tmp_path / "trial.study"
    create_study(study, make_study(stems=2, annotators=["ann"], endings=2, codebook=bare_codebook(["fun"])))
    assert import_ratings(study, saved(BALLOT + "by-saki-0,human,cy,1,,,\n")).annotators == ("cy",)
    assert plan(read_study(study)[0]) == [("ann", "by-saki-1")]
    (packet,) = write_packets(study, tmp_path / "out")
    rate_stems(packet, 3)
    merge(study, [packet])
    assert list(load_ratings(study).table["fun"]) == [5, 2, 1, 3, 3]


def test_simulated_answers_never_pass_as_somebodys_real_ones(study, saved):
    marked = "stem_id,source,annotator,fun,simulated\nby-saki-0,human,{},5,1\n"
    import_ratings(study, saved(BALLOT))
    with pytest.raises(Refused, match="has real answers"):
        import_ratings(study, saved(marked.format("ann")))
    import_ratings(study, saved(marked.format("bo")))
    assert load_ratings(study).simulated == {"bo"}


def test_the_column_option(study, saved, cli):
    path = saved(BALLOT.replace("annotator", "Who = me"))
    assert "OURS=THEIRS" in cli("import", study, path, "--column", "annotator", status=2).stderr
    assert "column “annotator”" in cli("import", study, path, status=1).stderr
    cli("import", study, path, "--column", "annotator=Who = me")
    assert len(answers(study)) == 2


def test_an_imported_ballot_asks_for_no_reading_by_passages(tmp_path, saved):
    create_study(tmp_path / "a.study", replace(small_study(), in_passages=True))
    import_ratings(tmp_path / "a.study", saved(BALLOT))
    study, _ = read_study(tmp_path / "a.study")
    assert study.in_passages
    assert not study.read_in_passages
