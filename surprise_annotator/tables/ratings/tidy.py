"""From a user's table, in any layout, to checked ratings."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from surprise_annotator.errors import Advice, DescribeScale, LeaveUnread, Notice, ReadAs, Refused, VotesAlone
from surprise_annotator.ratings import IDS, VOTES, Ratings, Record
from surprise_annotator.study.codebook import FORESEEN, Codebook, Criterion, fold
from surprise_annotator.tables.columns import chosen_headings
from surprise_annotator.tables.input_table import MAX_PROBLEMS, quoted, rating_number
from surprise_annotator.tables.ratings.files import RatingsFiles
from surprise_annotator.tables.ratings.headings import MODEL, VOTE_COLUMNS, ratings_columns
from surprise_annotator.tables.ratings.layout import unfit
from surprise_annotator.tables.ratings.options import TableOptions
from surprise_annotator.tables.ratings.tags import with_tags_headed
from surprise_annotator.tables.ratings.unfold import File, Ints, Unfolded, codes_of, endings_shown, file_rows, unfold
from surprise_annotator.tables.ratings.unread import Unread, unread_columns
from surprise_annotator.tables.ratings.votes import Mask, read_votes
from surprise_annotator.tables.reader import no_rows
from surprise_annotator.text.words import counted, listed

_POSITIONS = range(1, 1001)
_MAX_SECONDS = 10**9


def read_ratings(
    source: Path | pd.DataFrame, codebook: Codebook, options: TableOptions, advice: Sequence[Advice] = ()
) -> tuple[Ratings, Unfolded]:
    """The ratings, indexed as the table is, and that table, to `check` once the caller has added its complaints.

    Unless `options` names criteria, a table with votes and no ratings is read too, under a codebook of no criteria.
    `advice` is added where criteria are missing.
    """
    return ratings_in(open_ratings(source, codebook, options), codebook, options, advice)


def open_ratings(source: Path | pd.DataFrame, codebook: Codebook, options: TableOptions) -> RatingsFiles:
    wanted = ratings_columns(codebook)
    return RatingsFiles(source, wanted, chosen_headings(wanted, options.columns))


def lay_out(opened: RatingsFiles, codebook: Codebook, options: TableOptions) -> tuple[Codebook, list[File]]:
    """Each file's layout, and the codebook that it is for: the given one, or that less its criteria."""
    wanted = ratings_columns(codebook)
    chosen = chosen_headings(wanted, options.columns)
    files = opened.laid_out(wanted, chosen)
    is_rated = any(file.layout.columns & {*codebook.keys, "rating"} for file in files)
    if options.criteria or is_rated or chosen.keys() & set(codebook.keys):
        return codebook, files
    unrated = replace(codebook, criteria=())
    as_votes = opened.laid_out(ratings_columns(unrated), chosen)
    if any(file.layout.columns & set(VOTE_COLUMNS) for file in as_votes):
        return unrated, as_votes
    return codebook, files


def unfolded(opened: RatingsFiles, files: Sequence[File], codebook: Codebook, options: TableOptions) -> Unfolded:
    wanted = ratings_columns(codebook)
    return unfold(opened.name, files, wanted, chosen_headings(wanted, options.columns))


