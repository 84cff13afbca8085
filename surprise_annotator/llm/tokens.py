"""How many tokens a text takes, as far as that can be told without the model's own tokenizer."""

import re

from surprise_annotator.study.stems import word_count

_IDEOGRAPHS = re.compile("[\\u3000-\\u9fff\\uac00-\\ud7af\\uf900-\\uffef]+")  # Chinese, Japanese and Korean


def rough_tokens(text: str) -> int:
    """Estimate the tokens in a text. English takes about four bytes a token, and Chinese about three, which is one
    character."""
    ideographs, rest = _apart(text)
    return ideographs + len(rest.encode()) // 4


def fewest_tokens(text: str) -> int:
    """The fewest tokens that any tokenizer would need for the text. Counting words alone would be too low for Chinese,
    and for the long words of Finnish."""
    ideographs, rest = _apart(text)
    return int(0.5 * ideographs + max(1.1 * word_count(rest), len(" ".join(rest.split())) / 6))


def _apart(text: str) -> tuple[int, str]:
    rest = _IDEOGRAPHS.sub("", text)
    return len(text) - len(rest), rest
