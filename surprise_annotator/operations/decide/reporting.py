"""The lead's decision on the report's title and sections."""

from dataclasses import replace

from surprise_annotator.study.model import Study
from surprise_annotator.study.report_choices import ReportChoices


def choose_report(study: Study, choices: ReportChoices) -> Study:
    """Store what the reports of every round follow, in the window and by command."""
    return replace(study, report=choices)
