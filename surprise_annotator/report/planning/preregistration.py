"""A paragraph for a preregistration, which states the design, its tests, and the power that they have."""

from surprise_annotator import __version__
from surprise_annotator.analysis.planning.options import GROUP_DIFFERENCE, SOURCE_GAP
from surprise_annotator.analysis.planning.results import Basis, Plan
from surprise_annotator.analysis.plumbing.values import Missing
from surprise_annotator.report.description import Number
from surprise_annotator.report.planning import phrases
from surprise_annotator.text.words import counted, decimal


def paragraph(plan: Plan) -> str:
    design, assumed = plan.design, plan.assumptions
    powers = [
        f"{phrases.chance(design.power[key].readers)} ({phrases.chance(design.power[key].annotators)}) for {name} "
        f"at an odds ratio of {_odds_ratio(plan, key)} per point"
        for key, name in plan.names.items()
        if key in plan.targets
    ]
    gap = design.of(SOURCE_GAP)
    powers.append(
        f"{phrases.chance(gap.readers)} ({phrases.chance(gap.annotators)}) for a source that is placed above another "
        f"{phrases.split(assumed.gap.value)}"
    )
    if not isinstance(differ := assumed.group_difference, Missing):
        found, ratio = design.of(GROUP_DIFFERENCE), Number(differ.ratio.value, plan.assumptions.places)
        powers.append(
            f"{phrases.chance(found.readers)} ({phrases.chance(found.annotators)}) for "
            f"{phrases.in_a_sentence(plan, GROUP_DIFFERENCE)}, where one odds ratio is {ratio} times the other"
        )
    sentences = [
        f"We will collect {counted(design.ballots, 'ballot')}: {phrases.size(design)}.",
        f"Annotators will rate each stem’s {assumed.endings} endings, blind to their sources, and vote for the most "
        "and the least surprising.",
        "We will model the most vote on the ratings by conditional logistic regression within ballots, and every pair "
        "of endings that a ballot orders on their sources, with two-sided tests at the 5% level.",
        "A criterion must pass after Benjamini and Hochberg’s correction across the criteria, both with and without "
        "source, position and length in the model.",
        "An effect will be said to hold for these annotators if it passes a test with errors clustered by stem, and "
        "for readers in general only if it also passes one that clusters by stem and by annotator.",
        *_difference_test(plan),
        f"We estimated power from {design.studies:,} simulated studies (Surprise Annotator {__version__}, seed "
        f"{plan.seed}), with {_origin(plan)}.",
        f"Readers’ own {phrases.taste_unit(plan)} varied with a standard deviation of "
        f"{decimal(assumed.taste_sd.value)}, and endings’ appeal beyond the criteria with one of "
        f"{decimal(assumed.ending_sd.value)}.",
        f"The power for readers in general (and for these annotators) is {'; '.join(powers)}.",
    ]
    if not isinstance(plan.cautious, Missing):
        weakest = min(plan.cautious.of(key).readers for key in plan.targets)
        sentences.append(
            "If the pilot flattered each estimate by one standard error, the power for readers in general could be "
            f"as low as {phrases.chance(weakest)}."
        )
    return " ".join(sentences)


def _difference_test(plan: Plan) -> list[str]:
    if isinstance(differ := plan.assumptions.group_difference, Missing):
        return []
    family = "sources" if differ.effect == SOURCE_GAP else "criteria"
    return [
        f"We will fit each of two groups of {differ.groups} alone, and test the difference between their estimates "
        f"in the same way, with that correction across the {family}."
    ]


def _odds_ratio(plan: Plan, key: str) -> Number:
    ratio = plan.assumptions.odds_ratios[key].value
    return Number(ratio, plan.assumptions.places)


def _origin(plan: Plan) -> str:
    bases = {ratio.basis for ratio in plan.assumptions.odds_ratios.values()}
    if bases == {Basis.GIVEN}:
        return "effects of our own choosing"
    if isinstance(plan.pilot, Missing):
        origin = "effects from Table 5 of Bissell, Paulin & Piper (2025)"
    else:
        stems, annotators = counted(plan.pilot.stems, "stem"), counted(plan.pilot.annotators, "annotator")
        origin = f"effects estimated from a pilot of {stems} and {annotators}"
        if plan.pilot.simulated:
            origin += ", some or all of them simulated"
    own = [plan.names[key] for key, ratio in plan.assumptions.odds_ratios.items() if ratio.basis is Basis.GIVEN]
    return f"{origin}, but our own for {', '.join(own)}" if own else origin
