"""The columns that were not read, and that look as if they hold votes or ratings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from surprise_annotator.study.codebook import fold
from surprise_annotator.tables.input_table import is_blank, rating_number, signed_mark
from surprise_annotator.tables.ratings.headings import side_by_side, without_prefix
from surprise_annotator.tables.ratings.unfold import Ints, Unfolded
from surprise_annotator.tables.ratings.votes import is_mark, is_tie, place_by_slot, place_by_source

_SAMPLE = 40  # ballots
_MOSTLY = 0.8
_VOTE_WORD = re.compile(
    r"(?<![a-z])(vot(e[sd]?|ing)|rank(s|ed|ing)?|best|worst|most|least|winner|wins?|loser|prefer\w*|chosen|choice"
    r"|pick(ed)?|favou?rite|better|selected)(?![a-z])"
)
_BOOKKEEPING = re.compile(
    r"(?<![a-z])(order|position|slot|index|trial|id|row|time|seconds|words|length|do|place_in_list)(?![a-z])"
)


@dataclass(frozen=True)
class Unread:
    """The headings that were not read. Each is written as the user would name it, without its slot."""

    votes: dict[str, str]  # with our column that each would be
    ratings: list[str]
    answers: list[str]  # a tool's results, whatever they hold, and criteria that only a few rows are for


def unread_columns(table: Unfolded, ballots: Ints, attributes: Sequence[str]) -> Unread:
    """Find unread columns that look like votes or ratings. A column is judged by its heading, and by its cells in the
    first ballots of the first file.

    Those that are named as `attributes` are read later, and so are passed over here.
    """
    file = table.origins[0].file
    in_file = np.array([origin.file is file for origin in table.origins])[table.origin]
    rows = np.flatnonzero(in_file & (ballots < _SAMPLE))
    sample = [rows[ballots[rows] == ballot][:100].tolist() for ballot in np.unique(ballots[rows])]
    unread = Unread({}, [], [])
    for heading, places in _columns(table):
        if heading and fold(heading) in map(fold, attributes):
            continue
        cells = [[_cell(table, places, row) for row in ballot] for ballot in sample]
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", without_prefix(heading)).lower()
        if heading.startswith("Input.") or not any(len(file.cells.columns[p]) for p in places.values()):
            continue
        is_bookkeeping = not heading or bool(_BOOKKEEPING.search(words))
        if not is_bookkeeping and _mostly([_is_ranking(ballot) for ballot in cells if any(ballot)]):
            unread.votes[heading] = "rank"
        elif _VOTE_WORD.search(words) or (not is_bookkeeping and _holds_votes(table, sample, cells)):
            unread.votes[heading] = (
                "rank" if "rank" in words else "least" if re.search("worst|least|loser", words) else "most"
            )
        elif not is_bookkeeping and _holds_ratings(cells):
            unread.ratings.append(heading)
        export = file.cells.sheet.export
        if (
            export
            and heading not in unread.votes
            and any(file.cells.headings[p] in export.answers for p in places.values())
        ):
            unread.answers.append(heading)
    for question, count in table.unread_criteria.items():
        if _VOTE_WORD.search(question.lower()):
            unread.votes[question] = "most"
        elif 2 * count < len(table.cells):  # a criterion that few endings have may be a slip for another
            unread.answers.append(question)
    return unread


def _columns(table: Unfolded) -> Iterator[tuple[str, dict[str, int]]]:
    """Each unread column, with its place for each part's label."""
    cells, layout = table.origins[0].file.cells, table.origins[0].file.layout
    labels = [part.label for part in layout.parts]
    used = {heading for headings in cells.made_from.values() for heading in headings}  # as a key, or to be split
    taken = {place for place, heading in enumerate(cells.headings) if heading in used}
    for part in layout.parts:
        for name, places in layout.places(part).items():
            if name != "rank" or not layout.columns & {"most", "least"}:  # votes are read before ranks
                taken.update(places)
    for shared, by_label in side_by_side(cells.headings).items():
        if by_label.keys() <= set(labels) and taken.isdisjoint(by_label.values()):
            taken.update(by_label.values())
            yield shared, by_label
    for place, heading in enumerate(cells.headings):
        if place not in taken:
            yield heading, dict.fromkeys(labels, place)


def _cell(table: Unfolded, places: dict[str, int], row: int) -> str:
    origin = table.origin_of(row)
    if origin.part.label not in places:
        return ""
    text = origin.file.cells.columns[places[origin.part.label]][table.row[row]]
    return "" if is_blank(text) else str(text[:200].strip())


def _mostly(verdicts: Sequence[bool]) -> bool:
    return len(verdicts) > 1 and sum(verdicts) >= _MOSTLY * len(verdicts)


def _is_ranking(ballot: Sequence[str]) -> bool:
    return len(ballot) > 1 and set(ballot) == {str(rank) for rank in range(1, len(ballot) + 1)}


def _holds_votes(table: Unfolded, sample: Sequence[Sequence[int]], cells: Sequence[Sequence[str]]) -> bool:
    """Whether one ending is singled out in most ballots, and not always the same source."""
    verdicts, winners = [], set()
    for rows, ballot in zip(sample, cells, strict=True):
        distinct = set(ballot) - {""}
        if not distinct or any(map(is_tie, distinct)) or len(rows) < 2:
            continue
        sources = [table.source_of(row) for row in rows]
        if len(set(ballot)) > 1 and all(map(is_mark, distinct)):
            won = [source for source, text in zip(sources, ballot, strict=True) if text and signed_mark(text) == 1]
        elif len(distinct) == 1:
            (vote,) = distinct
            won = [
                source
                for row, source in zip(rows, sources, strict=True)
                if 1 in (place_by_source(vote, source), place_by_slot(vote, table.origin_of(row)))
            ]
        else:
            won = []
        verdicts.append(len(won) == 1)
        winners.update(won)
    return _mostly(verdicts) and len(winners) > 1 and len({text for ballot in cells for text in ballot}) > 1


def _holds_ratings(cells: Sequence[Sequence[str]]) -> bool:
    """Whether it holds small numbers that differ between the endings of a ballot."""
    try:
        numbers = [{rating_number(text) for text in ballot if text} for ballot in cells]
    except ValueError:
        return False
    is_small = all(abs(number) <= 100 and number.is_integer() for ballot in numbers for number in ballot)
    return is_small and any(len(ballot) > 1 for ballot in numbers)
