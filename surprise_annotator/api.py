"""The analysis for notebooks and scripts: `from surprise_annotator import analyze`."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from os import PathLike
from typing import Any

import pandas as pd

from surprise_annotator.analysis.frames import frames
from surprise_annotator.analysis.options import DEFAULT_EPSILON, DEFAULT_RESAMPLES, DEFAULT_SEED, Options
from surprise_annotator.analysis.results import Results
from surprise_annotator.analysis.run import analyze_ratings
from surprise_annotator.errors import (
    Advice,
    DescribeScale,
    LeaveOut,
    NameCriteria,
    NameHeadings,
    OurNameFirst,
    ReadAs,
    Refused,
    VotesAlone,
)
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.report import outline
from surprise_annotator.report.as_json import as_dict
from surprise_annotator.report.topics.design import left_out
from surprise_annotator.study.codebook import Codebook
from surprise_annotator.text.words import listed


class Analysis(Results):
    """Typed results, which print as their findings."""

    @cached_property
    def frames(self) -> dict[str, pd.DataFrame]:
        """Tidy tables by name, such as `frames["ballot_model"]`."""
        return frames(self)

    def as_dict(self) -> dict[str, Any]:
        """The results as plain data, as the `analyze` command prints them in JSON."""
        return as_dict(self)

    def __repr__(self) -> str:
        return "\n\n".join([*outline.caveats(self), *outline.summary(self), *left_out(self)])


def analyze(
    ratings: str | PathLike[str] | pd.DataFrame,
    *,
    columns: Mapping[str, str] | None = None,
    criteria: Iterable[str] = (),
    codebook: Codebook | str | PathLike[str] | None = None,
    scale: tuple[int, int] | None = None,
    points: Iterable[str] = (),
    missing: Iterable[str | float] | float = (),
    reference: str | None = None,
    groups: Mapping[str, Iterable[str]] | None = None,
    exclude: Iterable[str] = (),
    by: Iterable[str] = (),
    order: Iterable[str] = (),
    round: str | None = None,
    bootstrap: int = DEFAULT_RESAMPLES,
    seed: int = DEFAULT_SEED,
    epsilon: float = DEFAULT_EPSILON,
    progress: Callable[[int, int], None] | None = None,
) -> Analysis:
    """Analyse a study file, or a ratings table: a file, a folder of files or a DataFrame.

    The arguments are the options of `surprise-annotator analyze`. `columns` maps our column names to the table's.
    `progress` is called with (done, total), and stops the work by raising. Faulty input raises `errors.Refused`.
    """
    pooled = {name: _names(sources) for name, sources in (groups or {}).items()}
    options = Options(reference, pooled, _names(exclude), bootstrap, seed, epsilon, _names(by), _names(order))
    try:
        loaded = load_ratings(
            ratings,
            columns,
            _names(criteria),
            codebook,
            scale,
            round_name=round,
            points=_names(points),
            missing=_names(missing),
            by=options.attributes,
        )
    except Refused as refusal:
        for advice in refusal.advice:
            if note := _as_arguments(advice):
                refusal.add_note(note)
        raise
    for notice in loaded.notices:
        warnings.warn(" ".join([notice.text, *filter(None, map(_as_arguments, notice.advice))]), stacklevel=2)
    return Analysis(**vars(analyze_ratings(loaded, options, progress)))


def _as_arguments(advice: Advice) -> str | None:
    """Advice in terms of the arguments of `analyze`, or None if it has no argument for it."""
    match advice:
        case NameHeadings(columns):
            pairs = ", ".join(f'"{column}": "HEADING"' for column in columns)
            return f"If a missing column has another heading, name that: columns={{{pairs}}}."
        case OurNameFirst():
            return "In columns, our name is the key and the table's heading is the value."
        case NameCriteria():
            return 'For criteria of your own, pass criteria=["A", "B"] or codebook="FILE".'
        case VotesAlone():
            return 'To read the votes alone, pass criteria="none".'
        case DescribeScale():
            return "For another scale pass scale=, for ratings in words points=, and for a code for no answer missing=."
        case ReadAs(column, heading):
            return f"To count it, pass columns={ {column: heading}!r}."
        case LeaveOut(arguments):
            return f"Leave out {listed([f'{argument}=' for argument in arguments])}."
    return None


def _names(given: Iterable[object] | float) -> tuple[str, ...]:
    """The given names as text, each once. A single string is one name, and not a series of letters."""
    if isinstance(given, str | int | float):
        return (str(given),)
    return tuple(dict.fromkeys(map(str, given)))
