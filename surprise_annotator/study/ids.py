"""Telling a new id from a slip."""

import re
import unicodedata

_OTHER_WIDTH = re.compile("[\u3000\uff00-\uffef]+")


def plain_id(text: str) -> str:
    """An id without its letter case and width, so that `Human`, `human` and their full-width forms match."""
    if not text.isascii():
        narrowed = _OTHER_WIDTH.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
        text = unicodedata.normalize("NFC", narrowed)
    return text.lower()
