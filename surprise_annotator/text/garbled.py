"""Text that was once read in the wrong encoding, so that “wasn’t” has become “wasnâ€™t”."""

import re
from collections.abc import Iterable
from contextlib import suppress

_LOST_CHARACTER = "\ufffd"
_UNUSUAL = re.compile("[^\x00-\x7f‘’“”–—…]")
_WORD_OUTSIDE_ASCII = re.compile(r"(?<![^ \n])[^ \n]*[^\x00-\x7f][^ \n]*")


def is_garbled(text: str) -> bool:
    # Garbling always leaves some character beside ASCII and English punctuation, and ftfy's search is slow.
    if not _UNUSUAL.search(text):
        return False
    from ftfy.badness import is_bad  # It takes a tenth of a second to import, and most studies never need it.

    return _LOST_CHARACTER in text or is_bad(text)


def repaired(text: str) -> str:
    """Restore as much of a garbled text as possible. A character that was lost on the way stays lost."""
    from ftfy import fix_encoding

    return fix_encoding(text)


def encoding_misread_as(texts: Iterable[str]) -> str | None:
    """The encoding in which the first garbled one of these texts was wrongly read."""
    for text in filter(is_garbled, texts):
        from ftfy import fix_encoding_and_explain

        for step in fix_encoding_and_explain(text).explanation or ():
            if step.action == "encode":
                return step.parameter
    return None


def with_stray_marks_restored(text: str, misread_as: str) -> str:
    """Restore the marks that Windows wrote into a file, and that caused it to be misread, as in “hadnít”.

    Such a text looks sound by itself. It is changed only if each of its unusual characters turns out to be a mark.
    """
    with suppress(UnicodeError):
        restored = text.encode(misread_as).decode("cp1252")
        if not _UNUSUAL.search(restored):
            return restored
    return text


def garbled_word(text: str) -> str:
    """The first garbled word of a text. If the fault shows only across words, this is the text's opening."""
    return next(filter(is_garbled, _WORD_OUTSIDE_ASCII.findall(text)), text)[:40]
