"""Every branch of the findings on sources, word for word. The shares are those of the wins."""

from dataclasses import replace

import pandas as pd
import pytest

from surprise_annotator import analyze
from surprise_annotator.analysis.results import Grade, Missing, Outcome
from surprise_annotator.report.topics import head_to_head, preferences, winners
from tests.contests import contest, with_lengths

NONE = Missing("None.")
GENERAL = "This holds for readers in general."


@pytest.fixture
def finding(run):
    return lambda *tables: winners.finding(run(pd.concat(tables, ignore_index=True)))


def test_a_leader(finding):
    assert finding(contest("abc", {"a": 18, "b": 72, "c": 12})) == (
        "Endings by b were voted most surprising most often (72 of 102 ballots), and were placed above those by "
        f"a (80 to 20) and c (86 to 14). {GENERAL}"
    )


def test_a_group_is_not_said_to_have_most_votes_because_it_has_most_endings():
    results = analyze(contest("abc", {"a": 40, "b": 25, "c": 25}), groups={"pair": ["b", "c"]}, bootstrap=0)
    assert winners.finding(results).startswith("Endings by a were ")
    assert "most often" not in winners.finding(results)


@pytest.mark.parametrize(
    ("readers", "holds", "interval"), [("pqrstu", "readers in general", "reader_ci"), ("p", "these annotators", "ci")]
)
def test_the_one_interval_shown_is_that_of_the_grade(run, readers, holds, interval):
    results = run(pd.concat([contest("ab", {"a": 61, "b": 11}, readers), contest("ab", {"a": 12}, "p", "own")]))
    (gap,) = results.source_choice_model.contrasts
    assert gap.ci != gap.reader_ci
    limits = getattr(gap, interval)
    (contrast,), (term,) = head_to_head.contrasts_table(results).rows, preferences.sources_table(results).rows[1:]
    assert (contrast[4].low, contrast[4].high, contrast[-1]) == (limits.low, limits.high, holds)
    in_hundred = 100 / (1 + limits.high), 100 / (1 + limits.low)
    assert (term[-3].low, term[-3].high, term[-1]) == pytest.approx((*in_hundred, holds))


def test_no_leader_but_a_last(finding):
    assert finding(contest("abc", {"a": 60, "b": 54, "c": 12})) == (
        "Endings by a were voted most surprising most often (60 of 126 ballots), but were not clearly placed above "
        "those by b (53 to 47). Endings by c came last."
    )


def test_neither_but_gaps_from_the_reference(finding):
    assert finding(contest("abcd", {"a": 60, "b": 54, "c": 12, "d": 12})).endswith(
        "b (53 to 47). Readers in general place endings by a above those by c (83 to 17) and d (83 to 17)."
    )


def test_two_sources_alike_are_about_equal_only_with_enough_ballots(finding):
    assert finding(contest("ab", {"a": 10, "b": 14})) == (
        "Endings by b were voted most surprising most often (14 of 24 ballots), but were not clearly placed above "
        "those by a (58 to 42)."
    )
    assert finding(contest("ab", {"a": 120, "b": 120})) == (
        "Endings by a were not clearly placed above those by b (50 to 50). Endings by a were about equal to those by "
        "b: for readers in general, the 90% interval lies within 40 to 60."
    )


def test_a_source_that_never_won(finding):
    assert finding(contest("ab", {"a": 8}, readers="pq")) == (
        "Endings by a were voted most surprising most often (8 of 8 ballots), and were placed above those by b (never "
        "the other way, p = .008). Two annotators are too few to say this of other readers. “b” was never placed "
        "above a rival, so it has no finite odds ratio."
    )
    assert "but were not clearly placed above those by b." in finding(contest("ab", {"a": 4}))


def test_a_source_that_never_won_is_not_at_the_top_for_having_missed_the_leader(finding):
    text = finding(contest("ab", {"a": 48, "b": 12}), contest("bc", {"b": 8}))
    assert text.startswith("Endings by a were placed above those by b (80 to 20) in surprise.")
    assert "Readers in general place endings by b above those by c (never the other way, p = .031)." in text
    assert "not clearly placed above those by c" in finding(contest("ab", {"a": 48, "b": 12}), contest("bc", {"b": 4}))


