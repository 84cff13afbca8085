"""What a column of ratings looks like, and which scale, words and codes for no answer some such columns have."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from surprise_annotator.tables.input_table import is_blank, rating_number
from surprise_annotator.tables.ratings.layout import is_yes_or_no

USUAL = (1, 5)

_NEUTRAL = "neutral|neither agree nor disagree|neither|undecided"
# Each point has its usual wording first, and then others.
_WORDED = (
    ("strongly disagree", "disagree|somewhat disagree", _NEUTRAL, "agree|somewhat agree", "strongly agree"),
    (
        *("strongly disagree", "disagree", "somewhat disagree|slightly disagree", _NEUTRAL),
        *("somewhat agree|slightly agree", "agree", "strongly agree"),
    ),
    (
        "very poor|very bad|terrible",
        "poor|bad",
        "fair|average|ok|okay|neutral|acceptable",
        "good",
        "very good|excellent",
    ),
    ("poor", "fair", "good", "very good", "excellent"),
    ("not at all", "slightly|a little", "moderately|somewhat", "very|quite|quite a bit|a lot", "extremely|very much"),
    ("never", "rarely|seldom", "sometimes", "often", "always"),
    ("low", "medium|moderate", "high"),
    ("very low", "low", "medium|moderate", "high", "very high"),
)
_NO_ANSWER_WORDS = {"?", "don't know", "don’t know", "dk", "n.a.", "skip", "skipped", "missing", "no answer", "unsure"}
_NO_ANSWER_CODES = {-9999, -999, -99, -98, -88, -77, -66, 999, 9999}
_CODES_BESIDE_SHORT_SCALES = {-9, 77, 88, 98, 99}
_SCALES = ((0, 1), USUAL, (0, 4), (0, 5), (1, 7), (0, 6), (1, 9), (1, 10), (0, 10), (0, 100))
_SLIPS = 0.05


@dataclass(frozen=True)
class Scale:
    ends: tuple[int, int]
    points: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()


def scale_of(texts: Counter[str]) -> Scale | None:
    """The likeliest scale for cells with these counts, or None if they do not look like ratings."""
    filled = Counter({text: count for text, count in texts.items() if not is_blank(text)})
    numbers = _whole_numbers(filled)
    missing = [text for text in filled if text.casefold() in _NO_ANSWER_WORDS or numbers.get(text) in _NO_ANSWER_CODES]
    rest = [number for text, number in numbers.items() if text not in missing]
    if all(-1 <= number <= 10 or number in _CODES_BESIDE_SHORT_SCALES for number in rest):
        codes = _CODES_BESIDE_SHORT_SCALES | ({-1} if max(rest, default=0) > 2 else set())
        missing += [text for text, number in numbers.items() if number in codes]
    answers = Counter({text: count for text, count in filled.items() if text not in missing})
    if not answers:
        return None
    if all(map(is_yes_or_no, answers)) and not answers.keys() <= {"1", "1.0"}:
        return Scale((0, 1), (), tuple(missing))
    if points := _points(answers):
        return Scale((1, len(points)), points, tuple(missing))
    by_number: Counter[int] = Counter()
    for text in answers.keys() & numbers.keys():
        by_number[numbers[text]] += answers[text]
    if by_number.total() < (1 - _SLIPS) * answers.total():
        return None
    ends = _ends(by_number)
    return Scale(ends, (), tuple(missing)) if ends else None


def _whole_numbers(texts: Iterable[str]) -> dict[str, int]:
    numbers = {}
    for text in texts:
        with suppress(ValueError):
            if (number := rating_number(text)).is_integer():
                numbers[text] = int(number)
    return numbers


def _ends(counts: Counter[int]) -> tuple[int, int] | None:
    """The ends of the scale. One or two ratings outside the usual scale are typing errors, which a wider scale would
    only hide."""
    outside = sum(count for number, count in counts.items() if not USUAL[0] <= number <= USUAL[1])
    if outside <= min(2, _SLIPS * counts.total()):
        return USUAL
    low, high = min(counts), max(counts)
    if low < 0:
        reach = max(-low, high)
        return (-reach, reach) if reach <= 50 else None
    return next((ends for ends in _SCALES if ends[0] <= low and high <= ends[1]), None)


def _points(texts: Iterable[str]) -> tuple[str, ...]:
    spelt = {" ".join(text.casefold().split()): text for text in texts}
    for scale in _WORDED:
        wordings: Sequence[list[str]] = [point.split("|") for point in scale]
        used = [[spelt[words] for words in point if words in spelt] for point in wordings]
        if sum(map(bool, used)) == len(spelt) > 1:
            return tuple(own[0] if own else point[0].capitalize() for own, point in zip(used, wordings, strict=True))
    return ()
