"""Whether the annotators agree, at a glance."""

from collections.abc import Iterator, Mapping

from surprise_annotator.analysis.agreement.flags import MIN_COMPARED_STEMS
from surprise_annotator.analysis.comparing.results import Family, Measure
from surprise_annotator.analysis.results import Agreement, Grade, Interval, Missing, Results, Verdict
from surprise_annotator.report.cells import criterion_names
from surprise_annotator.report.description import MISSING, Chart
from surprise_annotator.report.phrases import number_word
from surprise_annotator.report.topic import Part
from surprise_annotator.report.topics import vote_agreement
from surprise_annotator.report.topics.glance import groups
from surprise_annotator.report.topics.glance.figure import Dot, Row, Scale, Words, glance_chart
from surprise_annotator.text.words import bounded, decimal, listed

MAX_NAMED = 2  # criteria that the answer names for one verdict
UNKNOWN, TENTATIVE = "unknown", "enough for tentative conclusions"
ESTIMATE, VERDICT = "Estimate, 95% CI", "Among these annotators"
# Each verdict has its words in the answer, its words in a row, and what it means for the lead.
WORDING = {
    Verdict.GOOD: ("good", "Good", "One annotator’s rating can be relied on."),
    Verdict.ACCEPTABLE: (TENTATIVE, "Tentative", "Confirm with more ratings what you conclude from it."),
    Verdict.MODEST: ("modest", "Modest", "Rely on the mean of several annotators, and not on one rating."),
    Verdict.POOR: ("poor", "Poor", "Go over this criterion with the annotators."),
    Verdict.CHANCE: ("no better than chance", "No better than chance", "Go over this criterion with the annotators."),
    Verdict.LITTLE_VARIATION: (UNKNOWN, "Too little variation", "Nearly all its ratings are the same."),
    Verdict.CONSTANT: (UNKNOWN, "No variation", "Its ratings never vary."),
    Verdict.TOO_EARLY: (UNKNOWN, "Too early to say", "Too few stems have two readers."),
}
ABOVE_CHANCE = (Verdict.GOOD, Verdict.ACCEPTABLE, Verdict.MODEST, Verdict.POOR)
JUDGED = (*ABOVE_CHANCE, Verdict.CHANCE)


def parts(results: Results) -> Iterator[Part]:
    votes, notes = _on_the_votes(results), list(groups.notes(results, Family.AGREEMENT))
    if not results.codebook.keys:
        yield results.kendall_w if isinstance(results.kendall_w, Missing) else votes
    elif isinstance(results.agreement, Missing):
        yield results.agreement
    else:
        yield _answer(results, results.agreement)
        yield " ".join([votes, *notes]).strip()
    yield chart(results)


def _answer(results: Results, found: Mapping[str, Agreement]) -> str:
    names = criterion_names(results)
    by_word: dict[str, list[str]] = {}
    for verdict, (word, _, _) in WORDING.items():
        for key in (key for key, one in found.items() if one.verdict is verdict):
            by_word.setdefault(word, []).append(names[key])
    if all(one.verdict is Verdict.TOO_EARLY for one in found.values()):
        return "It is too early to say, as too few stems have two readers."
    if list(by_word) == [UNKNOWN]:
        return "Agreement cannot be judged, as the ratings vary too little."
    alphas = [one.alpha_ordinal for one in found.values() if one.verdict in JUDGED]
    values = [alpha for alpha in alphas if not isinstance(alpha, Missing)]
    span = f"α = {' to '.join(dict.fromkeys([bounded(min(values)), bounded(max(values))]))}"
    judged = [word for word in by_word if word != UNKNOWN]
    if len(judged) > 2:
        return f"Agreement ranges from {judged[-1]} to {judged[0]}, depending on the criterion ({span})."
    verdicts = []
    for word, criteria in by_word.items():
        if len(criteria) == len(names) > 1:
            which = "every criterion"
        elif len(criteria) <= MAX_NAMED:
            which = listed(criteria)
        else:
            which = f"{number_word(len(criteria))} criteria"
        verdicts.append(f"{word} on {which}")
    sentence = ", and ".join([", ".join(verdicts[:-1]), verdicts[-1]]) if verdicts[1:] else verdicts[0]
    return f"Agreement is {sentence} ({span})."


