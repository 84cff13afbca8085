"""A guess is tried on the table before it is offered, and is offered only if it gets further."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from surprise_annotator.errors import Refused, TryReading
from surprise_annotator.study.codebook import Codebook
from surprise_annotator.tables.columns import folded
from surprise_annotator.tables.ratings.criteria import table_codebook
from surprise_annotator.tables.ratings.files import RatingsFiles
from surprise_annotator.tables.ratings.guess.reading import Guess, guess_reading
from surprise_annotator.tables.ratings.guess.scales import USUAL
from surprise_annotator.tables.ratings.headings import ratings_columns
from surprise_annotator.tables.ratings.options import TableOptions
from surprise_annotator.tables.ratings.tidy import open_ratings, ratings_in

_TRIED_UP_TO = 50_000  # rows. Reading a larger table again would keep its refusal waiting
_ODD_FAULTS = 0.1  # A guess that leaves this share of the rows at fault has found the table's own slips.


@contextmanager
def offering_a_guess(
    opened: RatingsFiles, own: Codebook | None, options: TableOptions, scale: tuple[int, int] | None = None
) -> Iterator[None]:
    """Make a refusal of the table end with the options to try. `own` is a study's codebook, or the lead's."""
    try:
        yield
    except Refused as refusal:
        if guess := tried_guess(opened, own, options, scale):
            arguments = vars(guess.options) | {"scale": guess.scale}
            del arguments["by"]
            refusal.advice += (TryReading(arguments),)
        raise


def tried_guess(
    opened: RatingsFiles, own: Codebook | None, options: TableOptions, scale: tuple[int, int] | None
) -> Guess | None:
    """Guess how to read the table, and try the guess. Return None if it is just what the lead has said, or would not
    help."""
    try:
        guess = guess_reading(opened, table_codebook(own, options, scale), options, is_fixed=own is not None)
        if guess is None:
            return None
        if scale and _fits(guess, *scale):
            guess = replace(guess, scale=scale)
        return guess if _says_more(guess, options, scale) and _gets_through(guess, opened, own) else None
    except Refused:
        return None


def _fits(guess: Guess, low: int, high: int) -> bool:
    """Whether the ratings fit the scale that the lead has named, which then stands."""
    if guess.options.points:
        return len(guess.options.points) == high - low + 1
    lowest, highest = guess.scale or USUAL
    return guess.scale is None or low <= lowest <= highest <= high


def _says_more(guess: Guess, options: TableOptions, scale: tuple[int, int] | None) -> bool:
    return guess.options != options or (guess.scale or USUAL) != (scale or USUAL)


def _gets_through(guess: Guess, opened: RatingsFiles, own: Codebook | None) -> bool:
    codebook = table_codebook(own, guess.options, guess.scale)
    if opened.rows > _TRIED_UP_TO:
        return True
    ratings, table = ratings_in(open_ratings(opened.source, codebook, guess.options), codebook, guess.options)
    sources = set(map(folded, ratings.table["source"].unique()))
    if any(
        sources == set(map(folded, file.layout.positions)) for file in opened.laid_out(ratings_columns(codebook), {})
    ):
        return False  # Only the lead may say that positions are sources.
    return len({problem.row for problem in table.problems}) <= max(1, _ODD_FAULTS * opened.rows)
