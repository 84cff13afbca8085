"""The findings on which criteria go with the vote, in sentences. They rest on the ballot model."""

from collections.abc import Iterator, Mapping

from surprise_annotator.analysis.comparing.results import Family
from surprise_annotator.analysis.results import (
    Curve,
    Grade,
    GradedCriterionTerm,
    Interval,
    Missing,
    Results,
    Slope,
    Step,
    known,
)
from surprise_annotator.report.cells import criterion_names, odds_places
from surprise_annotator.report.description import Number
from surprise_annotator.report.phrases import by_grade, for_whom, number_word, reasons
from surprise_annotator.report.terms import odds_phrase
from surprise_annotator.report.topic import Finding, Weight
from surprise_annotator.report.topics.comparing.findings import differing, overall_notes
from surprise_annotator.text.words import listed, rounded

Terms = Mapping[str, GradedCriterionTerm]  # by the criterion's key

SLOPES = {Slope.RISING: "rose", Slope.FALLING: "fell", Slope.UNCLEAR: "showed no clear slope"}


def summary(results: Results) -> list[Finding]:
    """A line for each kind of claim, with the clearest first."""
    model = results.ballot_model
    if not results.codebook.keys or isinstance(results.votes, Missing):
        return []
    if isinstance(model, Missing):
        return [Finding(finding(results), Weight.UNCLEAR)]
    straight = _without_curves(results, model.terms)
    links = list(_links(results, straight, in_full=False))
    doubts = list(by_others(results, straight, in_full=False))
    if links and doubts:  # A doubt bears on every link, so no link may be shown without it.
        links = [" ".join([*links, *doubts])]
    lines = [Finding(link, Weight.FURTHER if at else Weight.CLEAR) for at, link in enumerate(links)]
    lines += map(Finding, curve_sentences(results))
    no_link = " ".join([*_unclear(results, straight, in_full=False), *lost_links(results, straight)])
    return lines or [Finding(no_link or finding(results), Weight.UNCLEAR)]


def finding(results: Results) -> str:
    model = results.ballot_model
    if isinstance(model, Missing):
        return f"The criteria cannot be related to the votes. {model.reason}"
    straight = _without_curves(results, model.terms)
    sentences = [
        *_links(results, straight, in_full=True),
        *by_others(results, straight, in_full=True),
        *curve_sentences(results),
        *overall_notes(results, Family.CRITERIA),
        *lost_links(results, straight),
        *_unclear(results, straight, in_full=True),
        *reasons(term.p for term in model.terms.values()),
    ]
    return " ".join(sentences)


def curves(results: Results) -> dict[str, tuple[Curve, Grade]]:
    """The criteria whose link is clearly curved, with the grade of that claim."""
    if isinstance(results.shapes, Missing):
        return {}
    return {
        key: (shape.curve, shape.grade)
        for key, shape in results.shapes.items()
        if not isinstance(shape.curve, Missing) and not isinstance(shape.grade, Missing)
    }


def _without_curves(results: Results, terms: Terms) -> Terms:
    curved = curves(results)
    return {key: term for key, term in terms.items() if key not in curved}


def _links(results: Results, terms: Terms, in_full: bool) -> Iterator[str]:
    names = criterion_names(results)
    strongest_first = sorted(terms, key=lambda key: -abs(known(terms[key].coef)) if terms[key].is_clear else 0)
    is_first = True
    for grade, keys in by_grade(strongest_first, lambda key: terms[key].grade):
        sides: dict[str, list[str]] = {}
        for key in keys:
            term, opens = terms[key], is_first and key == keys[0]
            evidence = odds_phrase(known(term.odds_ratio), term.interval if in_full or opens else None, opens)
            sides.setdefault("higher" if known(term.coef) > 0 else "lower", []).append(f"{names[key]} ({evidence})")
        rated = ", or ".join(f"{side} on {listed(criteria)}" for side, criteria in sides.items())
        comma = "," if len(sides) > 1 else ""
        claim = f"Endings rated {rated}{comma} were {'' if is_first else 'also '}more often voted most surprising."
        if not is_first and not in_full:
            claim = f"So were endings rated {rated}."
        yield f"{claim} {for_whom(grade, results.counts.annotators)}"
        is_first = False


