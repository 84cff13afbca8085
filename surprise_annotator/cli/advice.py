"""A refusal in the command line's words."""

import re
from collections.abc import Sequence

from surprise_annotator.cli.retyped import retyped
from surprise_annotator.errors import (
    Advice,
    DescribeScale,
    LeaveOut,
    LeaveUnread,
    ListPositions,
    NameCriteria,
    NameGames,
    NameHeadings,
    NameKey,
    NameRound,
    NameStatus,
    Notice,
    OurNameFirst,
    ReadAs,
    Recode,
    Refused,
    ReplaceAnswers,
    SeveralEndings,
    TryReading,
    VotesAlone,
)
from surprise_annotator.text.words import listed


def with_advice(refusal: Refused, typed: Sequence[str] = ()) -> str:
    """A refusal's message, with its advice worded for the command line. `typed` are the arguments of the command that
    was refused."""
    return "\n".join([str(refusal), *(as_flags(advice, typed) for advice in refusal.advice)])


def notice_text(notice: Notice) -> str:
    return " ".join([notice.text, *map(as_flags, notice.advice)])


def as_flags(advice: Advice, typed: Sequence[str] = ()) -> str:
    match advice:
        case NameHeadings(columns):
            flags = " ".join(f"--column {column}=HEADING" for column in columns[:2])
            if len(columns) > 2:
                flags += ", and so on"
            return f"If a missing column has another heading, name that: {flags}."
        case OurNameFirst():
            return "In --column OURS=THEIRS, our name comes first and the file's heading second."
        case LeaveUnread(column):
            return f"To leave the column “{column}” unread, give --column {column}=."
        case NameCriteria():
            return "For criteria of your own, use --criteria A,B or --codebook FILE."
        case NameGames():
            return "Name their file with --games FILE."
        case VotesAlone():
            return "To read the votes alone, use --criteria none."
        case DescribeScale():
            return (
                'For ratings in words, use --points "LOWEST,…,HIGHEST". For a code that means no answer, '
                "use --missing CODE. To analyse another scale, use --scale LOW-HIGH."
            )
        case NameKey():
            return (
                "If a column says where one of two sources stood, give --key HEADING=THAT_SOURCE,OTHER_SOURCE. "
                "If it lists all the sources in their order, name them all. "
                "If each position was always one source, list the positions: --column source=FIRST,SECOND."
            )
        case ListPositions(positions):
            return f"If each position was always one source, give --column {_named('source', ','.join(positions))}."
        case NameStatus(heading, others):
            return (
                f"To leave such rows out, give --column {_named('status', '+'.join((*others, heading)))}. "
                f"To keep them, give --column {_named('status', '+'.join(others))}."
            )
        case SeveralEndings():
            return (
                "If these are different endings by one source, name the column that tells them apart: "
                "--column ending_id=HEADING. If a row is there twice, remove one."
            )
        case Recode():
            return "To say which ending the table's own words stand for, give --recode WORDS=A for each."
        case TryReading(guessed):
            return (
                "The table's headings and cells suggest this command. "
                f"Try it, and check what is read:\n  {retyped(typed, guessed)}"
            )
        case ReadAs(column, heading):
            return f"To count it, give --column {_named(column, heading)}."
        case LeaveOut(arguments):
            return f"Leave out {listed([_flag(argument) for argument in arguments])}."
        case NameRound():
            return "Say which round its ballots belong to, with --round NAME."
        case ReplaceAnswers():
            return "Correct the table, or use --replace to take its answers."


def _named(column: str, theirs: str) -> str:
    """The value of `--column`, as it is typed. Text that a shell might act on is not repeated."""
    if not re.fullmatch(r"[\w .,+?-]*", theirs):
        return f"{column}=HEADING"
    return f'"{column}={theirs}"' if re.search("[ ?]", theirs) else f"{column}={theirs}"


def _flag(argument: str) -> str:
    return "--column" if argument == "columns" else f"--{argument}"
