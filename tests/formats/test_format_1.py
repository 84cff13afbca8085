"""Files as format 1 saved them. Never write them anew: every later release must open these very bytes.

The answers are simulated. With sources and criteria numbered from 0, ann rated 1 + (source + criterion) % 5, and bo one
step further. Bo's and the player's answers are in the study, and ann's only in the packet.
"""

import shutil
from pathlib import Path

import pytest

from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.storage.packet_file import read_packet
from surprise_annotator.storage.study_file import read_study
from surprise_annotator.study.stems import Role
from surprise_annotator.tables.ratings.from_study import study_ratings
from surprise_annotator.tasks.card_game.sitting import CardSitting, Stage
from tests.studies import SOURCES, sitting_at


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).with_name("1"), tmp_path / "1")


def test_the_study_opens_whole(folder):
    study, log = read_study(folder / "trial.study")
    stem, practice = study.stems[0], study.stems[2]
    assert (stem.title, stem.original_title, stem.cut.source, stem.question.truth) == (
        "The Key",
        "The Lost Key",
        "human",
        1,
    )
    ending = stem.ending("phi3")
    assert (ending.note, ending.raw, ending.generation.temperature) == ("A note", "Sure! Ending 0.3", 0.7)
    assert (practice.role, practice.ending("human").reference) == (Role.PRACTICE, (1, 2, 3, 4, 5, 1))
    assert CardSitting(study.players[0].session, log).stage is Stage.DEBRIEF


def test_the_packets_open_where_they_were_left_and_merge(folder):
    with sitting_at(folder / "ann.packet") as sitting:
        assert (sitting.index, sitting.ballot.ratings[0][:3]) == (1, (5, 4, None))
    assert read_packet(folder / "player.packet").packet.card_game
    merged = merge(folder / "trial.study", [folder / "ann.packet", folder / "player.packet"])
    assert [intake.ballots for intake in merged] == [2, 0]

    ratings = study_ratings(*read_study(folder / "trial.study"))
    assert (len(ratings.table), ratings.left_out) == (3 * 4, {"practice": 2, "not submitted": 1})
    for row in ratings.table.to_dict("records"):
        source = SOURCES.index(row["source"])
        shift = source + (row["annotator"] == "bo")
        assert [row[key] for key in ratings.codebook.keys] == [1 + (shift + criterion) % 5 for criterion in range(6)]
        assert (row["most"], row["least"], row["comment"]) == (
            source == 0,
            source == 3,
            "" if source else "Zoë’s comment",
        )
