"""How far the annotators agree on each criterion."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from surprise_annotator.analysis.results import (
    Agreement,
    Missing,
    Results,
    Verdict,
    known,
)
from surprise_annotator.report import marks
from surprise_annotator.report.cells import (
    CI,
    columns,
    count,
    criterion_names,
    interval,
    number,
    p_value,
    tabulate,
)
from surprise_annotator.report.description import Chart, Table
from surprise_annotator.report.many_criteria import charts_in_turn
from surprise_annotator.report.marks import PlottedEstimate
from surprise_annotator.report.palette import Palette
from surprise_annotator.report.topic import DETAIL, MAIN, Citation, Evidence, Output, Part, Topic
from surprise_annotator.text.words import decimal, listed, percent

if TYPE_CHECKING:
    from matplotlib.figure import Figure


BURKE = Citation(
    "Burke, M. J., Finkelstein, L. M., & Dusig, M. S. (1999). On average deviation indices for estimating "
    "interrater agreement. Organizational Research Methods, 2(1), 49–68."
)
KRIPPENDORFF = Citation(
    "Krippendorff, K. (2004). Content analysis: An introduction to its methodology (2nd ed.). Sage."
)
NO_VERDICT = (Verdict.TOO_EARLY, Verdict.CONSTANT, Verdict.LITTLE_VARIATION)


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    results = evidence.results
    if not results.codebook.keys:
        return
    if output in MAIN:
        yield finding(results)
    if output is Output.DASHBOARD:
        yield advice(results)
    if output in DETAIL and output is not Output.DASHBOARD:
        yield from charts_in_turn(results, agreement_chart)
    if output in MAIN:
        yield agreement_table(results)
    if output in DETAIL:
        yield coefficients_table(results)
        yield intraclass_table(results)


def finding(results: Results) -> str:
    if isinstance(results.agreement, Missing):
        return results.agreement.reason
    names = criterion_names(results)
    sentences = []
    for verdict in Verdict:
        found = {names[key]: one for key, one in results.agreement.items() if one.verdict is verdict}
        if found:
            sentences.append(_verdict_sentence(verdict, found, on_all=len(found) == len(names) > 1))
    if any(one.verdict not in NO_VERDICT for one in results.agreement.values()):
        sentences.append("This describes these annotators.")
    return " ".join(sentences)


def summary(results: Results) -> list[str]:
    return [finding(results)] if results.codebook.keys else []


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
    alpha = _span([one.alpha_ordinal for one in found.values()])
    adi = _span([one.adi for one in found.values()])
    chance = _span([one.adi_chance for one in found.values()])
    figures = f"alpha {alpha}; ADI {adi}, against {chance} by chance"
    if verdict is Verdict.ACCEPTABLE:
        return f"Agreement allows tentative conclusions only on {which} ({figures})."
    return f"Agreement is {verdict} on {which} ({figures})."


def _span(values: Sequence[float | Missing]) -> str:
    numbers = [known(value) for value in values]
    low, high = decimal(min(numbers)), decimal(max(numbers))
    return low if low == high else f"{low} to {high}"


def methods(evidence: Evidence) -> Iterator[str | Citation]:
    if not isinstance(evidence.results.agreement, Missing):
        yield (
            "Agreement on each criterion was measured by the average deviation index (ADI; Burke et al., 1999), set "
            "against its mean when each annotator’s ratings are shuffled among their endings, and by ordinal alpha "
            "(Krippendorff, 2004)."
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
            *columns("α", CI, "Chance", group="Krippendorff’s alpha"),
            *columns("Verdict"),
        ),
        (
            (
                names[key],
                number(found.adi, 3),
                interval(found.adi_ci, 3),
                number(found.adi_chance, 3),
                number(found.alpha_ordinal, 3),
                interval(found.alpha_ordinal_ci, 3),
                number(found.alpha_chance, 3),
                "tentative" if found.verdict is Verdict.ACCEPTABLE else found.verdict.value,
            )
            for key, found in results.agreement.items()
        ),
        "ADI is the mean distance, in scale points, of a rating from its ending’s mean: lower is closer. Alpha is "
        "ordinal, and 1 is perfect agreement. Chance is the mean value when each annotator’s ratings are shuffled "
        "among their endings.",
    )


def coefficients_table(results: Results) -> Table | Missing:
    if isinstance(results.agreement, Missing):
        return results.agreement
    names = criterion_names(results)
    return tabulate(
        "Agreement, further",
        "Further measures of agreement.",
        (
            *columns("Criterion", "Endings", "ADI from median"),
            *columns("ADI", "α", group="p against chance"),
            *columns("α", CI, group="Interval alpha"),
        ),
        (
            (
                names[key],
                count(found.endings),
                number(found.adi_median, 3),
                p_value(found.adi_p),
                p_value(found.alpha_p),
                number(found.alpha_interval, 3),
                interval(found.alpha_interval_ci),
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
                *(number(found.icc1, 3), interval(found.icc1_ci)),
                *(number(found.icc1k, 3), interval(found.icc1k_ci)),
                *(number(found.icc2, 3), interval(found.icc2_ci)),
                *(number(found.icc2k, 3), interval(found.icc2k_ci)),
            )
            for key, found in results.agreement.items()
        ),
        "ICC(1, k) is the reliability of an ending’s mean rating, for the mean number of readers. The two-way forms "
        "measure absolute agreement. These intervals take the ending as the unit.",
    )


def agreement_chart(results: Results) -> Chart | Missing:
    if isinstance(results.agreement, Missing):
        return results.agreement
    found = [results.agreement[key] for key in results.codebook.keys]
    names = list(criterion_names(results).values())

    def draw(figure: Figure, palette: Palette) -> None:
        left, right = figure.subplots(1, 2, sharey=True, gridspec_kw={"wspace": 0.08})
        marks.dots(left, {"Observed": [PlottedEstimate(each.adi, each.adi_ci) for each in found]}, palette)
        marks.dots(
            right, {"Observed": [PlottedEstimate(each.alpha_ordinal, each.alpha_ordinal_ci) for each in found]}, palette
        )
        for axes, levels in ((left, [e.adi_chance for e in found]), (right, [e.alpha_chance for e in found])):
            by_row = {row: level for row, level in enumerate(levels) if not isinstance(level, Missing)}
            axes.plot(list(by_row.values()), list(by_row), "|", color=palette.series[1], ms=12, mew=2, label="Chance")
            marks.name_rows(axes, names)
        left.set(xlabel="ADI, in scale points (lower is closer)", xlim=(-0.03, None))
        right.set(xlabel="Krippendorff’s α (higher is closer)", xlim=(None, 1.03))
        marks.legend_above(figure, left)

    bars = ", with 95% intervals" if results.options.bootstrap else ""
    caption = f"Agreement on each criterion beside the level expected by chance{bars}."
    return Chart("Agreement", caption, draw, 0.9 + marks.rows_height(names, 0.27))


TOPIC = Topic("Agreement on the ratings", parts, page="Agreement", summary=summary, methods=methods)
