"""Adding a ratings table to a study."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from surprise_annotator.errors import Notice, Refused, ReplaceAnswers
from surprise_annotator.operations.collect.import_round import names_rounds, refuse_earlier_round
from surprise_annotator.ratings import ENDING_ID, IDS, VOTES, Ratings
from surprise_annotator.storage.backups import back_up
from surprise_annotator.storage.study_file import editing
from surprise_annotator.study.answers import Log
from surprise_annotator.study.assignment import assign, can_be_rated
from surprise_annotator.study.codebook import FORESEEN, Codebook
from surprise_annotator.study.model import Annotator, Assignment, Study
from surprise_annotator.study.positions import Pairing
from surprise_annotator.study.roster import Roster, Standing, roster_of
from surprise_annotator.study.stems import Role
from surprise_annotator.tables.formats.text import with_line_feeds
from surprise_annotator.tables.input_table import InputTable, quoted
from surprise_annotator.tables.ratings.answers import NO_ANSWER
from surprise_annotator.tables.ratings.criteria import narrowed
from surprise_annotator.tables.ratings.guess.offer import offering_a_guess
from surprise_annotator.tables.ratings.options import TableOptions
from surprise_annotator.tables.ratings.tidy import open_ratings, ratings_in
from surprise_annotator.tasks.ballot.answers import (
    BALLOT,
    COMMENT,
    FORESIGHT,
    LEAST,
    MOST,
    RATING,
    TAGS,
    Ballot,
    Ticks,
    draft,
    submissions,
)
from surprise_annotator.tasks.ballot.models import as_models
from surprise_annotator.text.words import counted, listed


class WouldReplace(Refused):
    """The table is sound, but differs from answers in the study. Importing with `replacing` takes the table's."""


@dataclass(frozen=True)
class Imported:
    """What became of a table's ballots. Each number counts ballots."""

    added: int = 0
    extended: int = 0  # gained answers where they had none
    replaced: int = 0
    unchanged: int = 0
    blank: int = 0  # rows without a single answer, which make no ballot
    incomplete: int = 0  # of the added: they lack a rating or a vote
    annotators: tuple[str, ...] = ()  # new to the study
    models: tuple[str, ...] = ()  # in the table
    left_out: tuple[tuple[str, int], ...] = ()  # by reason, such as previews and ties
    rows_left_out: tuple[tuple[str, int], ...] = ()  # by reason: rows that were no whole ballots
    notices: tuple[Notice, ...] = ()
    rounds: tuple[str, ...] = ()  # those that they went to, in a study that names its rounds

    def __str__(self) -> str:
        def ballots(count: int) -> str:
            return counted(count, "ballot")

        sentences = [f"Round {listed([quoted(name) for name in self.rounds])}:"] if self.rounds else []
        if not (self.added or self.extended or self.replaced):
            sentences.append("Nothing new.")
        if self.added:
            sentences.append(f"Added {ballots(self.added)}.")
        if self.incomplete:
            sentences.append(f"Of those, with a rating or a vote missing: {ballots(self.incomplete)}.")
        if self.extended:
            sentences.append(f"Filled gaps in {ballots(self.extended)}.")
        if self.replaced:
            sentences.append(f"Replaced answers in {ballots(self.replaced)}; the history keeps the earlier ones.")
        if self.unchanged:
            sentences.append(f"Already in the study: {ballots(self.unchanged)}.")
        if self.blank:
            sentences.append(f"Skipped as blank: {ballots(self.blank)}.")
        sentences += [f"Left out ({reason}): {ballots(count)}." for reason, count in self.left_out]
        sentences += [f"Left out ({reason}): {counted(count, 'row')}." for reason, count in self.rows_left_out]
        if self.annotators:
            names = listed([quoted(name) for name in self.annotators])
            sentences.append(f"{counted(len(self.annotators), 'new annotator')}: {names}.")
        if self.models:
            sentences.append(
                f"The ballots of {listed(self.models)} are model-labelled, and are kept apart from the people's."
            )
        return " ".join(sentences)