def ratings_in(
    opened: RatingsFiles, given: Codebook, options: TableOptions, advice: Sequence[Advice] = ()
) -> tuple[Ratings, Unfolded]:
    if "ballot" in given.keys:
        raise Refused("“ballot” is the name of one of our columns. Give that criterion another key.")
    given = with_tags_headed(given, opened.tables)
    codebook, files = lay_out(opened, given, options)
    for file in files:
        if file.layout.problems:
            lacks_criteria = codebook != given or any(each.column in given.keys for each in file.layout.problems)
            raise unfit(file.cells, file.layout, advice if lacks_criteria else ())
    if not codebook.criteria and not any(file.layout.columns & set(VOTE_COLUMNS) for file in files):
        raise Refused(f"{opened.name} has no column of votes or ranks, and no criterion is named.")
    table = unfolded(opened, files, codebook, options)
    if table.cells.empty:
        raise _nothing_left(opened.name, opened.left_out) if opened.left_out else no_rows(opened.name)
    _blank_out(table, [*codebook.keys, *VOTE_COLUMNS], options.missing)

    frame = pd.DataFrame({name: table.ids(name) for name in IDS})
    faults = len(table.problems)
    for criterion in codebook.criteria:
        frame[criterion.key] = table.points(
            criterion.key, codebook.scale, _wording(criterion, codebook, options.points)
        )
    if len(table.problems) > faults:
        table.advice.append(DescribeScale())
    pairings = codes_of(frame["stem_id"], frame["annotator"])
    turns = _turns(table, frame, pairings, is_rated=bool(codebook.criteria))
    ballots = codes_of(pairings, turns)
    tied = _add_ballots_columns(table, frame, ballots)
    _add_tags(table, frame, files, codebook, options)
    if turns.max() > 1:
        frame["ballot"] = turns

    unread = unread_columns(table, ballots)
    if codebook != given and unread.ratings:
        raise Refused(
            f"{table.name} has none of the criteria {listed(given.keys)}, but has what look like ratings under "
            f"{listed([quoted(heading) for heading in unread.ratings])}.",
            advice=[*advice, VotesAlone()],
        )
    notices = list(_unread_notices(unread, options.columns))
    left_out = Counter(opened.left_out)
    if ties := len(np.unique(ballots[tied])):
        if codebook.criteria:
            notices.append(Notice(f"Tied, with ratings that count and no vote: {counted(ties, 'ballot')}."))
        else:
            left_out["tie"] += ties
            frame = frame[~tied]
    simulated = frozenset(frame.loc[table.marks("simulated")[frame.index], "annotator"])
    is_excluded = table.marks("excluded")[frame.index]
    is_model = frame["annotator"].isin(() if MODEL in codebook.keys else _models(table, frame))

    def part(rows: "pd.Series[bool]", left_out: dict[str, int]) -> Ratings:
        record = Record()
        if (excluded := rows & is_excluded).any():
            left_out["marked as excluded"] = len(np.unique(ballots[frame.index[excluded]]))
            record = Record(excluded=frame[excluded])
        return Ratings(frame[rows & ~is_excluded], codebook, left_out, simulated, record=record, notices=tuple(notices))

    return part(~is_model, dict(left_out)).with_models(part(is_model, {})), table


def _models(table: Unfolded, frame: pd.DataFrame) -> set[str]:
    """The annotators who are marked as language models, which must then be so in all their rows."""
    marked = table.marks(MODEL)[frame.index]
    models = set(frame.loc[marked, "annotator"])
    if not (unmarked := frame[~marked & frame["annotator"].isin(models)].drop_duplicates("annotator")).empty:
        cause = "Other rows mark this annotator as a language model, and this one does not. Mark all or none."
        table.complain(unmarked.index, MODEL, cause)
        table.advice.append(LeaveUnread(MODEL))
    return models


def _add_ballots_columns(table: Unfolded, frame: pd.DataFrame, numbers: Ints) -> Mask:
    """Add the votes, position, time and comment to `frame`. The result marks the rows of ballots that are ties."""
    ballots = pd.Series(numbers)
    # A row that lacks an id, or repeats another, is at fault already. It would only add false faults of its ballot.
    sound = pd.Series((frame[list(IDS)].to_numpy() != "").all(axis=1))
    endings = pd.Series(codes_of(numbers, frame["source"]))
    for row, first in _repeats(endings[sound]):
        stem_id, ending, annotator = (quoted(str(frame.at[row, name])) for name in IDS)
        twice = f"annotator {annotator} rates source {ending} of stem {stem_id} twice"
        table.complain([row], "source", f"It repeats {table.place(first)}: {twice}. Keep one.")
    sound &= ~endings.duplicated()

    votes = read_votes(table, numbers, sound.to_numpy())
    for vote, marked in zip(VOTES, (votes.most, votes.least), strict=True):
        column = vote if vote in table.cells else "most"  # which holds the least votes too, as −1
        for row, first in _repeats(ballots[marked]):
            table.complain(
                [row], column, f"This ballot already has a “{vote}” vote, in {table.place(first)}. Keep one."
            )
        frame[vote] = np.where(np.bincount(numbers, marked)[numbers] > 0, marked, np.nan)
    both = frame.index[votes.most & votes.least]
    table.complain(both, "least", "One ending has both the “most” and the “least” vote. Move one of them.")

    frame["position"] = table.points("position", _POSITIONS) if "position" in table.cells else _slot_positions(table)
    placed = sound & frame["position"].notna()
    if "position" in table.cells:
        for row, first in _repeats(pd.Series(codes_of(numbers, frame["position"].fillna(0)))[placed]):
            table.complain([row], "position", f"The same ballot has this position in {table.place(first)} too.")
    frame["seconds"] = _ballot_seconds(table.numbers("seconds", 0, _MAX_SECONDS), ballots)
    frame["comment"] = table.texts("comment")
    return votes.tied


def _add_tags(
    table: Unfolded, frame: pd.DataFrame, files: Sequence[File], codebook: Codebook, options: TableOptions
) -> None:
    """Add each tag that has a column. One column for several endings in a row cannot say which of them it is about."""
    for column in (tag.column for tag in (*codebook.tags, FORESEEN)):
        if column not in codebook.keys and any(column in file.layout.own for file in files):
            _blank_out(table, [column], options.missing)
            frame[column] = table.yes_or_no(column)


