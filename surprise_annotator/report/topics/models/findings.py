"""What can be said about each model. A check that finds nothing says “no clear”, which is not “none”."""

from collections.abc import Iterator, Mapping

from surprise_annotator.analysis.models.results import Difference, Favour, Match, ModelAnnotator, StandIn, Weight
from surprise_annotator.analysis.models.stand_in import PASS_MARK
from surprise_annotator.analysis.plumbing.values import Missing, known, significant
from surprise_annotator.text.words import bounded, counted, decimal, listed, p_text, percent, rounded

ADVISED_PEOPLE = 3


def verdicts(models: Mapping[str, ModelAnnotator], epsilon: float) -> str:
    """All the models in one paragraph."""
    names = listed(list(models))
    sentences = [f"The ballots of {names} are model-labelled, and do not count in results about people."]
    tests = {name: _deciding(model) for name, model in models.items()}
    test = f"the alternative annotator test (ε = {epsilon:g})"
    if passed := [name for name, test in tests.items() if test.passes is True]:
        answers = "ratings" if all(models[name].criteria for name in passed) else "vote"
        sentences.append(f"By {test}, {listed(passed)} can stand in for one of these annotators on the {answers}.")
        test = "it"
    if failed := [name for name, test in tests.items() if test.passes is False]:
        has = "has" if len(failed) == 1 else "have"
        sentences.append(f"By {test}, {listed(failed)} {has} not been shown to stand in for a person.")
    untested = {name: test.passes.reason for name, test in tests.items() if isinstance(test.passes, Missing)}
    if untested:
        sentences += [f"There is no verdict on {listed(list(untested))}.", *dict.fromkeys(untested.values())]
    if any(tests[name].people < ADVISED_PEOPLE for name in passed):
        sentences.append(f"That is provisional, as the test’s authors ask for {ADVISED_PEOPLE} people or more.")
    return " ".join(sentences)


def _deciding(model: ModelAnnotator) -> StandIn:
    return model if model.criteria else model.vote


def checks(model: ModelAnnotator, names: Mapping[str, str]) -> tuple[str, ...]:
    """A line for each check on one model. `names` are the criteria's."""
    found = {
        "Standing in": " ".join(_standing_in(model, names)),
        "Leniency": _leniency(model.leniency, names) if names else "",
        "Position": _position(model),
        "Length": _favour(model.longest, "the longest ending", names),
        "Own endings": _favour(model.own, f"its own endings ({listed(model.own_sources)})", names),
        "Winner": _winner(model),
        "Regression": _regression(model.regression, names) if names else "",
    }
    return tuple(f"{check}: {sentence}" for check, sentence in found.items() if sentence)


def _standing_in(model: ModelAnnotator, names: Mapping[str, str]) -> Iterator[str]:
    if model.criteria and isinstance(model.passes, Missing):
        yield model.passes.reason
    elif model.criteria:
        yield (
            f"It {_passes(model)} on all ratings together, where it wins against {_people_beaten(model)}. It is at "
            f"least as near to the other people as the one left out on {percent(known(model.advantage))} of the "
            "ratings."
        )
    if model.criteria and model.follows is False:
        yield _not_following(model)
    elif model.passes is False and known(model.winning_rate) >= PASS_MARK:
        yield "It would pass if a stem’s ratings were taken as independent, which they are not."
    tested = {
        names[key]: judged.passes for key, judged in model.criteria.items() if not isinstance(judged.passes, Missing)
    }
    if passed := [name for name, passes in tested.items() if passes]:
        yield f"By criterion, it passes on {'every one' if len(passed) == len(names) else listed(passed)}."
    elif tested:
        yield f"It passes on no {'single' if len(tested) == len(names) else 'tested'} criterion."
    elif model.criteria and not isinstance(model.passes, Missing):
        yield "No single criterion has enough ratings for the test."
    if isinstance(model.vote.passes, Missing):
        yield f"Its vote is not tested. {model.vote.passes.reason}"
    else:
        yield f"It {_passes(model.vote)} on the vote, where it wins against {_people_beaten(model.vote)}."
        if model.vote.follows is False and known(model.vote.winning_rate_by_stem) >= PASS_MARK:
            yield _not_following(model.vote)


def _not_following(test: StandIn) -> str:
    if isinstance(test.r, Missing) or isinstance(test.people_r, Missing):
        whose = "Its" if isinstance(test.people_r, float) else "The people’s"
        return f"{whose} answers do not vary from ending to ending, so it cannot be said to follow the endings."
    return (
        "It has not been shown to follow the endings nearly as well as a person does: it correlates "
        f"{bounded(test.r)} with the other people, and a person {bounded(test.people_r)}."
    )


