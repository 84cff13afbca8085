"""The guess as a whole: the options that would read the table, with whatever the lead has said rightly kept."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from surprise_annotator.ratings import IDS, VOTES
from surprise_annotator.study.codebook import MAX_TABLE_CRITERIA, Codebook
from surprise_annotator.tables.columns import chosen_headings, folded
from surprise_annotator.tables.input_table import NO_SUCH_COLUMN
from surprise_annotator.tables.ratings.files import RatingsFiles
from surprise_annotator.tables.ratings.guess.fields import FEW_ROWS, Field, as_list, families, sample_of
from surprise_annotator.tables.ratings.guess.hints import cell_suggests, heading_suggests
from surprise_annotator.tables.ratings.guess.ids import (
    ALSO_SOURCE,
    determines,
    likeliest_ids,
    may_be_id,
    split_of,
)
from surprise_annotator.tables.ratings.guess.scales import USUAL, Scale, scale_of
from surprise_annotator.tables.ratings.guess.votes import likeliest_votes, names_an_ending, recoded
from surprise_annotator.tables.ratings.headings import Spellings, are_positions, ratings_columns, without_prefix
from surprise_annotator.tables.ratings.options import NO_CRITERIA, TableOptions
from surprise_annotator.tables.ratings.unfold import File, Ints, codes_of

_ONE_CRITERION = "rating"  # what a criterion is called where no heading names it


@dataclass(frozen=True)
class Guess:
    options: TableOptions
    scale: tuple[int, int] | None  # None leaves it to the codebook, the words for the points, or the usual one


def guess_reading(opened: RatingsFiles, codebook: Codebook, options: TableOptions, is_fixed: bool) -> Guess | None:
    """Guess how to read a table. `is_fixed` says that the codebook is a study's or the lead's own, so that no criterion
    or scale is guessed."""
    wanted = ratings_columns(codebook)
    chosen = chosen_headings(wanted, options.columns)
    file = opened.laid_out(wanted, chosen)[0]
    if file.layout.is_form and file.layout.positions:
        return None  # No key can say which source stood where.
    wrong = {problem.column for problem in file.layout.problems if not problem.cause.startswith(NO_SUCH_COLUMN)}
    chosen = {name: theirs for name, theirs in chosen.items() if name not in wrong}
    headings = set(map(folded, file.cells.headings))
    if not len(file.cells.rows) or ("suspense" in headings and headings & {"passage", "draw"}):
        return None  # Ratings of suspense, passage by passage, have commands of their own.
    return _Guesser(opened, file, codebook, replace(options, columns=chosen), is_fixed).guess()


class _Guesser:
    def __init__(
        self, opened: RatingsFiles, file: File, codebook: Codebook, options: TableOptions, is_fixed: bool
    ) -> None:
        self._opened, self._codebook, self._options, self._is_fixed = opened, codebook, options, is_fixed
        self._cells, self._layout = file.cells, file.layout
        self._spellings = Spellings(ratings_columns(codebook), options.columns)
        self._sample = sample_of(file.cells, self._spellings)
        self._columns: dict[str, str] = {}
        self._split, self._key, self._recode = dict(options.split), dict(options.key), dict(options.recode)

    def guess(self) -> Guess | None:
        sample = self._sample
        if not len(sample.line):
            return None
        has_annotator = self._opened.is_folder or "," in self._options.columns.get("annotator", "")
        ids = likeliest_ids(
            sample, has_annotator, bool(self._layout.positions) and "source" not in self._layout.columns
        )
        if "stem_id" not in ids:
            return None
        stems = self._name_ids(ids)
        rest = [field for field in sample.fields if field not in ids.values()]
        of_ballot = [ids[role].codes for role in ("annotator", "ballot", "criterion") if role in ids]
        ballots = sample.line if sample.slots else codes_of(stems, *of_ballot)
        if "source" in ids and not sample.slots and len(labels := sorted(ids["source"].counts)) == 2:
            keys = [field for field in rest if field.is_headed_as("key") and sorted(field.counts) == labels]
            if are_positions(labels) and self._name_key(keys, labels):
                rest = [field for field in rest if field not in keys]
        if "source" in ids or self._split:
            rest = self._name_votes(rest, ballots, ids.get("source"), sample.slots)
        rated = self._rated(rest, ids)
        names = self._name_what_is_in_headings(rated, rest, ids, has_annotator or "annotator" in ids)
        if "criterion" in ids:
            names = list(ids["criterion"].counts)
            if len(rated) == 1:
                self._name("rating", rated[0])
        criteria = self._criteria(names[:MAX_TABLE_CRITERIA], rated)
        scale = self._scale(rated) if criteria != (NO_CRITERIA,) else Scale(USUAL)
        points = self._options.points or scale.points
        columns = self._columns | dict(self._options.columns)
        options = replace(
            self._options,
            columns={name: columns[name] for name in sorted(columns, key=_order)},
            criteria=criteria,
            points=points,
            missing=tuple(dict.fromkeys((*self._options.missing, *scale.missing))),
            split=self._split,
            key=self._key,
            recode=self._recode,
        )
        return Guess(options, None if self._is_fixed or points or scale.ends == USUAL else scale.ends)

    def _name(self, column: str, field: Field) -> None:
        if field.known != column:
            self._columns[column] = field.name

    def _name_ids(self, ids: dict[str, Field]) -> Ints:
        """Name the fields of the ids, and return a number for each row's stem."""
        stem = ids["stem_id"]
        for role, field in ids.items():
            self._name(role, field)
        if self._columns.pop(ALSO_SOURCE, None):
            joined = sorted((ids["source"], ids[ALSO_SOURCE]), key=lambda field: field.places)
            self._columns["source"] = as_list([field.name for field in joined], "+")
        if "source" in ids or "source" in self._options.columns or not (split := split_of(stem)):
            return stem.codes
        self._columns.pop("stem_id", None)
        self._split[stem.name] = split.pattern
        return split.stems

    def _name_votes(self, fields: list[Field], ballots: Ints, source: Field | None, slots: list[str]) -> list[Field]:
        """Name the fields of the votes, and return the other fields."""
        votes = likeliest_votes(fields, ballots, source, slots)
        for role, field in votes.items():
            if role != "rank" or not votes.keys() & set(VOTES):
                self._name(role, field)
            if role in VOTES and slots and len(field.places) == 1:
                self._recode = recoded(field, source, slots) | self._recode
        return [field for field in fields if field not in votes.values()]

    def _rated(self, fields: Sequence[Field], ids: dict[str, Field]) -> list[Field]:
        """The fields that hold ratings, all on much the same scale."""
        ours = [field for field in fields if field.known in self._codebook.keys]
        if ours and {field.known for field in ours} == set(self._codebook.keys):
            return ours
        rated = [field for field in fields if field in ours or self._may_be_ratings(field, ids)]
        if len(self._sample.line) > FEW_ROWS:
            rated = [field for field in rated if field in ours or not may_be_id(field)] or rated
        tops = sorted(field.scale.ends[1] for field in rated if field.scale)
        usual = max(tops, key=lambda top: (sum(_are_alike(top, other) for other in tops), 1 < top <= 10), default=0)
        return [field for field in rated if field in ours or (field.scale and _are_alike(usual, field.scale.ends[1]))]

    def _may_be_ratings(self, field: Field, ids: dict[str, Field]) -> bool:
        if (
            not field.scale
            or field.counts_rows
            or field.known not in (None, "rating")
            or field.name.startswith("Input.")
        ):
            return False
        if (
            field.is_headed_as("no rating")
            and len(field.name.split()) < 4
            and not cell_suggests(field.name, "criterion")
        ):
            return False
        if self._sample.slots and len(field.places) == 1:
            return False
        # What never differs for one stem, source or annotator is a fact about them.
        few = [ids[role] for role in IDS if role in ids and 3 * len(ids[role].counts) <= len(field.texts) > FEW_ROWS]
        return not any(determines(id_field.codes, field.codes) for id_field in few)

    def _name_what_is_in_headings(
        self, rated: Sequence[Field], rest: list[Field], ids: dict[str, Field], has_annotator: bool
    ) -> list[str]:
        """Look in the headings of the ratings for the ids that have no field, and return the names of the criteria."""
        names = [without_prefix(field.name) for field in rated]
        has_source = "source" in ids or bool(self._split)
        if has_source and has_annotator:
            return [_ONE_CRITERION] if "," in self._options.columns.get("annotator", "") else names
        shared, labels = families(rated)
        if self._layout.positions:
            shared, labels = list(self._options.criteria or self._codebook.keys), self._layout.positions
        if not has_source and has_annotator:
            if self._name_key(rest, labels):
                return shared
            if shared and not are_positions(labels):
                return shared
            if any(cell_suggests(name, "source") for name in names) and len(names) > 1:
                self._columns["source"] = as_list([field.name for field in rated])
                return [_ONE_CRITERION]
        if not has_source and not (has_annotator and shared):
            self._columns["source"] = ""
        if has_annotator:
            return shared or names
        if shared and not heading_suggests(shared[0], "annotator"):
            return shared
        if len(rated) > 1 and not any(field.known or cell_suggests(field.name, "criterion") for field in rated):
            self._columns["annotator"] = as_list([field.name for field in rated])
            return [_ONE_CRITERION]
        self._columns["annotator"] = ""
        return names

    def _name_key(self, fields: list[Field], labels: Sequence[str]) -> bool:
        """Find the key to a blinded sheet. Of the fields that name one of two positions, one is the key and another is
        the vote."""
        line = self._sample.line
        positions = list(labels) or next((sorted(f.counts) for f in fields if f.names_two_positions), [])
        if len(positions) != 2:
            return bool(self._layout.positions) and self._name_key_of_sources(fields)
        naming = [field for field in fields if field.counts and names_an_ending(field, line, None, positions)]
        keys = [field for field in naming if not field.known and not any(map(field.is_headed_as, VOTES))]
        is_blinded = bool(self._layout.positions) or are_positions(positions)
        if not is_blinded:
            keys = [field for field in keys if field.is_headed_as("key")]
        if not keys:
            return is_blinded and self._name_key_of_sources(fields)
        key = max(reversed(keys), key=lambda field: field.is_headed_as("key"))
        words = [word for word in re.findall(r"[^\W_]+", key.name) if not heading_suggests(word, "key")]
        first = next((word for word in words if cell_suggests(word, "source")), words[0] if words else "keyed")
        self._key = self._key or {key.name: f"{first},other"}
        self._name_votes([field for field in naming if field is not key], line, None, positions)
        return True

    def _name_key_of_sources(self, fields: Sequence[Field]) -> bool:
        """A key may also name the source in one of two positions, or all the sources in their order."""
        for field in fields:
            if field.known or len(field.counts) < 2 or not field.is_filled_as("source") or field.is_headed_as("most"):
                continue
            if any("=" in text for text in field.counts):  # No option could name such a source.
                continue
            if sources := _sources_listed(field) or (list(field.counts) if len(field.counts) == 2 else []):
                self._key = self._key or {field.name: as_list(sources)}
                return True
        return False

    def _criteria(self, names: Sequence[str], rated: Sequence[Field]) -> tuple[str, ...]:
        """The criteria to name. Those of the codebook keep their keys, and are given a column where that is plain."""
        keys, named = self._codebook.keys, self._options.criteria
        if self._options.votes_alone or not names:
            return (
                named if self._options.votes_alone or not any(f.scale for f in self._sample.fields) else (NO_CRITERIA,)
            )
        ours = [self._spellings.column_of(name) for name in names]
        lacking = [key for key in keys if key not in ours]
        spare = [name for name, key in zip(names, ours, strict=True) if key not in keys]
        is_named = self._is_fixed or bool(named)
        field_of = {without_prefix(field.name): field for field in rated}
        if not lacking:
            return named
        if is_named and len(lacking) == 1 == len(spare):
            if spare[0] != _ONE_CRITERION or spare[0] in field_of:
                self._columns[lacking[0]] = field_of[spare[0]].name if spare[0] in field_of else spare[0]
            return named
        if self._is_fixed:
            return tuple(key for key in keys if key in ours) or named
        criteria = []
        for name in names:
            is_listed = name in field_of and field_of[name].is_listed
            criteria.append(name.partition(",")[0] if is_listed else as_list([name]))
            if is_listed:
                self._columns[criteria[-1]] = name
        return tuple(name for name in criteria if folded(name))

    def _scale(self, rated: Sequence[Field]) -> Scale:
        """Guess the scale from all the ratings, because the sample may lack its ends."""
        texts: Counter[str] = Counter()
        headings = {self._cells.headings[place] for field in rated for place in field.places}
        for cells in [self._cells, *self._opened.tables[1:]]:
            for heading, column in cells.named:
                if heading in headings:
                    for text, count in Counter(column).items():
                        texts[text.strip()] += count
        return scale_of(texts) or Scale(USUAL)


def _sources_listed(field: Field) -> list[str]:
    """The names that every cell lists, in one order or another."""
    for between in ",;|/>_- ":
        lists = {tuple(sorted(name.strip("[]\"' ") for name in text.split(between))) for text in field.counts}
        if len(lists) == 1:
            return list(lists.pop())
    return []


def _are_alike(top: int, other: int) -> bool:
    """Whether two columns with these highest points may be on one scale, of which one did not use the end."""
    return bool(np.digitize(top, (2, 11)) == np.digitize(other, (2, 11)))


def _order(column: str) -> int:
    return IDS.index(column) if column in IDS else len(IDS)
