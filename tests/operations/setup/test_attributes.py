"""Attributes, from the tables that bring them to the frames of the ratings."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from surprise_annotator.errors import Refused
from surprise_annotator.operations.decide.rounds import coming_round
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.operations.exchange.load_stories import load_stories
from surprise_annotator.operations.setup.attributes import set_levels, set_values
from surprise_annotator.operations.setup.cutting import add_stories
from surprise_annotator.operations.setup.people import without_annotators
from surprise_annotator.storage.study_file import read_study
from surprise_annotator.study.answers import Log
from surprise_annotator.study.assignment import groups_of_readers, plan
from surprise_annotator.study.attributes import Subject
from surprise_annotator.tables.ratings.from_study import round_ratings
from surprise_annotator.tasks.attributes import attributes_of
from surprise_annotator.tasks.kinds import deal
from tests.asking import HOME, asking_study, say
from tests.rated import answered
from tests.studies import make_study

STORIES = """stem_id,stem,source,ending,genre,year,temperature,setting
s1,It was night.,human,She woke.,gothique,1900,,Town
s1,It was night.,bot,He slept.,gothique,2024,0.7,
s2,It was day.,human,She left.,farcical,1900,NA,Coast
s2,It was day.,bot,He stayed.,farcical,2024,1.0,
"""
EXPECTED = {
    "genre": (Subject.STEM, {("s1",): "gothique", ("s2",): "farcical"}),
    "year": (Subject.SOURCE, {("human",): "1900", ("bot",): "2024"}),
    "temperature": (Subject.ENDING, {("s1", "bot"): "0.7", ("s2", "bot"): "1.0"}),
    "setting": (Subject.STEM, {("s1",): "Town", ("s2",): "Coast"}),
}


def stored(study):
    return {attribute.name: (attribute.subject, attribute.values) for attribute in study.attributes}


def table(folder, text, name="table.csv"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.fixture
def path(cli, tmp_path):
    told = cli("new", tmp_path / "a.study", "--stories", table(tmp_path, STORIES), "--annotators", "ann,bo").stderr
    assert "genre (of each stem), year (of each source), temperature (of each ending)" in told
    return tmp_path / "a.study"


def test_further_columns_become_attributes_and_survive_an_export_and_a_new_round(path, cli, tmp_path):
    study, _ = read_study(path)
    assert stored(study) == stored(coming_round(study)) == EXPECTED
    cli("export", path, "--what", "stories", "--out", tmp_path / "out.csv")
    cli("new", tmp_path / "b.study", "--stories", tmp_path / "out.csv")
    assert stored(read_study(tmp_path / "b.study")[0]) == EXPECTED


def test_an_export_of_ratings_has_the_attributes_and_none_is_taken_for_a_column_of_ours(cli, tmp_path):
    study = make_study()
    first = study.stems[0].id
    study = set_values(study, Subject.STEM, {"genre": {(first,): "comic"}, "rank": {(first,): "high"}})
    cli("export", answered(tmp_path / "a.study", study), "--out", tmp_path / "out.csv")
    ratings = load_ratings(tmp_path / "out.csv", by=["genre", "attribute rank"])
    values = ratings.table.groupby("stem_id")[[attribute.column for attribute in ratings.attributes.values()]].first()
    assert list(values.loc[first]) == ["comic", "high"]


def test_a_table_with_a_row_per_stem_or_of_whole_stories_has_attributes_too(tmp_path):
    wide = table(tmp_path, "stem_id,stem,human,bot,genre\ns1,It was night.,She woke.,He slept.,comic\n")
    whole = table(tmp_path, "stem_id,stem,source,ending,genre\ns1,It was day.,,,horror\n", "whole.csv")
    study = add_stories(add_stories(make_study(stems=0), load_stories(wide)), load_stories(whole))
    assert stored(study) == {"genre": (Subject.STEM, {("s1",): "comic", ("s1 2",): "horror"})}


def test_one_more_source_keeps_what_an_attribute_is_about(path, tmp_path):
    more = table(tmp_path, "stem_id,stem,source,ending,Year\ns1,It was night.,new,They ran.,2026\n")
    study = add_stories(read_study(path)[0], load_stories(more))
    assert stored(study)["year"] == (Subject.SOURCE, EXPECTED["year"][1] | {("new",): "2026"})


def test_no_attribute_enters_a_packet_or_a_crowds_project(path, cli, tmp_path):
    cli("packets", path, "--out", tmp_path / "out", "--as-is")
    cli("new", tmp_path / "b.study", "--stories", table(tmp_path, STORIES))
    cli(
        "packets", tmp_path / "b.study", "--out", tmp_path / "out" / "crowd", "--for", "potato", "--seats", 2, "--as-is"
    )
    written = b"".join(file.read_bytes() for file in (tmp_path / "out").rglob("*") if file.is_file())
    assert b"It was night" in written
    assert [word for word in (b"gothique", b"farcical", b"Coast") if word in written] == []


def test_a_slip_in_a_level_is_refused_with_its_row(path, cli, tmp_path):
    with pytest.raises(Refused, match=r"row 5, column “genre”: “Gothique” differs"):
        load_stories(table(tmp_path, STORIES.replace("farcical,1900", "gothique,1900").replace("farcical", "Gothique")))
    slip = table(tmp_path, "stem_id,genre\ns2,Gothique\n")
    assert "“gothique” and “Gothique”" in cli("attributes", path, slip, status=1).stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("annotator,reads\ncy,daily\n", "row 2, column “annotator”: The study has no reader “cy”"),
        ("stem_id,mood\ns1,sad\ns1,glad\n", "row 3, column “mood”: It differs from row 2"),
        ("title,mood\ns1,sad\n", "must say what its rows are about"),
        ("source,genre\nbot,comic\n", "as a fact about each stem"),
        ("stem_id\ns1\n", "has no attributes"),
    ],
)
def test_a_faulty_table_of_attributes_changes_nothing(path, cli, tmp_path, text, cause):
    assert cause in " ".join(cli("attributes", path, table(tmp_path, text), status=1).stderr.split())
    assert stored(read_study(path)[0]) == EXPECTED


def test_the_command_sets_lists_merges_cuts_and_removes(path, cli, tmp_path):
    listed = cli("attributes", path, table(tmp_path, "Annotator;Reads\nann;daily\nbo;\n")).stdout
    assert "Reads, of each reader: daily (1). No level for 1 reader." in listed
    assert "old (2)" in cli("attributes", path, "--levels", "genre", "--merge", "old=gothique,farcical").stdout
    assert "under 2000 (1) and 2000 or more (1)" in cli("attributes", path, "--levels", "year", "--cut", 2000).stdout
    assert "has no value “epic”" in cli("attributes", path, "--levels", "genre", "--merge", "a=epic", status=1).stderr
    assert "order of year" in cli("compare", path, "--by", "Genre", "--by", "reads", "--order", "year").stdout
    cli("attributes", path, "--remove", "genre", "--remove", "year")
    study, _ = read_study(path)
    assert (study.compare_by, study.order) == (("Reads",), ())
    assert without_annotators(study, ["ann"]).attributes[-1].entries == ()


def test_a_number_on_a_cut_starts_the_higher_band():
    study = set_values(make_study(), Subject.STEM, {"year": {}})
    (year,) = set_levels(study, "year", {}, [1950, 1900]).attributes
    levels = list(map(year.level_of, ("1899,5", "1900", "1950", "unknown")))
    assert levels == ["under 1900", "1900 to under 1950", "1950 or more", ""]


def test_a_readers_single_choice_is_an_attribute_in_the_order_of_its_options():
    study, log = deal(asking_study((HOME,), annotators=("ann", "bo", "cy")), Random(0)), Log()
    say(log, study.owner("ann"), HOME, HOME.options[-1])
    say(log, study.owner("bo"), HOME, HOME.options[0])
    home = attributes_of(study, log)[HOME.key]
    assert home.levels(home.values.values()) == [HOME.options[0], HOME.options[-1]]
    readers = round_ratings(study, log).readers[home.column].to_dict()
    assert readers == {"ann": HOME.options[-1], "bo": HOME.options[0], "cy": ""}


def test_a_ratings_tables_column_is_read_only_when_it_is_named(tmp_path):
    rows = "stem_id,source,annotator,most,Genre\n1,a,p,1,comic\n1,b,p,0,comic\n2,a,p,0,{0}\n2,b,p,1,{0}\n"
    assert load_ratings(table(tmp_path, rows.format("Comic"))).attributes == {}
    with pytest.raises(Refused, match="only in letter case"):
        load_ratings(tmp_path / "table.csv", by=["genre"])
    with pytest.raises(Refused, match="no column “mood”"):
        load_ratings(tmp_path / "table.csv", by=["mood"])
    ratings = load_ratings(table(tmp_path, rows.format("horror")), by=["genre"])
    genre = ratings.attributes["Genre"]
    assert genre.subject is Subject.STEM
    assert list(ratings.values_of(genre, ratings.table)) == ["comic", "comic", "horror", "horror"]


@pytest.mark.parametrize(("stems", "people", "per_stem", "levels"), [(24, 6, 2, 3), (30, 8, 3, 2), (40, 4, 2, 2)])
def test_dealing_spreads_each_level_evenly_over_the_readers(stems, people, per_stem, levels):
    study = replace(make_study(stems=stems, annotators=[f"r{at}" for at in range(people)]), per_stem=per_stem)
    genre = {(stem.id,): "abc"[at % levels] for at, stem in enumerate(study.stems)}
    study = set_values(study, Subject.STEM, {"genre": genre})
    pairings = plan(study)
    loads = Counter((genre[stem_id,], name) for name, stem_id in pairings)
    even = stems / levels * per_stem / people
    assert len(loads) == levels * people
    assert all(abs(load - even) < 1 for load in loads.values())
    assert groups_of_readers(study, pairings) == 1


def test_a_column_to_compare_by_is_not_taken_for_unread_votes(tmp_path):
    rows = "stem_id,source,annotator,most,favourite genre\n1,a,p,1,comic\n1,b,p,0,comic\n1,a,q,0,epic\n1,b,q,1,epic\n"
    assert len(load_ratings(table(tmp_path, rows)).notices) == 1
    assert load_ratings(tmp_path / "table.csv", by=["Favourite genre"]).notices == ()
