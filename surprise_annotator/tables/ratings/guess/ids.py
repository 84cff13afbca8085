"""Which fields are the stem, the source and the annotator: those that sound so, and together name each row once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from surprise_annotator.ratings import ENDING_ID, IDS
from surprise_annotator.tables.ratings.guess.fields import FEW_ROWS, Field, Sample
from surprise_annotator.tables.ratings.guess.hints import cell_suggests
from surprise_annotator.tables.ratings.unfold import Ints, codes_of

Ids = dict[str, Field]  # by our column. One that the table has no field for is absent

ALSO_SOURCE = "also source"  # a field that is joined to the source's

_TRIED = 5  # fields for each id
_ODD_REPEATS = 0.1
_SEPARATORS = ("__", "::", "|", "/", "_", "-", ":", ".", " ")


@dataclass(frozen=True)
class Split:
    pattern: str
    stems: Ints


def likeliest_ids(sample: Sample, has_annotator: bool, is_blinded: bool) -> Ids:
    """Find the fields that most likely hold the ids. `has_annotator` says that the annotator is known without a field,
    as in a folder.

    In a sheet that `is_blinded`, a row has two endings, so no one column of it can be their source.
    """
    fields = [field for field in sample.fields if field is not sample.source and may_be_id(field)]
    options: list[Sequence[Field | None]] = []
    for role in IDS:
        known = [field for field in sample.fields if field.known == role]
        free = sorted((field for field in fields if not field.known), key=lambda field: -_fit(field, role))[:_TRIED]
        if role == "source" and (sample.source or is_blinded):
            options.append([sample.source])
        elif role == "annotator" and has_annotator:
            options.append(known[:1] or [None])
        else:
            options.append(known[:1] or [*free, None])
    choices = [
        {role: field for role, field in zip(IDS, choice, strict=True) if field}
        for choice in product(*options)
        if choice[0] and len(set(filter(None, choice))) == len(list(filter(None, choice)))
    ]
    ids = max(choices, key=lambda choice: _merit(choice, sample), default={})
    ids |= {field.known: field for field in sample.fields if field.known in (ENDING_ID, "ballot")}
    if ids and _repeats(ids, sample) > _ODD_REPEATS:
        ids |= _further(ids, [field for field in fields if field not in ids.values()], sample)
    return ids


def may_be_id(field: Field) -> bool:
    """Whether the field could hold ids. Numbers are ids if their heading says so, or if they come equally often or in
    order, which ratings do not."""
    if not field.counts:
        return False
    if not field.scale:
        return not field.is_numbers or all(text.removesuffix(".0").isdigit() for text in field.counts)
    if not field.is_numbers or field.known or cell_suggests(field.name, "criterion"):
        return field.known in IDS
    is_headed = any(field.is_headed_as(role) for role in (*IDS, ENDING_ID))
    comes_again = 2 * len(field.counts) <= len(field.texts) or len(field.counts) > 10
    is_regular = (len(set(field.counts.values())) == 1 and len(field.texts) > FEW_ROWS) or bool(
        (np.diff(field.codes) >= 0).all()
    )
    return (comes_again and is_regular) or (is_headed and len(field.name.split()) < 4)


def split_of(field: Field) -> Split | None:
    """The pattern that splits the field's names into a stem and a source that both recur."""
    names = list(field.counts)
    for separator in _SEPARATORS:
        if field.is_prose or not all(separator in name.strip(separator) for name in names):
            continue
        ways = [[name.split(separator, 1) for name in names], [name.rsplit(separator, 1) for name in names]]
        pieces = min(ways, key=lambda way: len({piece for pair in way for piece in enumerate(pair)}))
        sides = [{pair[side] for pair in pieces} for side in (0, 1)]
        if all(1 < len(side) < len(names) for side in sides):
            source = max((1, 0), key=lambda at: (any(cell_suggests(n, "source") for n in sides[at]), -len(sides[at])))
            stem_of = {name: pair[1 - source] for name, pair in zip(names, pieces, strict=True)}
            pattern = separator.join(("{stem_id}", "{source}") if source else ("{source}", "{stem_id}"))
            return Split(pattern, pd.factorize(np.array([stem_of.get(text, "") for text in field.texts]))[0])
    return None


def determines(one: Ints, other: Ints) -> bool:
    return bool(codes_of(one, other).max() == one.max())


