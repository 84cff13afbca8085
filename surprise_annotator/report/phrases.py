"""What the topics' findings share.

A finding is a short paragraph with the conclusion first. It speaks of odds, and claims no cause. It says for whom
it holds. It may end up in somebody's paper, so it gives no advice: a topic yields that for the dashboard alone.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from surprise_annotator.analysis.results import Grade, Interval, Missing, significant
from surprise_annotator.text.words import counted, decimal

Claim = TypeVar("Claim")

MAX_REASONS = 3
HOLDS = {Grade.READERS: "holds for readers in general", Grade.ANNOTATORS: "holds for these annotators"}
FOR_WHOM = {Grade.READERS: "For readers in general", Grade.ANNOTATORS: "For these annotators"}
NO_PROOF = "which is no proof that there is none"
_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def number_word(number: int) -> str:
    return _NUMBER_WORDS[number] if number < len(_NUMBER_WORDS) else f"{number:,}"


def stories(number: int) -> str:
    return f"{number:,} {'story' if number == 1 else 'stories'}"


def if_only_these(grade: Grade | Missing) -> str:
    """The words that limit a claim in a summary, where it cannot be said of other readers."""
    return ", for these annotators" if grade is Grade.ANNOTATORS else ""


def for_whom(grade: Grade, annotators: int) -> str:
    """The sentence that follows a clear claim."""
    if grade is Grade.READERS:
        return "This holds for readers in general."
    if annotators == 1:
        return "One annotator is too few to say this of other readers."
    if annotators < len(_NUMBER_WORDS):
        return f"{number_word(annotators).capitalize()} annotators are too few to say this of other readers."
    return f"These {annotators:,} annotators are too few, or differ too much, to say this of other readers."


def by_grade(
    claims: Sequence[Claim], grade_of: Callable[[Claim], Grade | Missing]
) -> Iterator[tuple[Grade, list[Claim]]]:
    """The claims that hold for readers in general, if any, and then those that hold for these annotators only."""
    for grade in HOLDS:
        if found := [claim for claim in claims if grade_of(claim) is grade]:
            yield grade, found


def reasons(values: Iterable[float | Missing]) -> list[str]:
    """The first few different reasons for which some of the values are missing."""
    different = dict.fromkeys(value.reason for value in values if isinstance(value, Missing))
    return list(different)[:MAX_REASONS]


def interval_phrase(interval: Interval | Missing, form: Callable[[float], str] = decimal) -> str:
    """The words that follow an estimate, as in “, 95% CI [1.20, 1.90]”. A missing interval has none."""
    if isinstance(interval, Missing):
        return ""
    return f", 95% CI [{form(interval.low)}, {form(interval.high)}]"


def clearly_positive(r: float, ci_low: float | Missing) -> bool:
    """Whether a correlation is above 0, and so is its interval if it has one."""
    return r > 0 and (isinstance(ci_low, Missing) or ci_low > 0)


def direction(effect: float, p: float) -> str:
    """How a finding words an effect: higher, lower, or no clearly different."""
    if not significant(p):
        return "no clearly different"
    return "higher" if effect > 0 else "lower"


def data_notes(simulated: Sequence[str], left_out: Mapping[str, int]) -> list[str]:
    """Sentences on who is simulated, and on how many ratings are left out for each reason."""
    notes = []
    if simulated:
        notes.append(
            f"This includes {counted(len(simulated), 'simulated participant')}, whose answers are not evidence."
        )
    for reason, number in left_out.items():
        if number:
            notes.append(f"Left out: {counted(number, 'rating')} {reason}.")
    return notes
