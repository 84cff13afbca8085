from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.decide.decisions import exclude, pin_ballots
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.operations.study import change_study
from surprise_annotator.storage.study_file import read_study
from surprise_annotator.study.decisions import Exclusion
from tests.studies import handed_out, sitting_at
from tests.tagged import fill_with_tags, tagged_study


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