def _fit(field: Field, role: str) -> float:
    """How much a field by itself looks like this id."""
    if field.known == role:
        return 10
    fit = 1 + 4 * field.is_headed_as(role) + 2.5 * field.is_filled_as(role) - 1.5 * field.is_numbers
    if not field.is_headed_as(role):
        fit -= 2 * any(field.is_headed_as(other) for other in (*IDS, "criterion", "most", "least", "rank", "key"))
        fit -= 2.5 * (field.is_headed_as("no rating") and not field.name.lower().endswith("id"))
    fit -= 3 * field.is_filled_as("criterion") + 4 * (len(field.counts) == 1)
    fit -= 3 * (field.counts_rows and not field.is_headed_as(role))
    fit -= 4 * (field.counts.total() < len(field.texts) / 3)
    if role == "source" and (split := split_of(field)) and len(field.counts) > 4:
        fit -= 3 * any(cell_suggests(piece, "stem_id") for piece in next(iter(field.counts)).split(_between(split)))
    return fit - field.is_prose * (1.5 if role == "stem_id" else 8)


def _between(split: Split) -> str:
    return split.pattern.partition("}")[2].partition("{")[0]


def _merit(ids: Ids, sample: Sample) -> float:
    merit = sum(_fit(field, role) for role, field in ids.items()) + len(ids)
    stem, source, annotator = (ids.get(role) for role in IDS)
    assert stem
    merit -= 3 * (_repeats(ids, sample) > _ODD_REPEATS)
    # A field with a name for each row, or for each ending, would pass for any id.
    lines = sample.line.max() + 1
    merit -= sum(5 for field in ids.values() if len(field.counts) >= lines > 2 and len(ids) > 1 + bool(sample.slots))
    if source and not sample.slots:  # Most stems then have several rows, which a number such as a time does not.
        merit -= 4 * (2 * len(stem.counts) > lines > FEW_ROWS)
    if source and len(source.counts) > 1 and len(stem.counts) > 1:
        merit -= 5 * (determines(stem.codes, source.codes) or determines(source.codes, stem.codes))
    if annotator and len(annotator.counts) > 1:
        merit -= 3 * any(determines(other.codes, annotator.codes) for other in (stem, source) if other)
    # Where nothing else decides: stems are the most and come first, and a ballot's rows stand together.
    merit += 0.8 * (len(stem.counts) == max(len(field.counts) for field in ids.values()))
    merit -= 0.01 * stem.places[0]
    if source and annotator:
        merit += 0.3 * (np.count_nonzero(np.diff(source.codes)) > np.count_nonzero(np.diff(annotator.codes)))
    if source and not annotator:  # The annotators would then head several columns of ratings.
        merit += 0.2 if sum(bool(field.scale) for field in sample.fields) > 1 else -0.2
    if annotator and not source and (split_of(stem) or any(field.names_two_positions for field in sample.fields)):
        merit += 1
    return merit


def _repeats(ids: Mapping[str, Field], sample: Sample) -> float:
    """The share of rows that have the same ids as an earlier one. A row with slots is told apart by all its endings."""
    codes = [field.codes for field in ids.values()]
    if sample.source:
        shown = np.bincount(sample.line, np.sqrt(sample.source.codes + 2.0)).round(9)
        codes.append(pd.factorize(shown[sample.line])[0])
    return 1 - (int(codes_of(*codes).max()) + 1) / len(sample.line)


def _further(ids: Ids, fields: Sequence[Field], sample: Sample) -> Ids:
    """The field that tells apart rows with the same ids, and what it is."""
    fields = [*(field for field in sample.fields if field.known == "criterion"), *(f for f in fields if not f.known)]
    telling = [
        field
        for field in fields
        if len(field.counts) < len(sample.line) and _repeats({**ids, "further": field}, sample) <= _ODD_REPEATS
    ]
    if not telling:
        return {}
    field = min(telling, key=lambda field: (not field.known, field.is_prose, len(field.counts)))
    if field.known or field.is_filled_as("criterion") or field.is_headed_as("criterion"):
        return {"criterion": field}
    if field.is_numbers or field.is_headed_as(ENDING_ID) or determines(field.codes, ids["stem_id"].codes):
        return {ENDING_ID: field}
    is_one_rating = sum(bool(other.scale) for other in sample.fields if other not in ids.values()) == 1
    if is_one_rating and not (field.is_headed_as("source") or field.is_filled_as("source")):
        return {"criterion": field}
    return {ALSO_SOURCE if "source" in ids else "source": field}
