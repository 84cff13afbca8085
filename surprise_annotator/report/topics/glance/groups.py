"""What a row and an answer gain when the results are compared by an attribute."""

from collections.abc import Iterator
from dataclasses import replace

from surprise_annotator.analysis.comparing.results import ByAttribute, Family, Measure
from surprise_annotator.analysis.results import Grade, Missing, Results
from surprise_annotator.report import marks
from surprise_annotator.report.phrases import HOLDS
from surprise_annotator.report.topics.comparing import findings
from surprise_annotator.report.topics.comparing.figure import SCALES
from surprise_annotator.report.topics.glance.figure import Row, Words
from surprise_annotator.text.words import listed

FOR = {Grade.READERS: "for readers in general", Grade.ANNOTATORS: "for these annotators"}


def with_groups(results: Results, measure: Measure, row: Row) -> Row:
    """The row with a cell for each attribute, and with the groups of the attribute that was chosen last."""
    cells, sentences = dict(row.cells), [row.sentence]
    groups: dict[str, float] = {}
    differ = False
    for name, found in findings.comparisons(results).items():
        contrast = next((contrast for contrast in found.clearest() if contrast.measure == measure), None)
        heading, way = f"By {marks.label(name, 20, lines=1)}", findings.by_phrase(name, found)
        groups, differ = {}, contrast is not None and contrast.is_clear
        if contrast is None or isinstance(grade := contrast.test.grade, Missing):
            if measure.family in findings.tested_families(found):
                cells[heading] = Words("Not tested", recedes=True)
            continue
        groups = {level: SCALES[measure.family](value) for level, value in _estimates(found, measure).items()}
        if contrast.is_clear:
            cells[heading] = Words("Differs", FOR[grade], stands_out=True)
            sentences.append(f"It differs {way} ({by_group(results, found, measure)}), which {HOLDS[grade]}.")
        else:
            cells[heading] = Words("No clear difference", recedes=True)
            sentences.append(f"It does not clearly differ {way} ({by_group(results, found, measure)}).")
    return replace(row, cells=cells, sentence=" ".join(sentences), groups=groups, groups_differ=differ)


def _estimates(found: ByAttribute, measure: Measure) -> dict[str, float]:
    values = {level: estimates.by_measure()[measure].value for level, estimates in found.estimates.items()}
    return {level: value for level, value in values.items() if not isinstance(value, Missing)}


def by_group(results: Results, found: ByAttribute, measure: Measure) -> str:
    """The estimates as in: 0.36 for “horror” and 1.97 for “comic”."""
    estimates = _estimates(found, measure).items()
    return listed(
        [f"{findings.value_phrase(results, measure.family, value)} for “{level}”" for level, value in estimates]
    )


def notes(results: Results, family: Family) -> Iterator[str]:
    """What differs between the groups, or else that nothing clearly does."""
    if differences := list(findings.overall_notes(results, family)):
        yield from differences
        return
    compared = findings.comparisons(results).items()
    ways = [findings.by_phrase(name, found) for name, found in compared if family in findings.tested_families(found)]
    if ways:
        yield f"There is no clear difference {' or '.join(ways)} in {findings.SUBJECTS[family]}."