def _on_the_votes(results: Results) -> str:
    if isinstance(results.kendall_w, Missing):
        return ""
    if strength := vote_agreement.strength(results.kendall_w):
        return f"These annotators agree {strength} on which endings surprise most and least."
    if results.kendall_w.stems < MIN_COMPARED_STEMS:
        return "Too few stems have two readers to judge agreement on the votes."
    return "These annotators’ votes agree no more than chance could explain."


def chart(results: Results) -> Chart | None:
    found = {} if isinstance(results.agreement, Missing) else results.agreement
    rows = [_criterion_row(results, key, one) for key, one in found.items()]
    rows.sort(key=lambda row: 1 if isinstance(value := row.dots[0].value, Missing) else -value)
    rows += _votes_row(results)
    dots = [dot for row in rows for dot in row.dots if not isinstance(dot.value, Missing)]
    if not dots:
        return None
    ends = [dot.interval.low if isinstance(dot.interval, Interval) else dot.value for dot in dots]
    ends += [dot.chance for dot in dots if dot.chance is not None]
    ends += [value for row in rows for value in row.groups.values()]
    lowest = min(0, *(end for end in ends if not isinstance(end, Missing)))
    scale = Scale("Agreement, where 1 is perfect", max(lowest - 0.05, -1), 1, tick=_tick)
    caption = "A dot is Krippendorff’s α, or Kendall’s W for the votes. An upright stroke marks the level of chance."
    return glance_chart("Agreement", caption, [scale], rows)


def _tick(value: float) -> str:
    return bounded(value).rstrip("0").rstrip(".") or "0"


def _estimate(symbol: str, value: float | Missing, interval: Interval | Missing) -> Words:
    if isinstance(value, Missing):
        return Words(MISSING)
    limits = f"[{bounded(interval.low)}, {bounded(interval.high)}]" if isinstance(interval, Interval) else ""
    return Words(f"{symbol} = {bounded(value)}", limits)


def _criterion_row(results: Results, key: str, found: Agreement) -> Row:
    name, (word, verdict, meaning) = criterion_names(results)[key], WORDING[found.verdict]
    sentence = f"Agreement on {name} cannot be judged. {meaning}"
    if found.verdict in JUDGED:
        sentence = f"Agreement on {name} is {word} among these annotators."
        if not isinstance(found.adi, Missing) and not isinstance(found.adi_chance, Missing):
            sentence += (
                f" On average a rating lies {decimal(found.adi)} points from its ending’s mean, "
                f"where chance would give {decimal(found.adi_chance)}."
            )
        sentence += f" {meaning}"
    is_clear = found.verdict in ABOVE_CHANCE
    dot = Dot(found.alpha_ordinal, found.alpha_ordinal_ci, _grade(is_clear), found.alpha_chance)
    cells = {
        ESTIMATE: _estimate("α", found.alpha_ordinal, found.alpha_ordinal_ci),
        VERDICT: Words(verdict, stands_out=found.verdict in JUDGED),
    }
    return groups.with_groups(results, Measure(Family.AGREEMENT, criterion=key), Row(name, (dot,), cells, sentence))


def _votes_row(results: Results) -> Iterator[Row]:
    found = results.kendall_w
    if isinstance(found, Missing):
        return
    strength, is_judged = vote_agreement.strength(found), found.stems >= MIN_COMPARED_STEMS
    verdict = strength.removesuffix("ly").capitalize() or WORDING[Verdict.CHANCE if is_judged else Verdict.TOO_EARLY][1]
    cells = {ESTIMATE: _estimate("W", found.w, found.w_ci), VERDICT: Words(verdict, stands_out=is_judged)}
    sentence = f"{_on_the_votes(results)} W is 1 if all vote alike, and chance would give {bounded(found.chance)}."
    yield Row("The votes", (Dot(found.w, found.w_ci, _grade(bool(strength)), found.chance),), cells, sentence)


def _grade(is_clear: bool) -> Grade:
    """The grade of a finding on agreement, which only ever describes these annotators."""
    return Grade.ANNOTATORS if is_clear else Grade.UNCLEAR
