from dataclasses import replace
from functools import partial

from surprise_annotator import analyze
from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.decide.decisions import exclude, pin_ballots
from surprise_annotator.operations.decide.erasing import erase_person
from surprise_annotator.operations.decide.rounds import start_round
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.operations.hand_out.packets import write_packets
from surprise_annotator.operations.setup.stems import set_role
from surprise_annotator.operations.study import change_study
from surprise_annotator.storage.study_file import read_study
from surprise_annotator.study.decisions import Exclusion
from surprise_annotator.study.stems import Role
from tests.studies import handed_out, sitting_at
from tests.tagged import TAGGED, TAGS, fill_with_tags, tagged_study


def test_tags_are_revised_pinned_and_excluded_with_their_ballot(tmp_path):
    study, packet, _ = handed_out(tmp_path, tagged_study(stems=1), as_is=True)

    def cliches():
        return load_ratings(study).table["tag_cliche"].sum()

    def tag_as_cliche(ending):
        with sitting_at(packet) as sitting:
            sitting.go_to(ending, sitting.tag_row)
            sitting.toggle(0)
            assert sitting.submit()
        merge(study, [packet])

    with sitting_at(packet) as sitting:
        fill_with_tags(sitting, {0: [0]})
    tag_as_cliche(1)
    assert cliches() == 2
    change_study(study, pin_ballots, "by-saki-0", read_study(study)[1])
    tag_as_cliche(2)
    assert (cliches(), load_ratings(study).record.revised) == (2, 1)
    change_study(study, exclude, Exclusion("ann", reason="Rushed"))
    assert cliches() == 0


def tag_every_stem(study, packet, stems):
    with sitting_at(packet) as sitting:
        for _ in range(stems):
            fill_with_tags(sitting, {0: [0]}, foreseen=[1, 2])
            sitting.advance()
    merge(study, [packet])


def times_given(study, **options):
    return {key: tag.times_given for key, tag in analyze(study, bootstrap=0, **options).tags.items()}


def test_practice_stems_and_erased_people_leave_no_tag_in_the_results(tmp_path):
    with_practice = set_role(tagged_study(stems=3), ["by-saki-0"], Role.PRACTICE)
    study, *packets = handed_out(tmp_path, with_practice, as_is=True)
    for packet in packets:
        tag_every_stem(study, packet, 3)
    assert times_given(study) == {"cliche": 4, "loose_ends": 0, "rosy": 0, "foreseen": 8}
    erase_person(study, "bo")
    assert times_given(study) == {"cliche": 2, "loose_ends": 0, "rosy": 0, "foreseen": 4}


def test_each_round_keeps_its_own_tags(tmp_path):
    study, packet, _ = handed_out(tmp_path, tagged_study(stems=1), as_is=True)
    tag_every_stem(study, packet, 1)
    reordered = replace(TAGGED, tags=TAGS[:0:-1])
    change_study(study, partial(start_round, codebook=reordered, stems="all", previous="pilot"), "main")
    (packet,) = write_packets(study, tmp_path / "main", ["ann"], as_is=True)
    tag_every_stem(study, packet, 1)
    assert times_given(study) == {"rosy": 1, "loose_ends": 0, "foreseen": 2}
    assert times_given(study, round="pilot") == {"cliche": 1, "loose_ends": 0, "rosy": 0, "foreseen": 2}


def test_a_bundle_holds_the_tags_and_says_what_they_mean(tmp_path, cli):
    study, packet, _ = handed_out(tmp_path, tagged_study(), as_is=True)
    tag_every_stem(study, packet, 2)
    cli("report", study, "--out", tmp_path / "paper.html", "--bundle", "--bootstrap", 0)
    assert times_given(tmp_path / "paper-bundle" / "ratings.csv") == times_given(study)
    assert "The tag “Cliché”. It is worn" in (tmp_path / "paper-bundle" / "dictionary.csv").read_text(encoding="utf-8")