class _Row(NamedTuple):
    number: int
    source: str
    ratings: tuple[int | None, ...]
    most: bool
    least: bool
    position: int | None
    seconds: float
    comment: str
    ticks: Ticks  # one for each of the codebook's tags, and then for Foreseen


class _TableAnswer(NamedTuple):
    """An answer from the table, and the cell that it stood in."""

    value: Any
    row: int
    column: str


def import_ratings(
    study_path: Path,
    source: Path,
    options: TableOptions | None = None,
    replacing: bool = False,
    progress: Callable[[int, int], None] | None = None,
    round_name: str | None = None,
) -> Imported:
    """Add either all of the table's ballots to a round or none. The round is by default the latest. A blank cell never
    erases an answer."""
    with editing(study_path) as file:
        before = file.study if round_name is None else file.study.round_named(round_name)
        options = options or TableOptions()
        codebook = narrowed(before.codebook, options)
        opened = open_ratings(source, codebook, options)
        with offering_a_guess(opened, before.codebook, options):
            ratings, table = ratings_in(opened, codebook, options)
            if round_name is None:
                refuse_earlier_round(file.study, file.log, ratings, set(table.texts("round")), source)
            check_fit(file.study, file.log, ratings, table, round_name)
        left_out = dict(ratings.left_out)
        outcomes = Counter(blank=left_out.pop(NO_ANSWER, 0))
        study = _take_all(before, file.log, ratings.of_people, table, outcomes, progress)
        if ratings.of_models:
            study = as_models(_take_all(as_models(study), file.log, ratings.of_models, table, outcomes, progress))
        if table.problems and not replacing:
            raise WouldReplace(
                f"Nothing was imported, as {source} differs from answers that the study holds. If its answers "
                "replace them, the history keeps the earlier ones. These differ:",
                table.problems,
                [ReplaceAnswers()],
            )
        if study != before or outcomes.keys() - {"unchanged", "blank"}:
            file.study = file.study.with_round(study)
            back_up(study_path)
    names = tuple(annotator.name for annotator in study.annotators[len(before.annotators) :])
    return Imported(
        **outcomes,
        annotators=names,
        models=tuple(sorted(ratings.model_names)),
        left_out=tuple(left_out.items()),
        rows_left_out=tuple(ratings.rows_left_out.items()),
        notices=(*ratings.notices, *_unlisted_tags(ratings, study.codebook)),
        rounds=(study.round,) if names_rounds(file.study) else (),
    )


def _unlisted_tags(ratings: Ratings, codebook: Codebook) -> Iterator[Notice]:
    if unlisted := [quoted(tag.column) for tag in ratings.tags if tag not in (*codebook.tags, FORESEEN)]:
        yield Notice(f"The study's codebook has no tag for {listed(unlisted)}, so those answers were not imported.")


def _take_all(
    study: Study,
    log: Log,
    ratings: Ratings,
    table: InputTable,
    outcomes: Counter[str],
    progress: Callable[[int, int], None] | None,
) -> Study:
    """Record the ballots, count what became of them in `outcomes`, and return the study that has their assignments."""
    every = _rows_by_ballot(ratings, study.codebook)
    ballots = {pairing: rows for pairing, rows in every.items() if any(map(_says_anything, rows))}
    outcomes["blank"] += len(every) - len(ballots)
    study = _with_assignments(study, list(ballots), ratings.simulated)
    assignments = {(assignment.annotator, assignment.stem_id): assignment for assignment in study.assignments}
    for done, (pairing, rows) in enumerate(ballots.items()):
        if progress and done % 500 == 0:
            progress(done, len(ballots))
        outcomes.update(_take(log, assignments[pairing], rows, study.codebook, table))
    return study


