"""The findings on how the levels of an attribute differ, in sentences."""

import math
from collections.abc import Collection, Iterator

from surprise_annotator.analysis.comparing.results import ByAttribute, Contrast, Family, Measure
from surprise_annotator.analysis.results import Grade, Interval, Missing, Results, known
from surprise_annotator.report.cells import Entry, criterion_names, interval, number, odds_places, ratio, ratio_interval
from surprise_annotator.report.description import Number
from surprise_annotator.report.phrases import HOLDS, NO_PROOF, if_only_these
from surprise_annotator.report.terms import share_phrase, times_phrase
from surprise_annotator.report.topic import Finding, Weight
from surprise_annotator.study.attributes import Subject
from surprise_annotator.text.words import bounded, counted, decimal, listed, p_text

MAX_NAMED = 3  # further differences that a finding names
LONGEST_PLAIN_SCALE = 11  # points. On a longer scale, an odds ratio for one point needs more decimal places.
# The keys of these ready-made questions would mean nothing to the reader of a report.
BY_PRESET = {
    "reads_fiction": "by how often readers read fiction",
    "first_language": "by whether readers read in a first language",
}
SUBJECTS = {
    Family.CRITERIA: "the criteria’s links with the vote",
    Family.SOURCES: "how the sources were placed",
    Family.RATINGS: "the sources’ gaps in ratings",
    Family.AGREEMENT: "agreement",
}


def comparisons(results: Results) -> dict[str, ByAttribute]:
    return {name: found for name, found in results.by.items() if not isinstance(found, Missing)}


def by_phrase(name: str, found: ByAttribute | Missing) -> str:
    is_of_readers = not isinstance(found, Missing) and found.subject is Subject.READER
    return BY_PRESET.get(name, f"by kind of reader ({name})") if is_of_readers else f"by {name}"


def differing(results: Results, family: Family) -> dict[Measure, str]:
    """The measures that clearly differ between levels, each with words such as “by genre”."""
    ways: dict[Measure, list[str]] = {}
    for name, found in comparisons(results).items():
        for contrast in _clear(found, family):
            ways.setdefault(contrast.measure, []).append(by_phrase(name, found))
    return {measure: listed(phrases) for measure, phrases in ways.items()}


def overall_notes(results: Results, family: Family) -> Iterator[str]:
    """What a finding about all the ballots together must add."""
    ways = differing(results, family)
    clauses = []
    for way in dict.fromkeys(ways.values()):
        measures = [measure for measure in ways if ways[measure] == way]
        clauses.append(f"{_named(results, measures)} {'differs' if len(measures) == 1 else 'differ'} {way}")
    if text := ", ".join(clauses):
        yield f"{text[0].upper()}{text[1:]}, and a single result for all ballots hides this."


def summary(results: Results) -> Iterator[Finding]:
    """For each attribute, the clearest difference in the links and in the sources, or else any other."""
    for name, found in results.by.items():
        if isinstance(found, Missing):
            yield Finding(found.reason, Weight.UNCLEAR)
            continue
        clearest = [contrasts[0] for family in Family if (contrasts := _clear(found, family))]
        of_votes = [contrast for contrast in clearest if contrast.measure.family in (Family.CRITERIA, Family.SOURCES)]
        for at, contrast in enumerate(of_votes or clearest[:1]):
            claim = f"{_claim(results, name, found, contrast)}{if_only_these(contrast.test.grade)}."
            yield Finding(claim, Weight.FURTHER if at else Weight.CLEAR)
        if not clearest and tested_families(found):
            yield Finding(f"There was no clear difference {by_phrase(name, found)}, {NO_PROOF}.", Weight.UNCLEAR)


def finding(results: Results, name: str, found: ByAttribute, families: Collection[Family]) -> str:
    sentences, unclear = [], []
    for family in tested_families(found):
        if family not in families:
            continue
        if clear := _clear(found, family):
            sentences.append(_claim(results, name, found, clear[0]) + _evidence(found, clear[0]))
            for grade, holds in HOLDS.items():
                if others := [contrast.measure for contrast in clear[1:] if contrast.test.grade is grade]:
                    weaker = "" if grade is clear[0].test.grade else f", which {holds}"
                    sentences.append(f"So did {_named(results, others)}{weaker}.")
        else:
            unclear.append(SUBJECTS[family])
    if unclear:
        which = ", or in ".join(unclear)
        sentences.append(f"There was no clear difference {by_phrase(name, found)} in {which}, {NO_PROOF}.")
    return " ".join([*sentences, *_untested(found, families)])


def sizes(found: ByAttribute) -> str:
    """How much each level rests on, and how many ballots are in none."""
    levels = [
        f"{level} ({counted(size.stems, 'stem')}, {counted(size.annotators, 'annotator')})"
        for level, size in found.sizes.items()
    ]
    text = f"The groups are {listed(levels)}."
    if found.ballots_left_out:
        text += f" Left out for belonging to no single group: {counted(found.ballots_left_out, 'ballot')}."
    return text


