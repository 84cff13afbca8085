import numpy as np
import pandas as pd
import pytest
from statsmodels.discrete.discrete_model import Logit

from surprise_annotator.analysis.results import Missing, Outcome
from tests.contests import contest, with_lengths


def pairs(*blocks):
    """From (a's words, b's words, a's wins, b's wins)."""
    tables = []
    for number, (first, second, won, lost) in enumerate(blocks):
        table = contest("ab", {"a": won, "b": lost}, name=f"block{number}-")
        tables.append(table.assign(words=np.where(table["source"] == "a", first, second)))
    return pd.concat(tables, ignore_index=True)


def test_with_two_endings_it_is_a_logistic_regression_on_the_log_ratio_of_lengths():
    table = pairs((200, 100, 30, 6), (100, 100, 24, 12), (80, 150, 18, 18))
    first, second = (table[table["source"] == source] for source in "ab")
    ratio = np.log(first["words"].to_numpy() / second["words"].to_numpy())
    oracle = Logit(first["most"].to_numpy(float), np.column_stack([np.ones(len(ratio)), ratio])).fit(disp=0)
    model = with_lengths(table)
    assert (-model.terms["b"].coef, model.length.coef) == pytest.approx(tuple(oracle.params))
    # The jackknife of a logistic regression, one Newton step for each ballot.
    x, chance = oracle.model.exog, oracle.predict()
    leverage = np.einsum("ij,jk,ik->i", x, oracle.cov_params(), x) * chance * (1 - chance)
    steps = (x @ oracle.cov_params()) * (oracle.resid_response / (1 - leverage))[:, None]
    errors = np.sqrt((steps**2).mean(axis=0) * (len(steps) - 1))
    assert (model.terms["b"].se, model.length.se) == pytest.approx(tuple(errors))


@pytest.mark.parametrize(
    ("blocks", "outcome"),
    [
        ([(200, 100, 48, 12), (100, 200, 48, 12)], Outcome.SURVIVES),
        ([(100, 100, 48, 12)], Outcome.SURVIVES),
        ([(200, 100, 96, 24), (100, 200, 6, 24)], Outcome.LOST),  # the longer wins 4 to 1, whoever wrote it
        ([(200, 100, 48, 12), (150, 100, 48, 12)], Outcome.ENTANGLED),
        ([(100, 200, 48, 12), (100, 150, 48, 12)], Outcome.ENTANGLED),
        ([(200, 100, 48, 12)], Outcome.ENTANGLED),
        ([(200, 100, 60, 0), (100, 200, 0, 12)], Outcome.ENTANGLED),  # the longer always wins
        ([(200, 100, 30, 0), (100, 200, 12, 0)], Outcome.SURVIVES),  # a always wins, also when shorter
        ([(200, 100, 30, 0), (100, 200, 3, 0)], Outcome.LOST),
    ],
)
def test_what_becomes_of_a_lead(blocks, outcome):
    (check,) = with_lengths(pairs(*blocks)).checks
    assert (check.first, check.outcome) == ("a", outcome)


def test_a_lead_that_length_reverses_does_not_survive():
    (check,) = with_lengths(pairs((200, 100, 180, 30), (100, 100, 6, 54))).checks
    assert (check.ahead, check.outcome, check.longer) == ("b", Outcome.LOST, pytest.approx(210 / 270))


def test_a_lead_can_remain_for_these_annotators_only():
    level = pd.concat(
        [contest("ab", {"a": 30}, "p", "own"), contest("ab", {"a": 25, "b": 25}, "qrstu", "rest")], ignore_index=True
    )
    (check,) = with_lengths(pd.concat([pairs((200, 100, 216, 24)), level.assign(words=100)], ignore_index=True)).checks
    assert check.outcome is Outcome.WEAKER


def test_without_texts_length_is_not_checked(case):
    assert isinstance(case("paper_shape").length_model, Missing)


def in_order(first_wins, second_wins, order):
    """Ballots on which the endings of a and b stand in this order."""
    table = contest("ab", {"a": first_wins, "b": second_wins}, name=order)
    return table.assign(position=table["source"].map(order.index) + 1)


@pytest.mark.parametrize(
    ("blocks", "outcome"),
    [
        ([(48, 12, "ab"), (48, 12, "ba")], Outcome.SURVIVES),
        ([(96, 24, "ab"), (6, 24, "ba")], Outcome.LOST),  # the first wins 4 to 1, whoever wrote it
        ([(48, 12, "ab")], Outcome.ENTANGLED),
    ],
)
def test_what_position_does_to_a_lead(run, blocks, outcome):
    (check,) = run(pd.concat([in_order(*block) for block in blocks], ignore_index=True)).position_model.checks
    assert (check.first, check.outcome) == ("a", outcome)


def test_with_position_the_odds_ratio_is_the_geometric_mean_over_both_orders(run):
    model = run(pd.concat([in_order(90, 10, "ab"), in_order(20, 10, "ba")], ignore_index=True)).position_model
    assert (model.checks[0].odds_ratio, model.checks[0].earlier) == pytest.approx(((9 * 2) ** 0.5, 100 / 130))
