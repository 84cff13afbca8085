"""The rows that a table marks as discarded, unfinished or practice, and the columns that may or may not do so."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from string import digits

import numpy as np
import pandas as pd

from surprise_annotator.errors import NameStatus
from surprise_annotator.study.attributes import COLUMN_PREFIX, as_number
from surprise_annotator.tables.columns import folded
from surprise_annotator.tables.input_table import Problem, is_ticked, quoted
from surprise_annotator.tables.ratings.headings import STATUS, Spellings
from surprise_annotator.tables.ratings.layout import is_yes_or_no
from surprise_annotator.tables.ratings.unfold import Unfolded
from surprise_annotator.tables.reader import Cells

# These may be about the work under any heading. The others are too common as words about a story.
_TELLING = ("discarded", "draft", "rejected", "excluded", "unfinished", "practice", "practise", "warm-up")
_NOT_COUNTING = (
    *_TELLING,
    *("deleted", "cancelled", "canceled", "skipped", "invalid", "abandoned", "incomplete", "in progress"),
    *("not submitted", "returned", "timed out", "withdrawn", "removed", "dropped", "failed"),
)
_STATUS_OF = {
    form: status
    for status in _NOT_COUNTING
    for whole in [folded(status)]
    for form in (whole, whole.removesuffix("d"), whole.removesuffix("ed"), re.sub(r"(.)\1ed$", r"\1", whole))
}
_COUNTING = re.compile(r"keep|use|included?|valid|completed?|finished|submitted|approved|accepted")
_WORK = re.compile(r"is|was|has|(annotation|response|submission|rating|label|task|trial|row|ballot|session|survey)s?")
_STATE = re.compile(r"status|state|review|qc|approval|phase|block|trialtype")
_KIND = re.compile(r"type|name|result|flag|decision|outcome")
_FEW = 8  # A column with more different texts than this holds no status.


def without_discarded(cells: Cells, spellings: Spellings, compared: Sequence[str]) -> tuple[Cells, Counter[str]]:
    """Return the rows that count, and the number of the others, by reason. `compared` names the attributes."""
    left_out: Counter[str] = Counter()
    keep = np.ones(len(cells.rows), dtype=bool)
    for place in status_places(cells, spellings, compared):
        codes, texts = pd.factorize(cells.columns[place])
        for code, reason in _reasons(cells.headings[place], list(texts)):
            left_out[reason] += int((keep & (codes == code)).sum())
            keep &= codes != code
    return cells if keep.all() else cells.where(keep), +left_out


def status_places(cells: Cells, spellings: Spellings, compared: Sequence[str] = ()) -> Iterator[int]:
    """The places of the columns that say whether a row counts."""
    if STATUS in spellings.required:
        return
    for place, heading in enumerate(cells.headings):
        column = spellings.column_of(heading)
        if STATUS in spellings.chosen:
            is_status = column == STATUS
        elif folded(heading) in map(folded, compared):
            is_status = False
        else:
            is_status = column == STATUS if column else _is_about_work(heading, cells.columns[place])
        if is_status:
            yield place


def complain_of_doubtful_status(table: Unfolded, spellings: Spellings, compared: Sequence[str]) -> None:
    """Ask about an unread column such as `story_state`, whose word “draft” may be about the story or the rating."""
    if STATUS in {*spellings.chosen, *spellings.required}:
        return
    for file in {id(origin.file): origin.file for origin in table.origins}.values():
        cells = file.cells
        sure = list(status_places(cells, spellings, compared))
        rounds = file.layout.places(file.layout.parts[0]).get("round", ())  # One of them may be the practice.
        for place in sorted(set(range(len(cells.headings))).difference(sure, file.layout.read).union(rounds)):
            heading, texts = cells.headings[place], cells.columns[place]
            if folded(heading) in map(folded, compared) or len(set(texts[:1000])) > _FEW:
                continue
            distinct = pd.unique(texts)
            if 1 < len(distinct) <= _FEW and (word := _telling_word(heading, distinct)):
                row = int(cells.rows[np.argmax(texts == word)])
                cause = f"{quoted(word)} may mean that the row does not count. Say whether this column is the status."
                table.problems.append(Problem(row, heading, cause, f"{file.name}, row {row}" if file.name else ""))
                table.advice.append(NameStatus(heading, tuple(cells.headings[other] for other in sure)))
                return


def could_be_status(heading: str, texts: Collection[str]) -> bool:
    """Whether a column with these different texts could lose a table some rows, or be asked about."""
    return _is_about_work(heading, texts) or bool(_telling_word(heading, texts))


def _is_about_work(heading: str, texts: Iterable[str]) -> bool:
    """Whether a heading speaks of the annotator's work, as `review` and `is_practice` do and `story_state` does not."""
    if heading.startswith(COLUMN_PREFIX):
        return False
    name, last = _subject(heading), _words(heading)[-2:]
    if name in _STATUS_OF or _COUNTING.fullmatch(name):
        return True
    if not all(_WORK.fullmatch(word) or _STATE.fullmatch(word) or _KIND.fullmatch(word) for word in last):
        return False
    # A bare `decision` to reject may be a verdict on the ending.
    return any(map(_STATE.fullmatch, (*last, "".join(last)))) or any(
        _status_in(text) in ("discarded", "excluded") for text in set(texts)
    )


def _reasons(heading: str, texts: Sequence[str]) -> Iterator[tuple[int, str]]:
    """For each of a column's different texts that leaves a row out, its place and the reason."""
    name = _subject(heading)
    is_count = any(as_number(text) not in (None, 0, 1) for text in texts)
    for code, text in enumerate(map(str.strip, texts)):
        if status := _status_in(text):
            yield code, f"marked as {status}"
        elif is_count or not is_yes_or_no(text):
            continue
        elif is_ticked(text) and name in _STATUS_OF:
            yield code, f"marked as {_STATUS_OF[name]}"
        elif not is_ticked(text) and _COUNTING.fullmatch(name):
            yield code, f"marked with a no under “{name}”"


def _telling_word(heading: str, texts: Iterable[str]) -> str:
    if heading.startswith(COLUMN_PREFIX):
        return ""
    return next((text for text in texts if _status_in(text) in _TELLING), "")


def _status_in(text: str) -> str:
    return _STATUS_OF.get(_subject(text).rstrip(digits), "")


def _subject(text: str) -> str:
    """The text without its words for the work, so that `isPracticeTrial` and `practice` are the same."""
    return "".join(word for word in _words(text) if not _WORK.fullmatch(word))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:100]).lower())
