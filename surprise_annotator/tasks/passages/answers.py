"""A reader's answers after each passage, and how they stand in the log."""

from dataclasses import dataclass

from surprise_annotator.study.answers import Answer, Log
from surprise_annotator.study.cards import SUSPENSE
from surprise_annotator.study.fields import NumberedField
from surprise_annotator.study.passages import POINTS, PassagePlan, Question


@dataclass(frozen=True)
class Reaction:
    suspense: int | None
    beliefs: tuple[int, ...]  # points per option, as the reader sees them; empty with no question
    final: bool = False


PASSAGE: NumberedField[Reaction] = NumberedField("passage", 1, Reaction)  # passages count from 1


def reactions(log: Log, task: str) -> dict[int, list[Reaction]]:
    """The different answers that stand for each passage, oldest first. There are several only if it was answered on two
    computers."""
    found: dict[int, list[Reaction]] = {}
    for answer in log.live(task):
        if answer.field in PASSAGE:
            (passage,) = PASSAGE.numbers(answer.field)
            forms, reaction = found.setdefault(passage, []), PASSAGE.read(answer)
            if reaction not in forms:
                forms.append(reaction)
    return found


def in_leads_order(beliefs: tuple[int, ...], question: Question | None, task: str) -> tuple[int, ...]:
    """Put a reader's points in the question's order, as each reader sees the options in a different order."""
    if question is None:
        return beliefs
    return tuple(points for _, points in sorted(zip(question.order(task), beliefs, strict=True)))


def could_be_given(answer: Answer, plan: PassagePlan) -> bool:
    """Whether the reader's window could have written this answer."""
    (passage,) = PASSAGE.numbers(answer.field)
    reaction = PASSAGE.read(answer)
    if not 1 <= passage <= len(plan.breaks) + 1:
        return False
    if reaction.suspense not in SUSPENSE and (reaction.final or reaction.suspense is not None):
        return False
    if plan.question is None:
        return not reaction.beliefs
    beliefs = reaction.beliefs
    return len(beliefs) == len(plan.question.options) and min(beliefs) >= 0 and sum(beliefs) == POINTS