def check_fit(study: Study, log: Log, ratings: Ratings, table: InputTable, round_name: str | None = None) -> None:
    """Refuse a table that has faults of its own, or that the round, by default the latest, cannot hold."""
    target = study if round_name is None else study.round_named(round_name)
    _check_part(target, log, ratings.of_people, table)
    _check_raters(roster_of(study), ratings.of_people, table, are_models=False)
    if ratings.of_models:
        _check_part(as_models(target), log, ratings.of_models, table)
        _check_raters(roster_of(study), ratings.of_models, table, are_models=True)
    table.check()


def _check_raters(roster: Roster, ratings: Ratings, table: InputTable, *, are_models: bool) -> None:
    for row, name in ratings.table[["annotator"]].drop_duplicates().itertuples():
        if problem := _name_problem(roster, name, are_models):
            table.complain([row], "annotator", problem)


def _name_problem(roster: Roster, name: str, is_model: bool) -> str | None:
    """Why rows under this name would go to the wrong rater, or make one rater into two."""
    if bearer := roster.bearer(name):
        if bearer.name == name and bearer.standing is Standing.MODEL and not is_model:
            return f"In the study, {quoted(name)} is a language model. Give its rows 1 in a column “model”."
        is_same_sort = bearer.standing is Standing.MODEL if is_model else bearer.is_annotator
        return None if bearer.name == name and is_same_sort else bearer.why_taken(name)
    if roster.was_erased(name):
        return f"{quoted(name)} withdrew, and was erased. Remove all their rows."
    if renamed := roster.former_bearer(name):
        return f"{quoted(name)} has been renamed. Write {quoted(renamed.name)} instead."
    return None


def _check_part(study: Study, log: Log, ratings: Ratings, table: InputTable) -> None:
    _check_names(study, log, ratings, table)
    frame = ratings.table
    if ENDING_ID in frame:
        endings = frame.drop_duplicates(["stem_id", "source", ENDING_ID])
        cause = (
            "This source has another ending on this stem, and a study holds only one. "
            "Analyse the table by itself, without importing it."
        )
        table.complain(endings.index[endings.duplicated(["stem_id", "source"])], ENDING_ID, cause)
    if "ballot" in frame:
        again = frame[frame["ballot"] > frame.groupby(["stem_id", "annotator"])["ballot"].transform("min")]
        cause = (
            "This annotator has another ballot on this stem, and a study holds only one. "
            "Analyse the table by itself, without importing it."
        )
        table.complain(again.drop_duplicates(ratings.ballot_columns).index, "annotator", cause)


def _check_names(study: Study, log: Log, ratings: Ratings, table: InputTable) -> None:
    """Complain once of each stem, source and simulated annotator that does not fit the study."""
    frame = ratings.table
    for row, stem_id in frame[["stem_id"]].drop_duplicates().itertuples():
        stem = study.stem_by_id.get(stem_id)
        if stem_id and not stem:
            table.complain([row], "stem_id", f"The study has no stem {quoted(stem_id)}. Add its story first.")
        elif stem and stem.role is Role.RESERVE:
            cause = f"Stem {quoted(stem_id)} is not in round {quoted(study.round)}. Import into the round that has it."
            table.complain([row], "stem_id", cause)
        elif stem and not can_be_rated(stem):
            cause = f"Stem {quoted(stem_id)} cannot be rated: it is set aside as an example, or has only one ending."
            table.complain([row], "stem_id", cause)
    for row, stem_id, source in frame[["stem_id", "source"]].drop_duplicates().itertuples():
        if source and (stem := study.stem_by_id.get(stem_id)) and source not in stem.sources:
            has = ", ".join(map(quoted, stem.sources))
            table.complain([row], "source", f"Stem {quoted(stem_id)} has no ending from {quoted(source)}, only {has}.")

    known = {annotator.name: annotator for annotator in study.annotators}
    answered = {assignment.annotator for assignment in study.assignments if log.started(assignment.task)}
    for row, name in frame[["annotator"]].drop_duplicates().itertuples():
        if name in ratings.simulated and name in answered and not known[name].simulated:
            cause = f"{quoted(name)} has real answers in the study. Give the simulated ones another annotator's name."
            table.complain([row], "simulated", cause)


