"""Where the other regressions reach another conclusion than the ballot model, on which the findings rest."""

from itertools import chain

from surprise_annotator.analysis.results import Missing, Model, Results, known
from surprise_annotator.report.cells import criterion_names
from surprise_annotator.report.description import Number
from surprise_annotator.report.terms import coefficient, departures, differences
from surprise_annotator.text.words import listed, rounded

# A gap in leniency, as a share of the scale's range, that is wide enough to blame for a difference between the models.
WIDE_LENIENCY = 0.25


def models(results: Results) -> dict[str, Model | Missing]:
    return {
        "Ballot model": results.ballot_model,
        "Stem model": results.stem_model,
        "Best–worst model": results.best_worst_model,
        "Mixed model": results.mixed_model,
    }


def model_comparison(results: Results) -> str:
    """How Bissell et al.'s model departs from ours. It is empty where they reach the same conclusions."""
    ballot, stem = results.ballot_model, results.stem_model
    if isinstance(ballot, Missing):
        if isinstance(stem, Missing):
            return ""
        return (
            "Only the stem model could be fitted. It compares different annotators’ ratings, so no finding rests on it."
        )
    if isinstance(stem, Missing):
        return f"Bissell et al.’s stem model could not be fitted. {stem.reason}"
    different, names = differences(ballot, stem), criterion_names(results)
    if not different:
        return ""

    keys = list(chain(*different.values()))
    with_odds = {key: f"{names[key]} (OR = {_odds(stem, key)}, against {_odds(ballot, key)})" for key in keys}
    text = f"Unlike the ballot model, the stem model {departures(ballot, stem, with_odds)}."
    # Scale use is blamed only where the estimates lie over a standard error apart and the annotators do differ.
    wide = WIDE_LENIENCY * (len(results.codebook.scale) - 1)
    gaps = {}
    for key in keys:
        apart = abs(coefficient(stem.terms[key]) - coefficient(ballot.terms[key]))
        gap = _leniency_gap(results, key)
        if apart > known(ballot.terms[key].se) and gap >= wide:
            gaps[names[key]] = gap
    if gaps:
        return (
            f"{text} The stem model compares one annotator’s ratings with another’s, and these annotators use the "
            f"scale differently: on {listed(list(gaps))}, their ratings of the same endings lie up to "
            f"{rounded(max(gaps.values()), '.1f')} points apart. "
            "The ballot model compares endings within one annotator’s ballot, so the findings rest on it."
        )
    return f"{text} It also compares one annotator’s ratings with another’s, which can shift its estimates."


def _odds(model: Model, key: str) -> Number:
    return Number(known(model.terms[key].odds_ratio), kind="ratio")


def _leniency_gap(results: Results, key: str) -> float:
    """The points between the most lenient and the most severe annotator on one criterion."""
    if isinstance(results.annotators, Missing):
        return 0.0
    leniencies = [one.leniency[key] for one in results.annotators.values()]
    measured = [leniency for leniency in leniencies if not isinstance(leniency, Missing)]
    if not measured:
        return 0.0
    # Each leniency is measured from the others' mean, which stretches a gap among m annotators by m / (m − 1).
    return (max(measured) - min(measured)) * (len(measured) - 1) / len(measured)
