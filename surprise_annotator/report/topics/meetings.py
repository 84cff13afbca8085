"""What calibration meetings agreed on, in this round and the ones before it."""

from collections.abc import Iterator

from surprise_annotator.report.cells import columns, tabulate
from surprise_annotator.report.description import Table
from surprise_annotator.report.topic import Evidence, Output, Part, Topic
from surprise_annotator.study.decisions import Discussion
from surprise_annotator.study.model import Study
from surprise_annotator.text.words import counted, with_names_replaced

UNCHANGED = "A consensus replaces no rating, and enters no statistic."


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    if output in Output.SUPPLEMENT | Output.FULL and (rounds := _with_meetings(evidence)):
        yield meetings_table(evidence, rounds)


def methods(evidence: Evidence) -> Iterator[str]:
    rounds = _with_meetings(evidence)
    for each in rounds:
        stems = len({discussion.stem_id for discussion in each.discussions})
        agreed = sum(len(discussion.consensus) for discussion in each.discussions)
        when = f" in round “{each.round}”" if _has_rounds(evidence) else ""
        consensus = f", with a consensus on {counted(agreed, 'rating')}" if agreed else ""
        endings = counted(len(each.discussions), "ending")
        yield f"Discussion was recorded{when} for {endings} of {counted(stems, 'stem')}{consensus}."
    if any(discussion.consensus for each in rounds for discussion in each.discussions):
        yield UNCHANGED


def meetings_table(evidence: Evidence, rounds: list[Study]) -> Table:
    heads = columns("Stem", "Source", "Consensus", "Note")
    if _has_rounds(evidence):
        heads = columns("Round") + heads
    rows = []
    for each in rounds:
        for discussion in sorted(each.discussions, key=lambda discussion: discussion.ending):
            note = with_names_replaced(discussion.note, evidence.codes or {})
            row = (*discussion.ending, _consensus(each, discussion), note)
            rows.append((each.round, *row) if _has_rounds(evidence) else row)
    return tabulate("Meeting record", "The consensus and the note on each discussed ending.", heads, rows, UNCHANGED)


def _consensus(study: Study, discussion: Discussion) -> str:
    agreed = discussion.consensus
    return "; ".join(f"{each.name} {agreed[each.key]}" for each in study.codebook.criteria if each.key in agreed)


def _with_meetings(evidence: Evidence) -> list[Study]:
    study = evidence.dataset.study
    return [each for each in study.rounds if each.discussions] if study else []


def _has_rounds(evidence: Evidence) -> bool:
    return evidence.results.decisions.round is not None


TOPIC = Topic("Calibration meetings", parts, methods=methods)