def _rows_by_ballot(ratings: Ratings, codebook: Codebook) -> dict[Pairing, list[_Row]]:
    ballots: dict[Pairing, list[_Row]] = {}
    tags = [tag.column for tag in (*codebook.tags, FORESEEN)]
    table = ratings.table.reindex(columns=[*IDS, *codebook.keys, *VOTES, "position", "seconds", "comment", *tags])
    for number, stem_id, source, annotator, *cells in table.itertuples(name=None):
        *points, most, least, position, seconds, comment = cells[: -len(tags)]
        ticks = tuple(None if math.isnan(tick) else bool(tick) for tick in cells[-len(tags) :])
        time = 0 if math.isnan(seconds) else seconds
        row = _Row(
            number, source, tuple(map(_whole, points)), most == 1, least == 1, _whole(position), time, comment, ticks
        )
        ballots.setdefault((annotator, stem_id), []).append(row)
    return ballots


def _whole(number: float) -> int | None:
    return None if math.isnan(number) else int(number)


def _says_anything(row: _Row) -> bool:
    return (
        row.most
        or row.least
        or bool(row.comment)
        or any(answer is not None for answer in row.ratings)
        or any(row.ticks)
    )


def _with_assignments(study: Study, pairings: Sequence[Pairing], simulated: frozenset[str]) -> Study:
    annotators = {annotator.name: annotator for annotator in study.annotators}
    for name in dict.fromkeys(name for name, _ in pairings):
        annotator = annotators.get(name, Annotator(name, active=False))
        annotators[name] = replace(annotator, simulated=annotator.simulated or name in simulated)
    # They are assigned and not dealt: whoever has rated the endings can do no step that comes before them.
    return assign(replace(study, annotators=tuple(annotators.values())), pairings)


def _take(log: Log, assignment: Assignment, rows: list[_Row], codebook: Codebook, table: InputTable) -> list[str]:
    """Record one ballot, complain of each answer that it replaces, and say what it counts as."""
    task, order = assignment.task, assignment.order
    by_ending = {order.index(row.source): row for row in rows}
    from_table = _answers(by_ending, codebook)
    forms = submissions(log, task)
    if any(_holds(form, from_table) for form in forms):
        return ["unchanged"]

    old = forms[-1] if forms else _no_rows(len(order), len(codebook.keys))
    held = [*forms, draft(log, task, old)] if log.started(task) else []
    clashes = {cell: cause for form in held for cell, cause in _clashes(form, from_table, order)}
    for (row, column), cause in clashes.items():
        table.complain([row], column, cause)

    # Where the table moves one vote onto the ending that had the other, that other vote cannot stand.
    voted = {from_table[vote].value for vote in (MOST, LEAST) if vote in from_table}
    changes = {vote: None for vote in (MOST, LEAST) if getattr(old, vote) in voted}
    answers = _with_whole_ticks({field: answer.value for field, answer in from_table.items()}, old, codebook)
    ballot = replace(
        old.with_fields(changes | answers),
        positions=_positions(old, by_ending),
        absent=tuple(ending for ending in old.absent if ending not in by_ending),
    )
    # Not `submit`: a draft's answers on which the table is silent stay on the annotator's screen.
    covered = [answer for answer in log.live(task) if answer.field == BALLOT or answer.field in answers]
    log.record(task, BALLOT, ballot, max(rows[0].seconds - log.seconds(task), 0), covered)
    if clashes:
        return ["replaced"]
    if forms:
        return ["extended"]
    return ["added"] if ballot.complete else ["added", "incomplete"]


def _no_rows(endings: int, criteria: int) -> Ballot:
    """An imported ballot before any of its rows is taken."""
    return replace(Ballot.empty(endings, criteria), positions=(None,) * endings, absent=tuple(range(endings)))


