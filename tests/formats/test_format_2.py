"""Files as format 2 saved them. Never write them anew: every later release must open these very bytes.

The answers are simulated. With sources and criteria numbered from 0, ann rated 1 + (source + criterion) % 5, bo one
step further and cy two, and each marked a clue for human's ending. In the pilot, cy was excluded, di was erased, and bo
revised a pinned ballot. In the main round, ann was renamed Annika, and her answers are only in her packet.
"""

import shutil
from pathlib import Path

import pytest

from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.exchange.export_questions import question_rows
from surprise_annotator.operations.setup.clues import clue_rows
from surprise_annotator.storage.packet_file import read_packet
from surprise_annotator.storage.study_file import read_study
from surprise_annotator.study.decisions import Discussion, Exclusion
from surprise_annotator.tables.ratings.from_study import round_ratings
from surprise_annotator.tasks.card_game.sitting import CardSitting, Stage
from tests.studies import SOURCES, sitting_at


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).with_name("2"), tmp_path / "2")


def check_rows(ratings):
    for row in ratings.table.to_dict("records"):
        source = SOURCES.index(row["source"])
        shift = source + ["Annika", "bo"].index(row["annotator"])
        assert [row[key] for key in ratings.codebook.keys] == [1 + (shift + criterion) % 5 for criterion in range(6)]
        assert (row["most"], row["least"]) == (source == 0, source == 3)
        assert row["comment"] == ("" if source else "Zoë’s comment")


def test_the_pilot_keeps_its_decisions_and_its_meeting(folder):
    study, log = read_study(folder / "trial.study")
    pilot, ratings = study.round_named("pilot"), round_ratings(study, log, "pilot")
    assert pilot.exclusions == (Exclusion("cy", "", "Too quick"),)
    assert pilot.discussions == (Discussion("by-saki-0", "human", {"valence": 2}, "A note"),)
    assert (len(ratings.table), ratings.record.revised, ratings.record.erased) == (2 * 4, 1, 1)
    assert study.codes == {"Annika": "A2", "bo": "A1", "cy": "A3"}
    check_rows(ratings)


def test_the_main_round_opens_whole(folder):
    study, log = read_study(folder / "trial.study")
    assert (study.round, study.codebook.instructions) == ("main", "Revised.")
    assert (study.groups, study.reference) == ({"gpt4": ("gpt4_few", "gpt4_zero")}, "gpt4")
    assert [person.name for person in study.annotators if person.seat] == ["seat 001"]
    assert [row[1:6] for row in clue_rows(study, log) if row[5]] == [("human", "bo", 0, 4, "Stem")] * 2
    assert {row[0] for row in question_rows(study, log) if row[5] == "Town"} >= {"Annika", "bo"}
    assert CardSitting(study.players[0].session, log).stage is Stage.DEBRIEF
    by_model = round_ratings(study, log).models.table
    assert list(by_model["valence"]) == [1, 2, 3, 4] * 2


def test_the_packets_open_where_they_were_left_and_merge(folder):
    with sitting_at(folder / "ann.packet") as sitting:
        assert (sitting.index, sitting.ballot.ratings[0][:3]) == (1, (5, 4, None))
    assert read_packet(folder / "player.packet").packet.card_game
    merged = merge(folder / "trial.study", [folder / "ann.packet", folder / "player.packet"])
    assert [(intake.annotator, intake.ballots) for intake in merged] == [("Annika", 1), ("player-001", 0)]

    ratings = round_ratings(*read_study(folder / "trial.study"))
    assert (len(ratings.table), ratings.left_out) == (3 * 4, {"not submitted": 1})
    check_rows(ratings)
