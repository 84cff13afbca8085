"""A short section for each attribute by which the results are compared."""

from collections.abc import Iterator
from functools import partial

from surprise_annotator.analysis.comparing.results import ByAttribute, Family
from surprise_annotator.analysis.results import Missing, Results
from surprise_annotator.report.cells import CI, Entry, columns, holds_for, p_value, tabulate
from surprise_annotator.report.description import Block, Section, Table
from surprise_annotator.report.topic import SUPPLEMENTS, Citation, Evidence, Output, Part, Topic
from surprise_annotator.report.topics.comparing import findings
from surprise_annotator.report.topics.comparing.figure import axis_title, levels_chart, measure_name
from surprise_annotator.report.topics.regression import BENJAMINI_HOCHBERG
from surprise_annotator.text.words import listed

MAX_ROWS = 500  # in a table of differences
PAGES = {
    "Sources": (Family.SOURCES, Family.RATINGS),
    "Regression": (Family.CRITERIA,),
    "Agreement": (Family.AGREEMENT,),
}


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    results = evidence.results
    for name, found in results.by.items():
        title = findings.by_phrase(name, found).replace("by", "By", 1)
        if isinstance(found, Missing):
            yield Section(title, (found.reason,))
            continue
        blocks: list[Block] = []
        if output is Output.REPORT:
            blocks.append(f"{findings.finding(results, name, found, tuple(Family))} {findings.sizes(found)}".strip())
        if output is Output.REPORT and (families := findings.estimated_families(found)):
            clear = {contrast.measure.family for contrast in found.clearest() if contrast.is_clear}
            shown = next((family for family in families if family in clear), families[0])
            blocks.append(levels_chart(results, name, found, shown))
        if output in SUPPLEMENTS:
            blocks += (differences_table(results, name, found, family) for family in findings.estimated_families(found))
        yield Section(title, tuple(blocks))


def on_page(page: str, evidence: Evidence, output: Output) -> Iterator[Part]:
    """A dashboard has its own share of each comparison, and the latest comes first.

    Its tables are folded away, and so is a second figure that shows no clear difference.
    """
    if output not in Output.DASHBOARD | Output.FOLDED:
        return
    results = evidence.results
    for name, found in reversed(findings.comparisons(results).items()):
        families = [family for family in findings.estimated_families(found) if family in PAGES[page]]
        finding = findings.finding(results, name, found, PAGES[page])
        title = findings.by_phrase(name, found).replace("by", "By", 1)
        shown = [family for family in families if family is families[0] or findings.differing(results, family)]
        if finding and output is Output.DASHBOARD:
            charts = [levels_chart(results, name, found, family) for family in shown]
            yield Section(title, (finding, *charts, findings.sizes(found)))
        elif finding:
            charts = [levels_chart(results, name, found, family) for family in families if family not in shown]
            tables = [differences_table(results, name, found, family) for family in families]
            yield Section(title, (*charts, *tables))


def differences_table(results: Results, name: str, found: ByAttribute, family: Family) -> Table:
    estimates = {level: measures.by_measure() for level, measures in found.estimates.items()}
    contrasts = [contrast for contrast in found.contrasts() if contrast.measure.family is family]
    is_cut = len(contrasts) > MAX_ROWS
    if is_cut:
        contrasts = [contrast for contrast in found.clearest() if contrast.measure.family is family][:MAX_ROWS]
    rows = []
    for contrast in contrasts:
        cells: list[Entry] = [measure_name(results, contrast.measure)]
        for level in (contrast.first, contrast.second):
            value = estimates[level][contrast.measure].value
            cells += [level, value if isinstance(value, Missing) else findings.value_phrase(results, family, value)]
        cells += [*findings.difference_cells(found, contrast), p_value(found.deciding_p(contrast.test))]
        rows.append([*cells, holds_for(contrast.test.grade, "no clear difference")])
    difference = "Ratio of the odds" if family in (Family.CRITERIA, Family.SOURCES) else "Difference"
    return tabulate(
        f"{family.title()} by {name}",
        f"{axis_title(results, family)}, between the groups {findings.by_phrase(name, found)}.",
        (
            *columns("Source" if family is Family.SOURCES else "Rating" if family is Family.RATINGS else "Criterion"),
            *columns("Group", "Value", group="First"),
            *columns("Group", "Value", group="Second"),
            *columns(difference, CI, "Corrected p", "Holds for"),
        ),
        rows,
        "The p allows for the number of these comparisons, and the interval does not.",
        "Among so many, only the clearest pair of groups is listed for each row." if is_cut else "",
    )


def methods(evidence: Evidence) -> Iterator[str | Citation]:
    if not (compared := findings.comparisons(evidence.results)):
        return
    ways = listed([findings.by_phrase(name, found) for name, found in compared.items()])
    yield (
        f"The results were compared {ways}. Each group was analysed alone, and each difference between two groups was "
        "tested by a jackknife over stories, annotators and ballots, with one correction for each kind of result "
        "(Benjamini & Hochberg, 1995)."
    )
    if any(found.between_readers for found in compared.values()):
        yield "Between groups of different people, only the test for readers in general was used."
    yield BENJAMINI_HOCHBERG


TOPIC = Topic("Comparisons", parts, summary=findings.summary, methods=methods)
ON_PAGES = tuple(Topic("Comparisons", partial(on_page, page), page) for page in PAGES)
