"""The general pages of the lead's window, on studies with several kinds of task."""

from dataclasses import replace

from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.setup.card_game import set_card_game
from surprise_annotator.storage.study_file import create_study, read_study
from surprise_annotator.study.stems import Role
from surprise_annotator.ui.opening import open_file
from tests.hands import answering, click, seen, turn_to, wait_for
from tests.studies import handed_out, make_study, rate_stems
from tests.suspense_studies import preset


def test_the_hand_out_page_leaves_the_card_game_alone(tmp_path):
    path, folder = tmp_path / "both.study", tmp_path / "out"
    create_study(path, set_card_game(make_study(), replace(preset(1, 1), wanted=2)))
    folder.mkdir()
    page = turn_to(open_file(path), "Hand out")
    assert "Other packets are written under Suspense › Card game." in seen(page)
    with answering(folder):
        click(page, "Write packets…")
    wait_for(lambda: str(folder) in seen(page))
    assert sorted(packet.name for packet in folder.iterdir()) == ["ann.packet", "bo.packet"]
    assert not read_study(path)[0].players


def test_collect_and_progress_count_the_same_ballots(tmp_path):
    study = make_study()
    study = replace(study, stems=(replace(study.stems[0], role=Role.PRACTICE), *study.stems[1:]))
    path, ann, _ = handed_out(tmp_path, study)
    rate_stems(ann, 3, 3)
    merge(path, [ann])
    lead = open_file(path)
    collect = seen(turn_to(lead, "Collect"))
    assert "1 of 4 ballots" in collect
    assert "Practice is counted separately: 1 of 2 done." in collect
    progress = turn_to(lead, "Progress")
    wait_for(lambda: "1 of 4 ballots" in seen(progress))