def _passes(test: StandIn) -> str:
    return "passes" if test.passes else "does not pass"


def _people_beaten(test: StandIn) -> str:
    beaten = round(known(test.winning_rate_by_stem) * test.people)
    return f"{beaten:,} of {test.people:,} {'person' if test.people == 1 else 'people'}"


def _clear(differences: Mapping[str, Difference], names: Mapping[str, str]) -> str:
    """The clear differences, as in “higher on A (+0.50), and lower on B (−0.30)”."""
    clear = {
        names[key]: known(difference.difference) for key, difference in differences.items() if significant(difference.p)
    }
    higher = [f"{name} (+{decimal(size)})" for name, size in clear.items() if size > 0]
    lower = [f"{name} ({decimal(size)})" for name, size in clear.items() if size < 0]
    sides = {"higher": higher, "lower": lower}
    return ", and ".join(f"{side} on {listed(which)}" for side, which in sides.items() if which)


def _untested(differences: Mapping[str, Difference]) -> str:
    """The reason why none of the differences has a test, if none has."""
    missing = [difference.p for difference in differences.values() if isinstance(difference.p, Missing)]
    return missing[0].reason if missing and len(missing) == len(differences) else ""


def _leniency(leniency: Mapping[str, Difference], names: Mapping[str, str]) -> str:
    if clear := _clear(leniency, names):
        return f"It rates {clear} than these annotators, in scale points."
    return _untested(leniency) or "Its mean ratings do not clearly differ from these annotators’."


def _position(model: ModelAnnotator) -> str:
    lean = model.position
    if isinstance(lean, Missing):
        return lean.reason
    figures = (
        f"{lean.votes:,} of {counted(lean.ballots, 'vote')} for most surprising, where chance gives "
        f"{rounded(lean.expected, '.1f')} ({p_text(lean.p)})"
    )
    if significant(lean.p):
        return f"It favours the ending in position {lean.position}, which got {figures}."
    return f"It has no clear bias for a position. Position {lean.position} got {figures}."


def _favour(favour: Favour | Missing, endings: str, names: Mapping[str, str]) -> str:
    if isinstance(favour, Missing):
        return favour.reason
    sentences, vote = [], favour.vote
    if not isinstance(vote, Missing):
        shares = f"{percent(vote.model)} of its votes against {percent(vote.people)} of theirs"
        if isinstance(vote.p, Missing):
            sentences.append(f"There are too few stems to compare its votes for {endings} with these annotators’.")
        elif significant(vote.p):
            how = "more" if vote.model > vote.people else "less"
            sentences.append(f"It votes for {endings} {how} than these annotators do: {shares} ({p_text(vote.p)}).")
        else:
            sentences.append(
                f"Its votes for {endings} do not clearly differ from these annotators’: {shares} ({p_text(vote.p)})."
            )
    if clear := _clear(favour.criteria, names):
        sentences.append(f"Against the other endings, it rates {endings} {clear} than they do.")
    elif favour.criteria and not _untested(favour.criteria):
        sentences.append(f"Against the other endings, its ratings of {endings} do not clearly differ from theirs.")
    return " ".join(sentences) or _untested(favour.criteria) or "There is nothing to compare with the people."


def _winner(model: ModelAnnotator) -> str:
    winner = model.winner
    if isinstance(winner, Missing):
        return winner.reason
    if winner.match is Match.SAME:
        return f"Its winner is the people’s: {winner.model[0]}."
    opening = (
        "Its winner is not the people’s" if winner.match is Match.DIFFERENT else "It is not clear whether they agree"
    )
    return f"{opening}. For the model, {_top(winner.model)}. For the people, {_top(winner.people)}."


def _top(sources: tuple[str, ...]) -> str:
    return f"{sources[0]} leads" if len(sources) == 1 else f"{listed(sources)} cannot be told apart at the top"


def _regression(weights: Mapping[str, Weight] | Missing, names: Mapping[str, str]) -> str:
    if isinstance(weights, Missing):
        return weights.reason
    wording = {
        Match.DIFFERENT: "The link between rating and vote differs from the people’s for {}.",
        Match.SAME: "It has the people’s clear link for {}.",
        Match.UNCLEAR: "The data do not show whether it matches the people on {}.",
    }
    sentences = []
    for match, sentence in wording.items():
        if which := [names[key] for key, weight in weights.items() if weight.match is match]:
            sentences.append(sentence.format(listed(which)))
    return " ".join(sentences)
