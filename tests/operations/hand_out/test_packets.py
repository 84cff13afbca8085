import pytest

from surprise_annotator.errors import Refused
from surprise_annotator.operations.hand_out.packets import write_packets
from surprise_annotator.storage.study_file import create_study, read_study
from tests.imported import GREETING, study_with_import
from tests.studies import handed_out, make_study


@pytest.mark.parametrize(("rater", "annotators"), [("outsider", ["ann"]), ("ann", ["ann", "bo"]), ("ann", ["ann"])])
def test_an_imported_ballot_does_not_get_a_stem_past_the_review(cli, tmp_path, rater, annotators):
    path = study_with_import(tmp_path, rater, annotators)
    before = read_study(path)[0]
    refusal = cli("packets", path, "--out", tmp_path / "out", status=1).stderr
    assert "Opening remark" in refusal
    assert "--as-is" in refusal
    assert not list(tmp_path.glob("out/*"))
    assert read_study(path)[0] == before


def test_the_review_says_why_a_text_with_imported_ballots_cannot_be_cleaned_up(cli, tmp_path):
    path = study_with_import(tmp_path, "outsider")
    listed = cli("review", path, "--accept-all").stdout
    assert "-  by-saki-0, phi3: Opening remark" in listed
    assert "imported ballots" in listed
    assert read_study(path)[0].stems[0].ending("phi3").text.startswith(GREETING)


def test_a_stem_that_went_out_as_it_is_is_not_reviewed_again(cli, tmp_path):
    path = study_with_import(tmp_path, "outsider")
    cli("packets", path, "--out", tmp_path / "out", "--as-is")
    assert GREETING.encode() in (tmp_path / "out" / "ann.packet").read_bytes()
    assert cli("packets", path, "--out", tmp_path / "again").stderr == ""


@pytest.mark.parametrize("obstacle", ["data folder", "interruption"])
def test_a_hand_out_that_writes_no_packet_fixes_nothing(tmp_path, monkeypatch, obstacle):
    def progress(done, total):
        if obstacle == "interruption" and (done, total) == (1, 2):
            raise Refused("Stopped.")

    create_study(tmp_path / "s.study", make_study())
    if obstacle == "data folder":
        monkeypatch.setenv("SURPRISE_ANNOTATOR_HOME", str(tmp_path / "s.study" / "home"))
    with pytest.raises(Refused, match=r"a backup cannot be saved|Stopped"):
        write_packets(tmp_path / "s.study", tmp_path / "out", progress=progress)
    assert read_study(tmp_path / "s.study")[0].assignments == ()
    assert list((tmp_path / "out").iterdir()) == []


def test_another_studys_packets_are_not_written_over(tmp_path):
    _, ann, _ = handed_out(tmp_path)
    create_study(tmp_path / "second.study", make_study())
    with pytest.raises(Refused, match="not this study's packets"):
        write_packets(tmp_path / "second.study", ann.parent)
