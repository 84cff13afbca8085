"""How far the annotators agree on the votes."""

from collections.abc import Iterator

from surprise_annotator.analysis.agreement.flags import MIN_COMPARED_STEMS
from surprise_annotator.analysis.results import KendallW, Missing, Results, significant
from surprise_annotator.report.cells import (
    CI,
    coefficient,
    coefficient_interval,
    columns,
    count,
    number,
    p_value,
    tabulate,
)
from surprise_annotator.report.description import Table
from surprise_annotator.report.phrases import interval_phrase
from surprise_annotator.report.topic import Citation, Evidence, Output, Part, Topic
from surprise_annotator.text.words import bounded, counted, p_text

# The share of the way from chance to perfect agreement that earns each word.
STRONG, MODERATE = 0.6, 0.3
KENDALL = Citation(
    "Kendall, M. G., & Babington Smith, B. (1939). The problem of m rankings. Annals of Mathematical Statistics, "
    "10(3), 275–287."
)


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    results = evidence.results
    if output is Output.DASHBOARD:
        yield finding(results)
    if output in Output.WORKBOOK | Output.FOLDED:
        yield kendall_table(results)


def finding(results: Results) -> str:
    found = results.kendall_w
    if isinstance(found, Missing):
        return found.reason
    if found.stems < MIN_COMPARED_STEMS:
        return f"W rests on {counted(found.stems, 'stem')}, too few to judge agreement on the votes."
    if isinstance(found.p_permutation, Missing):
        test, p = "Friedman", found.p
    else:
        test, p = "permutation", found.p_permutation
    figures = (
        f"Kendall’s W = {bounded(found.w)}{interval_phrase(found.w_ci, bounded)}, against {bounded(found.chance)} by "
        f"chance; {test} {p_text(p)}"
    )
    if not (how := strength(found)):
        return f"The annotators’ votes agreed no more than chance could explain ({figures})."
    return f"The annotators agreed {how} on which endings were the most and the least surprising ({figures})."


def strength(found: KendallW) -> str:
    """A word such as “moderately”, or nothing where the votes are not shown to agree beyond chance."""
    p = found.p if isinstance(found.p_permutation, Missing) else found.p_permutation
    if found.stems < MIN_COMPARED_STEMS or not significant(p):
        return ""
    beyond_chance = (found.w - found.chance) / (1 - found.chance)
    if beyond_chance >= STRONG:
        return "strongly"
    return "moderately" if beyond_chance >= MODERATE else "weakly"


def methods(evidence: Evidence) -> Iterator[str | Citation]:
    if not isinstance(evidence.results.kendall_w, Missing):
        yield (
            "Agreement on the votes was measured by Kendall’s W (Kendall & Babington Smith, 1939), corrected for ties "
            "and averaged over stories, with an ending scored +1 for most, −1 for least and otherwise 0."
        )
        yield KENDALL


def kendall_table(results: Results) -> Table | Missing:
    found = results.kendall_w
    if isinstance(found, Missing):
        return found
    return tabulate(
        "Kendall W",
        "Agreement on the votes: Kendall’s W.",
        (
            *columns("Stems", "Ballots", "W", CI, "Chance"),
            *columns("χ²", "df", "p", group="Friedman test"),
            *columns("Permutation p"),
        ),
        [
            (
                count(found.stems),
                count(found.ballots),
                coefficient(found.w),
                coefficient_interval(found.w_ci),
                coefficient(found.chance),
                number(found.chi2, 1),
                count(found.df),
                p_value(found.p),
                p_value(found.p_permutation),
            )
        ],
        "An ending scores +1 for a most vote, −1 for a least vote and otherwise 0. "
        + ("The test is one over all endings." if found.pooled else "The test is the sum of the stems’ tests."),
    )


TOPIC = Topic("Agreement on the votes", parts, page="Agreement", methods=methods)