def _positions(old: Ballot, by_ending: Mapping[int, _Row]) -> tuple[int | None, ...] | None:
    """The table's positions, where it has them. A ballot that was given on our screen takes none."""
    if old.positions is None:
        return None
    positions = list(old.positions)
    for ending, row in by_ending.items():
        if row.position:
            positions[ending] = row.position
    return tuple(positions)


def _answers(by_ending: Mapping[int, _Row], codebook: Codebook) -> dict[str, _TableAnswer]:
    """What the rows say, by the log's field names."""
    answers: dict[str, _TableAnswer] = {}
    for ending, row in by_ending.items():
        for criterion, rating in enumerate(row.ratings):
            if rating is not None:
                answers[RATING.at(ending, criterion)] = _TableAnswer(rating, row.number, codebook.keys[criterion])
        fields = [_tick(TAGS.at(ending), index) for index in range(len(codebook.tags))] + [_tick(FORESIGHT, ending)]
        for field, tag, tick in zip(fields, (*codebook.tags, FORESEEN), row.ticks, strict=True):
            if tick is not None:
                answers[field] = _TableAnswer(int(tick), row.number, tag.column)
        if row.comment:
            answers[COMMENT.at(ending)] = _TableAnswer(row.comment, row.number, "comment")
        for vote, marked in ((MOST, row.most), (LEAST, row.least)):
            if marked:
                answers[vote] = _TableAnswer(ending, row.number, vote)
    return answers


def _tick(field: str, index: int) -> str:
    """A name for one tick of a field. The log keeps a field's ticks together, but each has its own cell in a table."""
    return f"{field} tick {index}"


def _with_whole_ticks(answers: Mapping[str, Any], old: Ballot, codebook: Codebook) -> dict[str, Any]:
    """The answers, with single ticks put together as their fields. Where a table has no tick, the old one stays."""
    whole, endings = dict(answers), len(old.ratings)
    sizes = {TAGS.at(ending): len(codebook.tags) for ending in range(endings)} | {FORESIGHT: endings}
    for field, size in sizes.items():
        new = [whole.pop(_tick(field, index), None) for index in range(size)]
        if any(tick is not None for tick in new):
            before = old.fields[field] or (None,) * size
            whole[field] = tuple(was if tick is None else bool(tick) for was, tick in zip(before, new, strict=True))
    return whole


def _as_in_table(ballot: Ballot) -> dict[str, Any]:
    """A ballot's answers in the form that a table gives them, with no blanks and no spaces around comments."""
    fields = {
        field: with_line_feeds(value).strip() if isinstance(value, str) else value
        for field, value in ballot.fields.items()
    }
    for field in (FORESIGHT, *(TAGS.at(ending) for ending in range(len(ballot.tags)))):
        ticks = enumerate(fields.pop(field) or ())
        fields |= {_tick(field, index): int(tick) for index, tick in ticks if tick is not None}
    return {field: value for field, value in fields.items() if value not in (None, "")}


def _holds(ballot: Ballot, from_table: Mapping[str, _TableAnswer]) -> bool:
    stored = _as_in_table(ballot)
    return all(stored.get(field) == answer.value for field, answer in from_table.items())


def _clashes(
    ballot: Ballot, from_table: Mapping[str, _TableAnswer], order: Sequence[str]
) -> Iterator[tuple[tuple[int, str], str]]:
    stored = _as_in_table(ballot)
    for field, (value, row, column) in from_table.items():
        old = stored.get(field, value)
        if field not in (MOST, LEAST):
            if old != value:
                yield (row, column), f"The study has {quoted(str(old))} here, and the table {quoted(str(value))}."
        elif old != value:
            yield (row, column), f"In the study, this vote went to {quoted(order[old])}."
        elif stored.get(other := LEAST if field == MOST else MOST) == value:
            yield (row, column), f"In the study, this ending has the “{other}” vote."
