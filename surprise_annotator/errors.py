"""The errors that are the user's to act on. Anything else that is raised is our bug."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

SHOWN_PROBLEMS = 20


@dataclass(frozen=True)
class NameHeadings:
    """Say which of the table's headings stands for each of these columns."""

    columns: tuple[str, ...]


@dataclass(frozen=True)
class OurNameFirst:
    """A column's name and the table's heading may have been given the wrong way round."""


@dataclass(frozen=True)
class LeaveUnread:
    """Leave this optional column unread."""

    column: str


@dataclass(frozen=True)
class NameCriteria:
    """Name the table's own criteria, or give its codebook."""


@dataclass(frozen=True)
class NameGames:
    """Name the file of the card games that a table's ratings are about."""


@dataclass(frozen=True)
class VotesAlone:
    """Read the votes alone, without any ratings."""


@dataclass(frozen=True)
class DescribeScale:
    """Say what the table's scale is, how its points are worded, or which codes mean no answer."""


@dataclass(frozen=True)
class NameKey:
    """Name the column that says which source stood in which position, or say that the positions are the sources."""


@dataclass(frozen=True)
class ListPositions:
    """Say that these positions are the sources."""

    positions: tuple[str, ...]


@dataclass(frozen=True)
class NameStatus:
    """Say whether the column under this heading marks rows that do not count, as the `others` are known to."""

    heading: str
    others: tuple[str, ...] = ()


@dataclass(frozen=True)
class SeveralEndings:
    """Remove a row that is there twice, or name the column that tells one source's endings apart."""


@dataclass(frozen=True)
class Recode:
    """Say which ending the table's own words for a vote stand for."""


@dataclass(frozen=True)
class ReadAs:
    """Read the column under this heading as one of ours."""

    column: str
    heading: str


@dataclass(frozen=True)
class TryReading:
    """Try these arguments in place of those that said how to read the table. They are a guess, and come last."""

    arguments: Mapping[str, Any] = field(hash=False)  # by their names in `load_ratings`


@dataclass(frozen=True)
class LeaveOut:
    """Do without these arguments, named as the operation names them."""

    arguments: tuple[str, ...]


@dataclass(frozen=True)
class ReplaceAnswers:
    """Let the table's answers replace the study's."""


@dataclass(frozen=True)
class NameRound:
    """Say which round a table's ballots belong to."""


# A way on that depends on how the user is working. The commands word it as flags, and the Python API as arguments. A
# window offers a control for it, or leaves it out.
Advice = (
    NameHeadings
    | OurNameFirst
    | LeaveUnread
    | NameCriteria
    | NameGames
    | VotesAlone
    | DescribeScale
    | NameKey
    | ListPositions
    | NameStatus
    | SeveralEndings
    | Recode
    | ReadAs
    | TryReading
    | LeaveOut
    | ReplaceAnswers
    | NameRound
)


@dataclass(frozen=True)
class Notice:
    """Something that the user should know about input that was not refused."""

    text: str
    advice: tuple[Advice, ...] = ()


class Refused(Exception):
    """Input or surroundings that we cannot work with. The message names the cause and says what to do next.

    The text is shown as it is in windows, commands and Python, so it never names a flag. That is what `advice` is for.
    """

    def __init__(self, message: str, problems: Sequence[object] = (), advice: Sequence[Advice] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.problems = tuple(problems)
        self.advice = tuple(advice)

    def __str__(self) -> str:
        lines = [self.message, *(f"  {problem}" for problem in self.problems[:SHOWN_PROBLEMS])]
        if len(self.problems) > SHOWN_PROBLEMS:
            lines.append(f"  … and {len(self.problems) - SHOWN_PROBLEMS:,} more")
        return "\n".join(lines)


class Damaged(Refused):
    """A study or packet that fails its checks. The remedy is to restore a backup."""


class Cancelled(Exception):
    """Raised by a progress callback to stop long work."""
