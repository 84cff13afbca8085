"""A report: the outline's sections, set among a summary, the methods and the references."""

from dataclasses import replace
from datetime import date

from surprise_annotator.analysis.results import Results
from surprise_annotator.report import outline
from surprise_annotator.report.description import Bullets, Report, Section
from surprise_annotator.report.topic import Evidence, Output


def compose(evidence: Evidence) -> Report:
    """Without a ballot there is nothing to sum up, so the report has only the sections that need none, if any."""
    results = evidence.results
    main = outline.sections(evidence, Output.REPORT)
    methods, references = outline.methods(evidence)
    sections = []
    if results.counts.rows:
        sections.append(Section("Summary", (*outline.caveats(results), _main_findings(results))))
    if methods:
        sections.append(Section("Methods", tuple(methods)))
    sections += main
    if references:
        sections.append(Section("References", tuple(references)))
    sections += _supplement(evidence, main_titles={section.title for section in main})
    kind = "Report on simulated ratings" if results.simulated else "Report"
    if results.only_models:
        kind = "Report on model-labelled ratings"
    return Report(evidence.name, f"{kind}, {date.today().isoformat()}", tuple(sections))


def _main_findings(results: Results) -> Bullets:
    """A finding that is only a reason is left out where another one quotes it."""
    findings = outline.summary(results)
    quoted = {finding for finding in findings for other in findings if finding != other and finding in other}
    return Bullets(tuple(finding for finding in findings if finding not in quoted))


def _supplement(evidence: Evidence, main_titles: set[str]) -> list[Section]:
    sections = []
    for section in outline.sections(evidence, Output.SUPPLEMENT):
        if section.is_only_text:  # It could only say what is missing, as the main part has done.
            continue
        title = f"{section.title}, in detail" if section.title in main_titles else section.title
        sections.append(replace(section, title=title, level=2, supplement=True))
    if not sections:
        return []
    return [Section("Supplement", (), supplement=True), *sections]
