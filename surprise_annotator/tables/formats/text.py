"""Users' files as bytes and as text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import chardet

from surprise_annotator.errors import Refused
from surprise_annotator.study.codebook import Codebook, parse_codebook
from surprise_annotator.tables.formats.limits import MAX_BYTES, check_bytes

# A lone accented name in a table of numbers is too little to tell one code page from another. Without ASCII in the
# list, chardet would weigh up every plain file against the code page, at four times the cost.
NUMBERS_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


@contextmanager
def explained_read_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror or error}.") from error


def read_bytes(path: Path) -> bytes:
    with explained_read_errors(path), path.open("rb") as file:
        check_bytes(path, path.stat().st_size)
        data = file.read(MAX_BYTES + 1)  # a pipe states no size
    check_bytes(path, len(data))
    return data


def decode(path: Path, data: bytes, encodings: Sequence[str] | None = None) -> str:
    """Decode `data`, and turn every kind of line end into a line feed. If `encodings` are given, it must be in one of
    them."""
    found = chardet.detect(data, max_bytes=max(len(data), 1), include_encodings=encodings)
    unknown = Refused(f"{path} is not text in a known encoding. Save it as UTF-8 (in Excel, “CSV UTF-8”).")
    if found["encoding"] is None:
        raise unknown
    try:
        text = data.decode(found["encoding"])
    except UnicodeError as error:
        raise unknown from error
    if "\0" in text:
        raise unknown
    return with_line_feeds(text)


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode(path, read_bytes(path))


def read_codebook(path: Path) -> Codebook:
    text = read_text(path)
    try:
        return parse_codebook(text)
    except Refused as refusal:
        raise Refused(f"{path}: {refusal.message}", refusal.problems) from refusal