def test_a_source_that_could_not_be_tested_says_why(finding):
    text = finding(contest("ab", {"a": 10, "b": 10}), contest("ac", {"a": 1, "c": 1}))
    assert text.endswith("above those by b (50 to 50) and c. “c” has votes on fewer than 3 stems.")


def test_separate_comparisons_and_a_source_with_no_rival(finding):
    assert finding(contest("ab", {"a": 48, "b": 12}), contest("cd", {"c": 9, "d": 9}), contest("e", {"e": 3})) == (
        "There are 2 separate comparisons, as no chain of shared ballots connects their sources. No ballot with a most "
        f"vote sets e against another source. Endings by a were placed above those by b (80 to 20) in surprise. "
        f"{GENERAL} Endings by c were not clearly placed above those by d (50 to 50)."
    )


@pytest.mark.parametrize("count", [6, 7])
def test_only_the_first_of_many_comparisons_are_gone_through(finding, count):
    text = finding(*(contest([f"a{n}", f"b{n}"], {f"a{n}": 2, f"b{n}": 2}) for n in range(count)))
    assert (text.count("Endings by"), "The first 6 follow" in text) == (6, count == 7)


def test_no_votes_and_too_few(finding):
    unvoted = contest("ab", {"a": 5}).assign(most=None, twist=3)
    assert finding(unvoted) == "No ballot has a vote for the most surprising ending."
    assert finding(contest("ab", {"a": 2})).startswith("The sources’ votes cannot be compared. This needs ballots on")


@pytest.fixture
def with_length(run):
    """A leader's results, given its first check on length and the term of length itself."""

    def results(wins, term=None, **check):
        table = contest(list(wins), wins)
        model = with_lengths(table.assign(words=100))
        checks = (replace(model.checks[0], **check), *model.checks[1:])
        return replace(
            run(table), length_model=replace(model, checks=checks, length=replace(model.length, **term or {}))
        )

    return results


@pytest.mark.parametrize(
    ("check", "ending"),
    [
        ({"outcome": Outcome.SURVIVES}, f". {GENERAL}"),
        ({"outcome": Outcome.WEAKER}, ", although this cannot be said of other readers once length is allowed for."),
        ({"outcome": Outcome.LOST}, ", although this is no longer clear once length is allowed for."),
        (
            {"outcome": Outcome.ENTANGLED, "longer": 0.97, "shorter": 0.03},
            ", although this cannot be told apart from length (a was longer than b on 97% of their ballots).",
        ),
        (
            {"outcome": Outcome.ENTANGLED, "longer": 0.0, "shorter": 1.0},
            ", although this cannot be told apart from length (a was shorter than b on 100% of their ballots).",
        ),
        (
            {"outcome": Outcome.ENTANGLED, "longer": NONE, "shorter": NONE},
            ", although this cannot be told apart from length.",
        ),
    ],
)
def test_the_sentence_that_states_a_difference_says_what_length_does_to_it(with_length, check, ending):
    assert winners.finding(with_length({"a": 48, "b": 12}, **check)).endswith(f"above those by b (80 to 20){ending}")


def test_a_doubt_about_one_of_several_gaps_names_it(with_length):
    text = winners.finding(with_length({"a": 72, "b": 18, "c": 12}, outcome=Outcome.LOST))
    assert text.endswith("although the gap between a and b is no longer clear once length is allowed for.")


@pytest.mark.parametrize(
    ("grade", "ending"),
    [
        (Grade.UNCLEAR, "the votes show no clear link with length."),
        (Grade.READERS, "twice as long is placed higher more often (OR = 4.00), which holds for readers in general."),
    ],
)
def test_length_itself_is_a_note_under_its_table(with_length, grade, ending):
    results = with_length({"a": 48, "b": 12}, {"grade": grade, "coef": 2.0})
    assert head_to_head.checks_table(results).notes[0].endswith(ending)
    assert "length" not in winners.finding(results)
