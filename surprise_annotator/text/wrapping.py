"""Prose that was wrapped at a fixed width, as e-books and e-mails are. Its line breaks would tell its source."""

import re
from itertools import pairwise

from surprise_annotator.text.sentences import UNSPACED

_WIDEST = 100  # characters
_NARROWEST = 20
_WIDER_THAN_VERSE = 58
_NEARLY_FULL = 0.8  # of the width. In a proportional font, full lines differ in their number of characters
_FIRST_WORD = re.compile(rf"\s*([{UNSPACED}]|\S*)")
_UNSPACED = re.compile(f"[{UNSPACED}，。、！？：；「」]")
_SENTENCE_END = re.compile(r"[.!?…。！？:][”’\"'」)]*$")


def wrap_width(text: str) -> int | None:
    """The width at which the text was wrapped, or None if its line breaks are its author's, as in verse."""
    lines = _lines(text)
    width = max(map(len, lines))
    if not _NARROWEST <= width <= _WIDEST:
        return None
    breaks = [(line, below) for line, below in pairwise(lines) if line and below]
    full = [(line, below) for line, below in breaks if _reach(line, below) >= _NEARLY_FULL * width]
    mid_sentence = sum(_runs_on(below) and not _SENTENCE_END.search(line) for line, below in full)
    if 2 * mid_sentence <= len(full):
        return None
    if width >= _WIDER_THAN_VERSE:
        return width
    # Lines as short as verse are prose only if no break inside a sentence could have come a word later.
    inside = [(line, below) for line, below in breaks if not _SENTENCE_END.search(line)]
    after_a_word = sum(line[-1].isalnum() for line, _ in inside)
    is_forced = all(_reach(line, below) > width for line, below in inside)
    return width if is_forced and after_a_word > max(2, len(inside) / 2) else None


def unwrapped(text: str, usual_width: int | None = None) -> str:
    """Remove the line breaks that wrapping put in. A text that was not wrapped comes back as it is.

    `usual_width` is that of other texts from the same source. It settles a text that is too short to show it.
    """
    lines, width = _lines(text), wrap_width(text)
    if width is None and usual_width and max(map(len, lines)) <= usual_width:
        breaks = [_reach(line, below) for line, below in pairwise(lines) if line and below]
        width = usual_width if breaks and min(breaks) > usual_width else None
    if width is None:
        return text
    joined = lines[:1]
    for line, below in pairwise(lines):
        if not line or not below or _reach(line, below) < _NEARLY_FULL * width or _opens_paragraph(line, below):
            joined.append(below)
        elif "" not in lines and _SENTENCE_END.search(line) and _reach(line, below) <= width:
            joined.append(below)  # with no blank lines, this is all that marks a paragraph's end
        elif re.search(r"\w[-—]$", line) or (_UNSPACED.match(line[-1]) and _UNSPACED.match(below)):
            joined[-1] += below.lstrip()
        else:
            joined[-1] += f" {below.lstrip()}"
    return "\n".join(joined)


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n")]


def _reach(line: str, below: str) -> int:
    """How long `line` would be with the next word on it."""
    word = _FIRST_WORD.match(below)
    return len(line) + 1 + (len(word[1]) if word else 0)


def _runs_on(below: str) -> bool:
    start = below.lstrip()[0]
    return start.isalpha() and not start.isupper()


def _opens_paragraph(line: str, below: str) -> bool:
    return len(below) - len(below.lstrip()) > len(line) - len(line.lstrip()) and not _runs_on(below)
