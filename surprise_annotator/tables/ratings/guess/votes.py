"""Which fields hold votes, ranks or positions, and what the table's own words for a vote stand for."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from surprise_annotator.ratings import VOTES
from surprise_annotator.tables.input_table import is_blank, signed_mark
from surprise_annotator.tables.ratings.guess.fields import Field
from surprise_annotator.tables.ratings.headings import place_among, slot_named
from surprise_annotator.tables.ratings.unfold import Ints, codes_of
from surprise_annotator.tables.ratings.votes import is_mark, is_tie

_MOSTLY = 0.8


def likeliest_votes(
    fields: Sequence[Field], ballots: Ints, source: Field | None, slots: Sequence[str]
) -> dict[str, Field]:
    """The fields that most likely hold votes, by our column: `most`, `least`, `rank` and `position`."""
    found = {field.known: field for field in fields if field.known in (*VOTES, "rank", "position")}
    free = [field for field in fields if field.known in (None, "rating") and field.counts]
    votes = [field for field in free if _is_ticks(field, ballots) or names_an_ending(field, ballots, source, slots)]
    for field in sorted(votes, key=lambda field: not any(map(field.is_headed_as, VOTES))):
        is_second = "most" in found and not field.is_headed_as("most")
        found.setdefault("least" if field.is_headed_as("least") or is_second else "most", field)
    for field in free:
        if field not in votes and _is_an_order(field, ballots):
            is_as_listed = (field.texts == (pd.Series(ballots).groupby(ballots).cumcount() + 1).astype(str)).all()
            is_position = not field.is_headed_as("rank") and (field.is_headed_as("position") or is_as_listed)
            found.setdefault("position" if is_position else "rank", field)
    return found


def names_an_ending(field: Field, ballots: Ints, source: Field | None, slots: Sequence[str]) -> bool:
    """Whether the field has one text for a ballot, which is mostly a source, a slot, a tie or words about a slot."""
    if len(field.places) > 1 or field.is_prose or field.is_headed_as("no rating") or len(field.counts) > 200:
        return False
    filled = field.texts != ""
    if codes_of(ballots[filled], field.codes[filled]).max() >= len(np.unique(ballots[filled])):
        return False
    if len(field.counts) < 2 and not any(map(field.is_headed_as, VOTES)):
        return False
    sources = source.counts if source else {}
    named = [text for text in field.counts if text in sources or is_tie(text) or _is_slot(text, slots)]
    named += recoded(field, source, slots)
    return sum(field.counts[text] for text in named) >= _MOSTLY * field.counts.total()


def recoded(field: Field, source: Field | None, slots: Sequence[str]) -> dict[str, str]:
    """The slot that each of the field's texts speaks of, as `a-much-better` does, where it is not read as it stands."""
    meanings = {}
    for text in field.counts:
        if is_blank(text) or is_tie(text) or _is_slot(text, slots) or (source and text in source.counts):
            continue
        words = re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])|\ba (?=bit|little|lot)", " ", text[:100]))
        named = [word for word in words if _is_slot(word, slots)]
        if re.search(r"(?i)equal|same|\btie|neither|both|no.(pref|diff)", text):
            meanings[text] = "tie"
        elif (len(named) == 2 and ">>" in text) or (
            len(named) == 1 < len(words) and not re.search(r"(?i)worse|less|not\b", text)
        ):
            meanings[text] = slot_named(named[0]) or named[0]
    return meanings


def _is_slot(text: str, slots: Sequence[str]) -> bool:
    if len(slots) == 2:
        return bool(place_among(text, slots))
    counted = {name for at in range(len(slots)) for name in (str(at + 1), chr(ord("A") + at))}
    return slot_named(text) in {*slots, *counted}


def _is_ticks(field: Field, ballots: Ints) -> bool:
    """Whether most ballots of several endings have just one tick. Ratings of yes and no have any number."""
    if not all(map(is_mark, field.counts)):
        return False
    ticked = [text for text in field.counts if not is_blank(text) and signed_mark(text) == 1]
    ticks, sizes = np.bincount(ballots, np.isin(field.texts, ticked)), np.bincount(ballots)
    is_choice = sizes > 1
    return bool(is_choice.any() and np.mean(ticks[is_choice] > 1) < 0.05 and np.mean(ticks[is_choice] == 1) >= 0.5)


def _is_an_order(field: Field, ballots: Ints) -> bool:
    """Whether most ballots number their endings from 1."""
    if not all(text.isdecimal() and len(text) < 4 for text in field.counts):
        return False
    numbers = np.array([int(text or 0) for text in field.texts])
    sizes = np.bincount(ballots)
    fits = (numbers > 0) & (numbers <= sizes[ballots]) & ~pd.Index(codes_of(ballots, numbers)).duplicated()
    whole = (np.bincount(ballots, fits) == sizes)[sizes > 1]
    return len(whole) > 1 and bool(whole.mean() >= _MOSTLY)
