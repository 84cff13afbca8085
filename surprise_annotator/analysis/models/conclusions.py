"""Whether a model's ballots would have led to the people's conclusions."""

from collections.abc import Mapping

from surprise_annotator.analysis.models.results import Match, Weight, Winner
from surprise_annotator.analysis.plumbing.arrays import Selection
from surprise_annotator.analysis.plumbing.estimates import Estimate
from surprise_annotator.analysis.plumbing.grading import assess
from surprise_annotator.analysis.plumbing.inference import holm
from surprise_annotator.analysis.plumbing.values import GradedTerm, Missing, Number, known, limits, significant
from surprise_annotator.analysis.regression.ballots import ballot_estimates, ballot_model
from surprise_annotator.analysis.regression.results import ChoiceModel
from surprise_annotator.analysis.winners.results import SourceChoiceModel


def winner(model: SourceChoiceModel | Missing, people: SourceChoiceModel | Missing) -> Winner | Missing:
    if isinstance(people, Missing):
        return Missing(f"The people’s votes give no winner to compare with. {people.reason}")
    if isinstance(model, Missing):
        return Missing(f"The model’s votes give no winner. {model.reason}")
    own, theirs = model.comparisons[0], people.comparisons[0]
    if set(own.sources) != set(theirs.sources):
        return Missing("The model and the people did not vote among the same sources.")
    if set(own.top).isdisjoint(theirs.top):
        return Winner(own.top, theirs.top, Match.DIFFERENT)
    both_lead = len(own.top) == len(theirs.top) == 1
    return Winner(own.top, theirs.top, Match.SAME if both_lead else Match.UNCLEAR)


def regression(
    ballots: Selection, people: ChoiceModel | Missing, peoples_estimates: Mapping[str, Estimate | Missing]
) -> dict[str, Weight] | Missing:
    """The ballot model of a language model's `ballots`, set against that of the people's."""
    model = ballot_model(ballots)
    if isinstance(people, Missing):
        return Missing(f"The people’s ballots give no regression to compare with. {people.reason}")
    if isinstance(model, Missing):
        return Missing(f"The model’s ballots give no regression. {model.reason}")
    pairs = {key: (model.terms[key], term) for key, term in people.terms.items()}
    estimates = ballot_estimates(ballots)
    adjusted = holm([_p_difference(estimates[key], peoples_estimates[key]) for key in pairs])
    return {
        key: Weight(
            own.odds_ratio,
            limits(own.ci_low, own.ci_high),
            theirs.odds_ratio,
            limits(theirs.ci_low, theirs.ci_high),
            p,
            _match(own, theirs, p),
        )
        for (key, (own, theirs)), p in zip(pairs.items(), adjusted, strict=True)
    }


def _p_difference(own: Estimate | Missing, theirs: Estimate | Missing) -> Number:
    if isinstance(own, Missing):
        return own
    return theirs if isinstance(theirs, Missing) else assess(own - theirs).p


def _match(own: GradedTerm, theirs: GradedTerm, p_difference: Number) -> Match:
    if significant(p_difference):
        return Match.DIFFERENT
    if own.is_clear and theirs.is_clear and known(own.coef) * known(theirs.coef) > 0:
        return Match.SAME
    return Match.UNCLEAR
