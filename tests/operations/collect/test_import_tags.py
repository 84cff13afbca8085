import pandas as pd
import pytest

from surprise_annotator.errors import Refused
from surprise_annotator.operations.collect.import_ratings import WouldReplace, import_ratings
from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.exchange.export import export_study
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.storage.study_file import create_study
from tests.studies import SOURCES, handed_out, make_study, sitting_at
from tests.tagged import TAGGED, fill_with_tags, tagged_study, tagged_table

COLUMNS = ["tag_cliche", "tag_loose_ends", "tag_rosy", "tag_foreseen"]


def tags_in(path):
    return load_ratings(path).table.set_index(["stem_id", "source", "annotator"])[COLUMNS].sort_index()


@pytest.fixture
def exported(tmp_path):
    """A study with two ballots, of which one has foresight, and its exported ratings."""
    study, packet, _ = handed_out(tmp_path, tagged_study(), as_is=True)
    with sitting_at(packet) as sitting:
        fill_with_tags(sitting, {0: [0, 2], 3: [0]}, foreseen=[1])
        sitting.advance()
        fill_with_tags(sitting, {})
    merge(study, [packet])
    export_study(study, tmp_path / "ratings.csv")
    return study, tmp_path / "ratings.csv"


def test_exported_tags_are_read_without_a_codebook_and_imported_into_another_study(exported, tmp_path):
    study, table = exported
    assert (tags_in(study).sum().tolist(), tags_in(study).count().tolist()) == ([2, 0, 1, 1], [8, 8, 8, 4])
    pd.testing.assert_frame_equal(tags_in(table), tags_in(study))
    assert [tag.name for tag in load_ratings(table).tags] == ["Cliché", "Loose ends", "rosy", "Foreseen"]
    assert import_ratings(study, table).unchanged == 2
    create_study(tmp_path / "other.study", tagged_study())
    import_ratings(tmp_path / "other.study", table)
    pd.testing.assert_frame_equal(tags_in(tmp_path / "other.study"), tags_in(study))


def test_a_changed_tag_replaces_only_when_asked_and_a_blank_erases_nothing(exported):
    study, table = exported
    rows = pd.read_csv(table).assign(tag_cliche=None)
    rows.loc[0, "tag_loose_ends"] = 1
    rows.to_csv(table, index=False)
    with pytest.raises(WouldReplace, match="tag_loose_ends"):
        import_ratings(study, table)
    assert import_ratings(study, table, replacing=True).replaced == 1
    assert tags_in(study).sum().tolist() == [2, 1, 1, 1]


def test_a_tag_that_the_codebook_lacks_is_pointed_out(exported, tmp_path):
    create_study(tmp_path / "plain.study", make_study())
    (notice,) = import_ratings(tmp_path / "plain.study", exported[1]).notices
    assert "no tag for “tag_cliche”, “tag_loose_ends” and “tag_rosy”" in notice.text


def test_tags_are_read_side_by_side_in_any_letter_case():
    row = {"stem_id": "s", "annotator": "ann", "source_A": "x", "source_B": "y", "twist_A": 1, "twist_B": 2}
    table = load_ratings(pd.DataFrame([row | {"Tag_Cliche_A": "no", "Tag_Cliche_B": "Yes"}]), criteria=["twist"]).table
    assert table["tag_cliche"].tolist() == [0, 1]


def test_a_slip_in_a_tag_is_refused_and_a_column_of_words_is_no_tag():
    rows = pd.DataFrame({"stem_id": "s", "annotator": "ann", "source": SOURCES[:3], "tag_notes": "dull"})
    rows = rows.assign(**dict.fromkeys(TAGGED.keys, 3))
    assert load_ratings(rows).tags == ()
    with pytest.raises(Refused, match="tag_dull"):
        load_ratings(rows.assign(tag_dull=[1, 0, 11]))


@pytest.mark.parametrize("heading", ["Tag Loose Ends", "tag: loose ends", "TAG-LOOSE-ENDS"])
def test_a_tag_is_found_however_its_heading_is_typed(heading):
    table = load_ratings(tagged_table().rename(columns={"tag_loose_ends": heading}), criteria=["predictable"]).table
    assert table["tag_loose_ends"].sum() == 112


def test_blanks_that_may_stand_for_no_are_refused():
    rows = tagged_table()
    with pytest.raises(Refused, match="“tag_cliche” has marks and blanks, but no 0"):
        load_ratings(rows.assign(tag_cliche=rows["tag_cliche"].map({1: "x"})), criteria=["predictable"])
