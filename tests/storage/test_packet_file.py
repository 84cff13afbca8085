import re
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace
from itertools import product

import pytest
from scipy.stats import chisquare

from surprise_annotator.errors import Refused
from surprise_annotator.operations.hand_out.packets import write_packets
from surprise_annotator.operations.setup.endings import change_ending
from surprise_annotator.storage.packet_file import read_packet
from surprise_annotator.storage.study_file import create_study, read_study
from tests.studies import SOURCES, handed_out, make_study, rate_stems


def test_a_packets_bytes_hold_no_label_and_no_time(tmp_path):
    study = change_ending(make_study(annotators=["ann", "someone else"]), "by-saki-0", "phi3", note="a private note")
    study = change_ending(study, "by-saki-0", "phi3", reference=(1,) * 6, reason="not a practice stem")
    _, ann, _ = handed_out(tmp_path, replace(study, name="Saki against the machines"))
    data = ann.read_bytes().lower()
    assert b"ending 0.3" in data
    for secret in (*SOURCES[:4], "saki", "private", "not a practice", "someone else"):
        assert secret.encode() not in data
    assert not re.search(rb"\d{4}-\d\d-\d\d", data)


def chances_of_patterns(tmp_path, studies):
    """For all that a packet has on an ending but its text, a p value for that being unrelated to its source."""
    features = {name: Counter() for name in ("position", "id", "row", "previous stem", "first stem", "neighbour")}
    for number in range(studies):
        _, packet, *_ = handed_out(tmp_path / str(number), make_study(12, ["a", "b", "c", "d"]))
        file = read_packet(packet)
        with closing(sqlite3.connect(packet)) as connection:
            rows = [name for (name,) in connection.execute("SELECT name FROM records ORDER BY rowid")]
        assert rows == ["packet", *(task.id for task in file.packet.tasks)]
        orders = [[int(text[-1]) for text in file.texts(task.id).endings] for task in file.packet.tasks]
        features["first stem"][orders[0][0]] += 1
        for row, (task, order) in enumerate(zip(file.packet.tasks, orders, strict=True)):
            features["position"].update(enumerate(order))
            features["id"][int(task.id[0], 16) // 4, order[0]] += 1
            features["row"][row % 4, order[0]] += 1
        features["previous stem"][orders[4][0], orders[5][0]] += 1
        features["neighbour"][orders[0][0], orders[0][1]] += 1
    assert set(features.pop("position").values()) == {studies * 12 / 4}
    pairs = list(product(range(4), repeat=2))
    odds = {
        "id": dict.fromkeys(pairs, 1),
        "row": dict.fromkeys(pairs, 1),
        "first stem": dict.fromkeys(range(4), 1),
        "neighbour": {pair: 1 for pair in pairs if pair[0] != pair[1]},
        # Balance itself: a source stands first in 3 stems of 12, so in 2 of the other 11, and each other source in 3.
        "previous stem": {pair: 2 if pair[0] == pair[1] else 3 for pair in pairs},
    }
    chances = {}
    for name, seen in features.items():
        expected = [weight * seen.total() / sum(odds[name].values()) for weight in odds[name].values()]
        chances[name] = chisquare([seen[cell] for cell in odds[name]], expected).pvalue
    return chances


def test_over_many_studies_nothing_but_its_text_predicts_an_endings_source(tmp_path):
    # Packets are drawn from the system's randomness, so the bar is one that chance fails once in a million runs.
    assert min(chances_of_patterns(tmp_path, 60).values()) > 1e-7


def test_positions_and_stem_order_are_drawn_once(tmp_path):
    study, ann, _ = handed_out(tmp_path)
    again, _ = write_packets(study, tmp_path / "again")
    assert read_packet(again).records == read_packet(ann).records


def test_a_packet_with_answers_is_never_replaced_and_then_nothing_is_written(tmp_path):
    study, ann, bo = handed_out(tmp_path)
    assert write_packets(study, ann.parent) == [ann, bo]
    rate_stems(bo, 3)
    ann.unlink()
    before = bo.read_bytes()
    with pytest.raises(Refused, match=r"bo\.packet"):
        write_packets(study, ann.parent)
    assert (ann.exists(), bo.read_bytes()) == (False, before)


def test_a_study_is_never_replaced(tmp_path):
    study, *_ = handed_out(tmp_path)
    with pytest.raises(Refused, match="already exists"):
        create_study(study, make_study())
    assert read_study(study)[0].assignments


def test_any_name_makes_a_file_inside_the_folder(tmp_path):
    names = ["../up", "Zoë 50%?#", "CON"]
    _, *packets = handed_out(tmp_path, make_study(annotators=names))
    assert [path.name for path in packets] == ["_up.packet", "Zoë 50%_#.packet", "_CON.packet"]
    assert [read_packet(path).packet.annotator for path in packets] == names


def test_a_hand_out_to_a_folder_that_cannot_be_written_fixes_nothing(tmp_path):
    create_study(tmp_path / "s.study", make_study())
    with pytest.raises(Refused, match="Cannot write to the folder"):
        write_packets(tmp_path / "s.study", tmp_path / "s.study")
    assert read_study(tmp_path / "s.study")[0].assignments == ()