def tested_families(found: ByAttribute) -> list[Family]:
    tested = {contrast.measure.family for contrast in found.contrasts() if not isinstance(contrast.test.grade, Missing)}
    return [family for family in Family if family in tested]


def estimated_families(found: ByAttribute) -> list[Family]:
    """The families for which some level has a result, even if the other levels are too small to compare with it."""
    estimated = {
        measure.family
        for estimates in found.estimates.values()
        for measure, estimate in estimates.by_measure().items()
        if not isinstance(estimate.value, Missing)
    }
    return [family for family in Family if family in estimated]


def _clear(found: ByAttribute, family: Family) -> list[Contrast]:
    return [contrast for contrast in found.clearest() if contrast.is_clear and contrast.measure.family is family]


def _untested(found: ByAttribute, families: Collection[Family]) -> Iterator[str]:
    """The reasons why a level has no test. If no level has an alpha but there are other results, that is not
    mentioned."""
    told = set(families)
    if len(told) > 1 and Family.AGREEMENT not in estimated_families(found):
        told.discard(Family.AGREEMENT)
    levels_by_reason: dict[str, dict[str, None]] = {}
    for level, estimates in found.estimates.items():
        for measure, estimate in estimates.by_measure().items():
            p = estimate.reader_p if found.between_readers else estimate.p
            if isinstance(p, Missing) and measure.family in told:
                levels_by_reason.setdefault(p.reason, {})[level] = None
    reasons_by_levels: dict[str, list[str]] = {}
    for reason, levels in list(levels_by_reason.items())[:MAX_NAMED]:
        reasons_by_levels.setdefault(listed([f"“{level}”" for level in levels]), []).append(reason)
    for names, reasons in reasons_by_levels.items():
        yield f"Not everything could be tested for {names}. {' '.join(reasons)}"


def _named(results: Results, measures: list[Measure]) -> str:
    """Name some measures, as in “the links of Valence and Important with the vote”. The measures are of one family."""
    names, family, many = criterion_names(results), measures[0].family, len(measures) > 1
    if family is Family.RATINGS:
        labels = [f"{measure.source} on {names[measure.criterion]}" for measure in measures]
    else:
        labels = [measure.source or names[measure.criterion] for measure in measures]
    if len(labels) > MAX_NAMED + 1:
        labels[MAX_NAMED:] = [f"{len(labels) - MAX_NAMED} others"]
    which, plural = listed(labels), "s" if many else ""
    return {
        Family.CRITERIA: f"the link{plural} of {which} with the vote",
        Family.SOURCES: f"the standing{plural} of {which} against {results.reference}",
        Family.RATINGS: f"the gap{plural} in ratings between {results.reference} and {which}",
        Family.AGREEMENT: f"agreement on {which}",
    }[family]


def _claim(results: Results, name: str, found: ByAttribute, contrast: Contrast) -> str:
    measure = contrast.measure
    values = [known(found.estimates[level].by_measure()[measure].value) for level in (contrast.first, contrast.second)]
    first, second = (value_phrase(results, measure.family, value) for value in values)
    if measure.family is Family.SOURCES:
        first, second = (times_phrase(share(value)) for value in values)
    first = {
        Family.CRITERIA: f"OR = {first} per point",
        Family.SOURCES: f"placed above it {first}",
        Family.RATINGS: f"{first} points",
        Family.AGREEMENT: f"α = {first}",
    }[measure.family]
    subject = _named(results, [measure])
    return (
        f"{subject[0].upper()}{subject[1:]} differed {by_phrase(name, found)}: {first} for “{contrast.first}” and "
        f"{second} for “{contrast.second}”"
    )


def _evidence(found: ByAttribute, contrast: Contrast) -> str:
    """The words that end a clear claim."""
    assert isinstance(contrast.test.grade, Grade)
    return f" (corrected {p_text(known(found.deciding_p(contrast.test)))}), which {HOLDS[contrast.test.grade]}."


def share(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def value_phrase(results: Results, family: Family, value: float) -> str:
    """A level's estimate as it is shown: an odds ratio, a share, or the number itself."""
    if family is Family.CRITERIA:
        places = odds_places(odds(value)) if len(results.codebook.scale) > LONGEST_PLAIN_SCALE else 2
        return str(Number(odds(value), places, "ratio"))
    if family is Family.AGREEMENT:
        return bounded(value)
    return share_phrase(share(value)) if family is Family.SOURCES else decimal(value)


def odds(log_odds: float) -> float:
    return math.exp(min(max(log_odds, -50), 50))


def difference_cells(found: ByAttribute, contrast: Contrast) -> tuple[Entry, Entry]:
    """The difference and its interval. Between two odds ratios, it is their ratio."""
    test = contrast.test
    value, span = test.difference, test.reader_ci if found.rests_on_readers(test) else test.interval
    if contrast.measure.family in (Family.CRITERIA, Family.SOURCES):
        return (
            ratio(value if isinstance(value, Missing) else odds(value)),
            ratio_interval(span if isinstance(span, Missing) else Interval(odds(span.low), odds(span.high))),
        )
    return number(value), interval(span)
