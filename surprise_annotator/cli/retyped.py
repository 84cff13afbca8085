"""A command as the user typed it, with other options for reading its table, ready to be pasted into a terminal."""

import re
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any


def retyped(typed: Sequence[str], arguments: Mapping[str, Any]) -> str:
    flags = {"--column" if name == "columns" else f"--{name}": value for name, value in arguments.items()}
    words = ["surprise-annotator"]
    rest = iter(typed)
    for word in rest:
        if word in flags:
            next(rest, None)
        elif word.partition("=")[0] not in flags:
            words.append(word)
    for flag, value in flags.items():
        for text in _values(flag, value):
            words += [flag, text]
    return " ".join(map(_quoted, words))


def _values(flag: str, value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        yield from (f"{left}={right}" for left, right in value.items())
    elif value and flag == "--scale":
        yield f"{value[0]}-{value[1]}"
    elif value:
        yield ",".join('"' + item.replace('"', '""') + '"' if re.search('[,"]', item) else item for item in value)


def _quoted(word: str) -> str:
    """Quote a word so that a shell takes it literally. Headings come from the user's file, and must not be able to run
    a command."""
    word = "".join(char if char.isprintable() else " " for char in word)
    if sys.platform != "win32":
        return shlex.quote(word)
    # No one way of quoting serves both of Windows's shells, and headings match without these characters.
    word = re.sub(r'["“”„%$`!]', " ", word)
    return word if re.fullmatch(r"[\w.:=+/\\-]+", word) else f'"{word.rstrip(chr(92))}"'
