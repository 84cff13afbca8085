"""A stored comparison, through the things that happen to a study afterwards. All the ratings are simulated."""

import shutil
from dataclasses import replace

import pytest

from surprise_annotator import analyze
from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.decide.comparing import compare_by, order_sources
from surprise_annotator.operations.decide.erasing import erase_person
from surprise_annotator.operations.decide.renaming import rename_annotator, rename_source
from surprise_annotator.operations.setup.attributes import set_levels, set_values
from surprise_annotator.operations.setup.stems import remove_stems
from surprise_annotator.operations.study import change_study
from surprise_annotator.report import outline
from surprise_annotator.report.description import Table
from surprise_annotator.report.topic import Evidence, Output
from surprise_annotator.storage.study_file import read_study
from surprise_annotator.study.attributes import Subject
from tests.rated import answered
from tests.studies import make_study

YEARS = {"phi3": "2023", "gpt4_zero": "2024", "gpt4_few": "2025"}


def of_stems(study, name, *levels):
    values = {(stem.id,): levels[at % len(levels)] for at, stem in enumerate(study.stems)}
    return set_values(study, Subject.STEM, {name: values})


def values(path, name):
    return next(attribute.values for attribute in read_study(path)[0].attributes if attribute.name == name)


@pytest.fixture
def path(tmp_path):
    study = of_stems(make_study(6, ["Annika", "Bodil", "Cyrus"]), "genre", "comic", "horror")
    study = set_values(study, Subject.SOURCE, {"year": {(source,): year for source, year in YEARS.items()}})
    study = set_values(study, Subject.READER, {"language": {("Annika",): "Faroese", ("Bodil",): "Danish"}})
    study = set_levels(study, "language", {"Faroese": "Nordic", "Danish": "Nordic"})
    study = order_sources(compare_by(study, study.round, ["genre"]), study.round, ["year"])
    return answered(tmp_path / "a.study", study)


def test_every_table_of_sources_follows_the_stored_order(path):
    results = analyze(path, bootstrap=0)
    evidence = Evidence(results, "a", "a.study", True, None)
    checked = set()
    for section in (*outline.sections(evidence, Output.REPORT), *outline.sections(evidence, Output.SUPPLEMENT)):
        for table in (block for block in section.blocks if isinstance(block, Table)):
            first_cells = dict.fromkeys(str(row[0]).removeprefix("Ending: ") for row in table.rows)
            if YEARS.keys() <= first_cells.keys():
                assert [name for name in first_cells if name in YEARS] == list(YEARS), table.name
                checked.add(table.name)
    assert len(checked) > 3


def test_a_year_that_is_no_longer_a_number_only_loses_its_place(path):
    change_study(path, set_values, Subject.SOURCE, {"year": {("phi3",): "early 2023"}})
    assert analyze(path, bootstrap=0).sources == ("human", "gpt4_zero", "gpt4_few", "phi3")


def test_a_stored_name_whose_question_has_gone_does_not_stop_other_changes(path):
    study = replace(read_study(path)[0], compare_by=("age", "gender"))
    assert compare_by(study, study.round, ["age", "Genre"]).compare_by == ("age", "genre")


def test_a_copys_attributes_reach_a_renamed_reader_and_source_and_replace_nothing(path, tmp_path):
    copy = shutil.copy(path, tmp_path / "b.study")
    change_study(copy, set_values, Subject.READER, {"language": {("Bodil",): "Swedish", ("Cyrus",): "Farsi"}})
    change_study(copy, set_values, Subject.SOURCE, {"maker": {("phi3",): "small firm"}})
    change_study(path, rename_annotator, "Cyrus", "P3")
    change_study(path, rename_source, "phi3", "tiny")
    merge(path, [copy])
    assert values(path, "language") == {("Annika",): "Faroese", ("Bodil",): "Danish", ("P3",): "Farsi"}
    assert values(path, "maker") == {("tiny",): "small firm"}
    assert analyze(path, bootstrap=0).sources[1] == "tiny"


def test_an_erased_readers_value_is_in_no_file_and_no_copy_brings_it_back(path, tmp_path):
    copy = shutil.copy(path, tmp_path / "b.study")
    erase_person(path, "Annika")
    merge(path, [copy])
    assert b"Faroese" not in path.read_bytes()
    assert values(path, "language") == {("Bodil",): "Danish"}


def test_a_removed_stem_takes_its_values_along():
    study = of_stems(make_study(2), "genre", "Comic", "horror")
    study = of_stems(remove_stems(study, [study.stems[0].id]), "genre", "comic")
    assert list(study.attributes[0].values.values()) == ["comic"]