def by_others(results: Results, terms: Terms, in_full: bool) -> Iterator[str]:
    """Whether other people's ratings predict the vote too.

    A summary says so only where none of them does, or where they rule out a link as strong as the one claimed.
    """
    model, names = results.others_model, criterion_names(results)
    if isinstance(model, Missing):
        return
    confirmed, doubted, ruled_out = [], [], []
    for key, own in terms.items():
        others = model.terms[key]
        if not own.is_clear or not isinstance(interval := others.interval, Interval):
            continue
        if others.is_clear and known(others.coef) * known(own.coef) > 0:
            confirmed.append(names[key])
            continue
        doubted.append(f"{names[key]} ({odds_phrase(known(others.odds_ratio), interval)})")
        if not interval.low <= known(own.odds_ratio) <= interval.high:
            ruled_out.append(doubted[-1])
    if confirmed and in_full:
        which = listed(confirmed) if doubted else "the same endings"
        yield f"Other annotators’ ratings of {which} predicted a person’s vote too."
    if stated := doubted if in_full or not confirmed else ruled_out:
        meaning = "so this may be private liking and not a quality of the text"
        if not ruled_out:
            meaning = "but are too uncertain to tell private liking from a quality of the text"
        yield f"Other annotators’ ratings of {listed(stated)} did not clearly predict a person’s vote, {meaning}."


def curve_sentences(results: Results) -> Iterator[str]:
    names = criterion_names(results)
    for key, (curve, grade) in curves(results).items():
        low, high = SLOPES[curve.low_end], SLOPES[curve.high_end]
        if not isinstance(curve.turn, Missing):
            turn = f"{'a peak' if curve.low_end is Slope.RISING else 'a low point'} near {rounded(curve.turn, '.1f')}"
            course = f"{low} to {turn}, and then {high}"
        elif curve.low_end is not curve.high_end:
            course = f"{low} among low ratings, and {high} among high ones"
        elif curve.low_end is Slope.UNCLEAR:
            course = "bent, with no clear slope at either end of the scale"
        else:
            course = f"{low} throughout, but not at an even rate"
        yield (
            f"The link with {names[key]} is a curve: the odds of being voted most surprising {course}. "
            f"{for_whom(grade, results.counts.annotators)}"
        )


def lost_links(results: Results, terms: Terms) -> Iterator[str]:
    """Which step took a link that is clear when it is tested alone."""
    names, adjusted = criterion_names(results), results.adjusted_model
    held_equal = ("source",) if isinstance(adjusted, Missing) else adjusted.controls
    corrected = f"after the correction for testing {number_word(len(names))} criteria"
    allowed_for = f"once {listed(held_equal)} {'are' if len(held_equal) > 1 else 'is'} allowed for"
    for step, grade, after in (
        (Step.ADJUSTMENT, Grade.ANNOTATORS, f"for other readers {allowed_for}"),
        (Step.ADJUSTMENT, Grade.UNCLEAR, allowed_for),
        (Step.CORRECTION, Grade.UNCLEAR, corrected),
    ):
        if lost := [names[key] for key, term in terms.items() if (term.lowered_by, term.grade) == (step, grade)]:
            links = f"links with {listed(lost)} are" if lost[1:] else f"link with {lost[0]} is"
            yield f"The {links} no longer clear {after}."


def _unclear(results: Results, terms: Terms, in_full: bool) -> Iterator[str]:
    names = criterion_names(results)
    by_level = {measure.criterion for measure in differing(results, Family.CRITERIA)}
    unclear = {key: term for key, term in terms.items() if term.grade is Grade.UNCLEAR and key not in by_level}
    if not in_full:
        if unclear:
            which = "any criterion" if len(unclear) == len(names) > 1 else listed([names[key] for key in unclear])
            yield f"The votes showed no clear link with {which}."
        return
    untouched = {key: term.interval for key, term in unclear.items() if term.lowered_by is Step.NOTHING}
    if spans := [span for span in untouched.values() if isinstance(span, Interval)]:
        low, high = min(span.low for span in spans), max(span.high for span in spans)
        low_end, high_end = (Number(end, max(map(odds_places, (low, high))), "ratio") for end in (low, high))
        yield (
            f"The votes showed no clear link with {listed([names[key] for key in untouched])}, although odds ratios "
            f"from {low_end} to {high_end} are not ruled out."
        )
