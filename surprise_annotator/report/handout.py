"""The codebook as a handout for annotators."""

from collections.abc import Iterable
from pathlib import Path

from surprise_annotator.report.description import Block, Bullets, Column, Quotation, Report, Section, Table
from surprise_annotator.report.formats import report_files, write_files
from surprise_annotator.study.codebook import TAG_QUESTION, Codebook, Criterion


def write_handout(codebook: Codebook, target: Path, inputs: Iterable[Path] = ()) -> None:
    """Write the handout in the format that the name's ending asks for, as with a report."""
    write_files(report_files(handout(codebook), target), inputs)


def handout(codebook: Codebook) -> Report:
    scale = codebook.scale
    sections = [
        Section("Instructions", _paragraphs(codebook.instructions)),
        Section("The votes", (Bullets((f"Most surprising. {codebook.most}", f"Least surprising. {codebook.least}")),)),
        *(_criterion(number, criterion, scale) for number, criterion in enumerate(codebook.criteria, start=1)),
    ]
    if codebook.tags:
        tags = tuple(f"{tag.name}. {tag.definition}".strip() for tag in codebook.tags)
        sections.append(Section("Tags", (f"After an ending's ratings, ask yourself: {TAG_QUESTION}", Bullets(tags))))
    subtitle = f"Codebook for annotators. Each ending is rated from {scale[0]} to {scale[-1]} on every criterion."
    return Report(codebook.name, subtitle, tuple(section for section in sections if section.blocks))


def _criterion(number: int, criterion: Criterion, scale: range) -> Section:
    points = tuple((str(point), meaning) for point, meaning in zip(scale, criterion.points, strict=True))
    blocks: list[Block] = [*_paragraphs(criterion.definition)]
    if criterion.question:
        blocks.append(f"Ask yourself: {criterion.question}")
    if any(point != meaning for point, meaning in points):  # a table's bare scale has no wording
        blocks.append(Table(f"Criterion {number}", "", (Column("Rating"), Column("Meaning")), points))
    else:
        blocks.append(f"Rated from {scale[0]} to {scale[-1]}.")
    if criterion.example:
        blocks.append(Quotation(f"Example. {criterion.example}"))
    return Section(f"{number}. {criterion.name}", tuple(blocks))


def _paragraphs(text: str) -> tuple[str, ...]:
    return tuple(paragraph.strip() for paragraph in text.split("\n\n") if paragraph.strip())
