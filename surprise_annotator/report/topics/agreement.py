"""How far the annotators agree on each criterion."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from surprise_annotator.analysis.agreement.criteria import ACCEPTABLE_ALPHA, GOOD_ALPHA, MODEST_ALPHA
from surprise_annotator.analysis.results import (
    Agreement,
    Missing,
    Results,
    Verdict,
    known,
)
from surprise_annotator.report.cells import (
    CI,
    coefficient,
    coefficient_interval,
    columns,
    count,
    criterion_names,
    interval,
    number,
    p_value,
    tabulate,
)
from surprise_annotator.report.description import Table
from surprise_annotator.report.phrases import number_word
from surprise_annotator.report.topic import DETAIL, MAIN, Citation, Evidence, Output, Part, Topic
from surprise_annotator.report.topics import annotators, rounds, vote_agreement
from surprise_annotator.text.words import bounded, decimal, listed, percent

BURKE = Citation(
    "Burke, M. J., Finkelstein, L. M., & Dusig, M. S. (1999). On average deviation indices for estimating "
    "interrater agreement. Organizational Research Methods, 2(1), 49–68."
)
KRIPPENDORFF = Citation(
    "Krippendorff, K. (2004). Content analysis: An introduction to its methodology (2nd ed.). Sage."
)
MAX_NAMED = 2  # criteria, in a summary
NO_VERDICT = (Verdict.TOO_EARLY, Verdict.CONSTANT, Verdict.LITTLE_VARIATION)


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    results = evidence.results
    if output is Output.REPORT:
        yield _in_a_report(results)
    if not results.codebook.keys:
        return
    if output is Output.DASHBOARD:
        yield finding(results)
        yield advice(results)
    if output in MAIN:
        yield agreement_table(results)
    if output in DETAIL:
        yield intraclass_table(results)
    if output in Output.WORKBOOK | Output.FOLDED:
        yield coefficients_table(results)


def _in_a_report(results: Results) -> str:
    """One paragraph on the ratings, the votes, the earlier rounds and single annotators."""
    sentences = [finding(results)] if results.codebook.keys else []
    if not isinstance(results.votes, Missing):
        sentences.append(vote_agreement.finding(results))
    sentences += [rounds.finding(results) or "", annotators.finding(results)]
    return " ".join(dict.fromkeys(filter(None, sentences)))


def finding(results: Results) -> str:
    if isinstance(results.agreement, Missing):
        return results.agreement.reason
    names = criterion_names(results)
    sentences = []
    for verdict in Verdict:
        found = {names[key]: one for key, one in results.agreement.items() if one.verdict is verdict}
        if found:
            sentences.append(_verdict_sentence(verdict, found, on_all=len(found) == len(names) > 1))
    return " ".join(sentences)


def in_short(results: Results) -> str:
    """One sentence on the ratings and the votes together, with which a summary opens."""
    found = {} if isinstance(results.agreement, Missing) else results.agreement
    judged = {key: one for key, one in found.items() if one.verdict not in NO_VERDICT}
    if not judged:
        return finding(results) if results.codebook.keys else vote_agreement.finding(results)
    figures = f"α = {_span([one.alpha_ordinal for one in judged.values()], bounded)}"
    if not isinstance(votes := results.kendall_w, Missing):
        figures += f"; Kendall’s W = {bounded(votes.w)}, chance {bounded(votes.chance)}"
    worst = max((one.verdict for one in judged.values()), key=list(Verdict).index)
    names = [criterion_names(results)[key] for key, one in judged.items() if one.verdict is worst]
    if len(names) == len(found):
        return f"Agreement was {_in_words(worst)}{'' if names[1:] else f' on {names[0]}'} ({figures})."
    which = listed(names) if len(names) <= MAX_NAMED else f"{number_word(len(names))} of the {number_word(len(found))}"
    return f"Agreement varied by criterion, and was {_in_words(worst)} on {which} ({figures})."


def _in_words(verdict: Verdict) -> str:
    return "enough for tentative conclusions only" if verdict is Verdict.ACCEPTABLE else verdict.value


def advice(results: Results) -> str | None:
    if isinstance(results.agreement, Missing):
        return None
    verdicts = {one.verdict for one in results.agreement.values()}
    if verdicts & {Verdict.POOR, Verdict.CHANCE}:
        return "A small ADI alone is no proof of agreement. Go over the weak criteria with the annotators."
    if Verdict.MODEST in verdicts:
        return "Where agreement is modest, rely on the mean of several annotators and not on one rating."
    return None


def _verdict_sentence(verdict: Verdict, found: Mapping[str, Agreement], on_all: bool) -> str:
    if verdict is Verdict.TOO_EARLY:
        which = "any criterion" if on_all else listed(list(found))
        return f"Too few stems have two readers to judge agreement on {which}."
    which = "every criterion" if on_all else listed(list(found))
    if verdict is Verdict.CONSTANT:
        return f"The ratings on {which} never vary, so they show nothing about agreement."
    if verdict is Verdict.LITTLE_VARIATION:
        shares = [f"{percent(known(one.commonest_share))} of its ratings are the same" for one in found.values()]
        which = listed([f"{name} ({share})" for name, share in zip(found, shares, strict=True)])
        return f"There is too little variation to judge agreement on {which}."
    alpha = _span([one.alpha_ordinal for one in found.values()], bounded)
    adi = _span([one.adi for one in found.values()], decimal)
    chance = _span([one.adi_chance for one in found.values()], decimal)
    return f"Agreement was {_in_words(verdict)} on {which} (α = {alpha}; ADI = {adi}, against {chance} by chance)."


def _span(values: Sequence[float | Missing], form: Callable[[float], str]) -> str:
    numbers = [known(value) for value in values]
    low, high = form(min(numbers)), form(max(numbers))
    return low if low == high else f"{low} to {high}"


def methods(evidence: Evidence) -> Iterator[str | Citation]:
    if not isinstance(evidence.results.agreement, Missing):
        yield (
            "Agreement on each criterion was measured by ordinal α (Krippendorff, 2004) and by the average deviation "
            "index (ADI; Burke et al., 1999)."
        )
        yield BURKE
        yield KRIPPENDORFF


def agreement_table(results: Results) -> Table | Missing:
    if isinstance(results.agreement, Missing):
        return results.agreement
    names = criterion_names(results)
    return tabulate(
        "Agreement",
        "Agreement among annotators on each criterion.",
        (
            *columns("Criterion"),
            *columns("ADI", CI, "Chance", group="Average deviation"),
            *columns("α", CI, group="Krippendorff’s alpha"),
            *columns("Agreement"),
        ),
        (
            (
                names[key],
                number(found.adi),
                interval(found.adi_ci),
                number(found.adi_chance),
                coefficient(found.alpha_ordinal),
                coefficient_interval(found.alpha_ordinal_ci),
                "tentative" if found.verdict is Verdict.ACCEPTABLE else found.verdict.value,
            )
            for key, found in results.agreement.items()
        ),
        "ADI is the mean distance, in scale points, of a rating from its ending’s mean. Chance is the ADI when each "
        f"annotator’s ratings are shuffled. An α of 1 is perfect agreement; it is called good from "
        f"{bounded(GOOD_ALPHA)}, tentative from {bounded(ACCEPTABLE_ALPHA, 3)} "
        f"and modest from {bounded(MODEST_ALPHA)}.",
    )


def coefficients_table(results: Results) -> Table | Missing:
    if isinstance(results.agreement, Missing):
        return results.agreement
    names = criterion_names(results)
    return tabulate(
        "Agreement, further",
        "Further measures of agreement.",
        (
            *columns("Criterion", "Endings", "ADI from median", "α by chance"),
            *columns("ADI", "α", group="p against chance"),
            *columns("α", CI, group="Interval alpha"),
        ),
        (
            (
                names[key],
                count(found.endings),
                number(found.adi_median),
                coefficient(found.alpha_chance),
                p_value(found.adi_p),
                p_value(found.alpha_p),
                coefficient(found.alpha_interval),
                coefficient_interval(found.alpha_interval_ci),
            )
            for key, found in results.agreement.items()
        ),
    )


def intraclass_table(results: Results) -> Table | Missing:
    if isinstance(results.agreement, Missing):
        return results.agreement
    names = criterion_names(results)
    return tabulate(
        "Intraclass correlations",
        "Intraclass correlations.",
        (
            *columns("Criterion"),
            *columns("ICC(1)", CI, group="One-way, one annotator"),
            *columns("ICC(1, k)", CI, group="One-way, mean rating"),
            *columns("ICC(2)", CI, group="Two-way, one annotator"),
            *columns("ICC(2, k)", CI, group="Two-way, mean of all"),
        ),
        (
            (
                names[key],
                *(coefficient(found.icc1), coefficient_interval(found.icc1_ci)),
                *(coefficient(found.icc1k), coefficient_interval(found.icc1k_ci)),
                *(coefficient(found.icc2), coefficient_interval(found.icc2_ci)),
                *(coefficient(found.icc2k), coefficient_interval(found.icc2k_ci)),
            )
            for key, found in results.agreement.items()
        ),
        "ICC(1, k) is the reliability of an ending’s mean rating, for the mean number of readers. The two-way forms "
        "measure absolute agreement. These intervals take the ending as the unit.",
    )


TOPIC = Topic("Agreement", parts, page="Agreement", methods=methods)