def _nothing_left(name: str, left_out: Mapping[str, int]) -> Refused:
    reasons = listed([f"{count:,} ({reason})" for reason, count in left_out.items()])
    return Refused(f"{name} has no ratings to read, as all its rows are left out: {reasons}.")


def _blank_out(table: Unfolded, columns: Sequence[str], missing: Sequence[str]) -> None:
    codes = set(map(_code, missing))
    for column in columns:
        if codes and column in table.cells:
            cells = table.cells[column]
            table.cells[column] = cells.mask(cells.isin([text for text in cells.unique() if _code(text) in codes]), "")


def _code(text: str) -> str | float:
    """A missing code as it is compared: `-99` is also `-99.0` and `-99 - Not shown`."""
    with suppress(ValueError):
        return rating_number(text.strip())
    return text.strip().casefold()


def _wording(criterion: Criterion, codebook: Codebook, points: Sequence[str]) -> dict[str, int]:
    """The point that each wording stands for: the lead's words, or else the codebook's, whole or up to a colon."""
    if points and len(points) != len(codebook.scale):
        scale = f"{codebook.scale[0]} to {codebook.scale[-1]}"
        raise Refused(f"The scale from {scale} has {len(codebook.scale)} points, and {len(points)} are worded.")
    if points and len(set(map(fold, points)) - {""}) < len(points):
        raise Refused("Each of the scale's points needs words of its own.")
    pairs = {
        (fold(words), point)
        for point, text in zip(codebook.scale, points or criterion.points, strict=True)
        for words in (text, text.partition(":")[0])
        if any(map(str.isalpha, words))
    }
    meanings = Counter(words for words, _ in pairs)
    return {words: point for words, point in pairs if meanings[words] == 1}


def _turns(table: Unfolded, frame: pd.DataFrame, pairings: Ints, is_rated: bool) -> Ints:
    """For each row, which of its annotator's ballots on its stem it belongs to, from 1."""
    one = np.ones(len(frame), dtype=np.intp)
    has_slots = any(origin.file.layout.has_slots for origin in table.origins)
    if not has_slots and "ballot" not in table.cells:
        return one
    meets_again = codes_of(pairings, frame["source"]).max() < len(frame) - 1
    if "ballot" in table.cells and (meets_again or fold(table.headings["ballot"]) == "ballot"):
        keys = table.texts("ballot").str.zfill(12).to_numpy()
        if codes_of(pairings, keys).max() == len(frame) - 1:  # then it only numbers the rows
            return one
    elif has_slots and (meets_again or any(column in table.cells for column in VOTE_COLUMNS)):
        if codes_of(pairings, file_rows(table)).max() == pairings.max():
            return one
        # The same endings again are a repeated row, and are refused as one. But a vote may be asked both ways round.
        keys = endings_shown(table, in_order=not is_rated)
    else:
        return one
    in_key_order = pd.Series(pd.factorize(keys, sort=True)[0])
    return in_key_order.groupby(pairings).rank(method="dense").to_numpy(np.intp)


def _slot_positions(table: Unfolded) -> "pd.Series[float]":
    slots = [origin.number if origin.file.layout.has_slots else np.nan for origin in table.origins]
    return pd.Series(np.array(slots, dtype=float)[table.origin])


def _unread_notices(unread: Unread, columns: Mapping[str, str]) -> Iterator[Notice]:
    # Whoever has said which column holds the votes, or that none does, has seen the others.
    if not {fold(name) for name in columns} & set(VOTE_COLUMNS):
        for heading, column in unread.votes.items():
            yield Notice(f"{quoted(heading)} looks like votes or ranks, and was not read.", (ReadAs(column, heading),))
    if unread.answers:
        yield Notice(f"These results were not read: {', '.join(map(quoted, unread.answers[:200]))}.")


def _repeats(keys: "pd.Series[int]") -> list[tuple[int, int]]:
    """Each row that repeats an earlier one, with that earlier row."""
    keys = keys[keys.duplicated(keep=False)]
    rows = keys.index.to_series()
    first = rows.groupby(keys).transform("first")
    first = first[first != rows].head(MAX_PROBLEMS)
    return list(zip(first.index, first, strict=True))


def _ballot_seconds(seconds: "pd.Series[float]", ballots: "pd.Series[int]") -> "pd.Series[float]":
    """One time in a ballot's rows is the ballot's. Times that differ are its endings', and add up."""
    by_ballot = seconds.groupby(ballots)
    longest = by_ballot.transform("max")
    return longest.mask(by_ballot.transform("min") < longest, by_ballot.transform("sum"))
