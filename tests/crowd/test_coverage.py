"""However many readers come, they cover the stems evenly, and a later project fills the gaps."""

from collections import Counter

import pytest

from surprise_annotator.errors import Refused
from surprise_annotator.operations.decide.decisions import exclude
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.operations.setup.attributes import set_values
from surprise_annotator.operations.study import change_study
from surprise_annotator.storage.study_file import read_study
from surprise_annotator.study.assignment import groups_of_readers
from surprise_annotator.study.attributes import Subject
from surprise_annotator.study.decisions import Exclusion
from tests.crowd.readers import ballots, crowd_study, on, seated, take, visit
from tests.studies import make_study


def stems_of(seat):
    return [screen["stem"] for _, screen in seat if screen["page"] == "ballot"]


def readers_per_stem(path):
    return set(load_ratings(path).table.groupby("stem_id")["annotator"].nunique())


@pytest.mark.parametrize(("stems", "seats", "per_stem"), [(30, 120, 20), (30, 60, 4), (7, 5, 3)])
def test_the_first_seats_cover_the_stems_evenly_however_many_they_are(tmp_path, stems, seats, per_stem):
    project = seated(crowd_study(tmp_path, make_study(stems, ())), "project", seats, per_stem, spare=None)
    assert len(project) == 2 * seats
    readers = Counter({f"Stem {number}.": 0 for number in range(stems)})
    for taken, seat in enumerate(project, start=1):
        assert len(set(stems_of(seat))) == len(stems_of(seat))
        readers.update(stems_of(seat))
        assert max(readers.values()) - min(readers.values()) <= 1
        if taken == seats:
            assert set(readers.values()) == {per_stem}


def test_each_seat_gets_its_share_of_each_genre(tmp_path):
    study = make_study(24, ())
    genres = {(stem.id,): "ab"[at % 2] for at, stem in enumerate(study.stems)}
    path = crowd_study(tmp_path, set_values(study, Subject.STEM, {"genre": genres}))
    project = seated(path, "project", 12, 3, spare=None)
    of_genre_a = {stem.text for stem in study.stems[::2]}
    assert {(len(stems_of(seat)), len(of_genre_a.intersection(stems_of(seat)))) for seat in project} == {(6, 3)}
    take(path, *map(visit, "abcdefghijkl", project))
    assert readers_per_stem(path) == {3}
    study, _ = read_study(path)
    assert groups_of_readers(study, ((own.annotator, own.stem_id) for own in study.assignments)) == 1


def test_an_empty_seat_takes_no_attribute_that_its_reader_would_lose(cli, tmp_path):
    path = crowd_study(tmp_path)
    seated(path, "project", 2)
    (tmp_path / "arms.csv").write_text("annotator,arm\nseat 001,first\n")
    assert "no reader “seat 001”" in cli("attributes", path, tmp_path / "arms.csv", status=1).stderr


def test_a_crowds_import_names_its_round(cli, tmp_path):
    path = crowd_study(tmp_path)
    first, _ = seated(path, "project", 2)
    cli("round", path, "main", "--stems", "all", "--previous", "pilot")
    assert str(take(path, visit("a", first))).startswith("Round “pilot”: Added")


def test_a_spare_seat_makes_up_for_a_reader_who_declined(tmp_path):
    path = crowd_study(tmp_path)
    first, second, spare, _ = seated(path, "project", 2, spare=None)
    declined = visit("no", second[:1])
    (control,) = (name for name in on("consent", declined) if name.startswith("consent"))
    declined[0]["labels"] = {control: {"no": "no"}}
    assert "by-saki-0 (lacks 1)" in take(path, visit("a", first), declined).notices[0].text
    assert take(path, visit("b", spare)).notices == ()
    assert ballots(path) == {"a": 2, "b": 2}
    with pytest.raises(Refused, match="no stem lacks readers"):
        seated(path, "refill")


@pytest.mark.parametrize("per_stem", [None, 2])
def test_a_new_project_fills_the_gaps_of_an_excluded_reader(tmp_path, per_stem):
    path = crowd_study(tmp_path, make_study(4, ()))
    project = seated(path, "project", 4, per_stem)
    take(path, *map(visit, "abcd", project))
    change_study(path, exclude, Exclusion("b", reason="Failed the attention checks"))
    (refill,) = seated(path, "refill")
    assert sorted(stems_of(refill)) == sorted(stems_of(project[1]))
    assert take(path, visit("e", refill)).notices == ()
    assert readers_per_stem(path) == {per_stem or 4}


def test_an_empty_seat_has_no_row_of_hours(cli, tmp_path):
    path = crowd_study(tmp_path)
    take(path, visit("a", seated(path, "project", 2)[0]))
    cli("export", path, "--what", "hours", "--out", tmp_path / "hours.csv")
    assert [line.split(",")[0] for line in (tmp_path / "hours.csv").read_text("utf-8").splitlines()[1:]] == ["a"]
