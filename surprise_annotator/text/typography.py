"""Setting an ending's quotation marks and dashes as its stem sets them."""

import re
from collections import Counter
from dataclasses import dataclass

from surprise_annotator.text.sentences import UNSPACED, is_unspaced

# Each pattern starts with its mark and then looks behind it, which is many times quicker than the other way round.
# A stretch of speech under each convention. A closing ’ is told from an apostrophe by the punctuation before it,
# or failing that by being the last that no letter follows.
_SPEECH = {
    "“”": re.compile(rf"“(?<![^\W{UNSPACED}]“|[.,!?]“)([^“”\n]*)(”|$)", re.MULTILINE),  # only its last line closes it
    "‘’": re.compile(r"‘([^‘\n]*?[.,!?…—–;:”-]|[^‘\n]*)(’)(?!\w)"),
    "„“": re.compile(r"„([^„“”\n]*)([“”])"),
    "«»": re.compile(r"«(?<![\w.,!?]«)\s?([^«»\n]*?)\s?(»)"),
    "「」": re.compile(r"「([^「」\n]*)(」|$)", re.MULTILINE),
    "『』": re.compile(r"『([^『』\n]*)(』)"),
}
_INNER = {"“”": "‘’", "‘’": "“”", "„“": "‚‘", "«»": "“”", "「」": "『』", "『』": "「」"}
_OPENS = r"(?<![^\s(\[“‘—–*_-].)"
_ELISION = r"(?i:tis|twas|em|cause|til|bout|n|\d\ds?)\b"
_DASH = re.compile(r"(?<=[^\s-])(?: ?(?:—|--(?!-)) ?| [–-] )(?=[^\s-])")
_APOSTROPHE = re.compile(r"['’](?<=\w.)(?=\w)")
_STRAIGHTEN = str.maketrans("“”„‘’‚", "\"\"\"'''")


@dataclass(frozen=True)
class Typography:
    """How a text sets its quotation marks and other punctuation. A field is None if the text gives no sign of that
    habit."""

    curly: bool | None
    apostrophe: str | None  # some editions curl their quotation marks alone
    speech: str | None  # the opening and closing marks, in their curly form
    dash: str | None

    def filled_from(self, other: "Typography") -> "Typography":
        curly = other.curly if self.curly is None else self.curly
        return Typography(
            curly, self.apostrophe or other.apostrophe, self.speech or other.speech, self.dash or other.dash
        )


def typography_of(text: str) -> Typography:
    # Apostrophes speak for the quotation marks only in a text that has none.
    marks = re.findall("[“”„‘’\"']", _APOSTROPHE.sub("", text)) or _APOSTROPHE.findall(text)
    return Typography(
        curly=2 * sum(mark.isascii() for mark in marks) <= len(marks) if marks else None,
        apostrophe=_commonest(_APOSTROPHE.findall(text)),
        speech=_speech_marks(_curl(text)),
        dash=_commonest(_DASH.findall(text)),
    )


def with_quotation_marks(text: str, style: Typography) -> str:
    result = _curl(text)
    own = _speech_marks(result)
    if own and style.speech and own != style.speech:
        result = _requote(result, own, style.speech)
    result = result.translate(_STRAIGHTEN) if style.curly is False else result
    return _APOSTROPHE.sub(style.apostrophe, result) if style.apostrophe else result


def with_dashes(text: str, style: Typography) -> str:
    def reset(found: re.Match[str]) -> str:
        # Speech that breaks off has no space before its closing mark.
        breaks_off = re.match(r"[”’\"'](?!\w)", text[found.end() : found.end() + 2])
        return dash.rstrip() if breaks_off else dash

    dash = style.dash or ""
    return _DASH.sub(reset, text) if dash else text


def _commonest(found: list[str]) -> str | None:
    return Counter(found).most_common(1)[0][0] if found else None


def _curl(text: str) -> str:
    if is_unspaced(text):  # no space tells an opening mark from a closing one
        text = re.sub(r'"([^"\n]*)"', r"“\1”", text)
    text = re.sub(rf'"{_OPENS}(?=[^\s.,;:!?)]|\.\.\.)', "“", text).replace('"', "”")
    return re.sub(rf"'{_OPENS}(?!{_ELISION})(?=[\w“])", "‘", text).replace("'", "’")


def _speech_marks(text: str) -> str | None:
    """The convention that encloses the most text, which is the outer one where quotations are nested."""
    enclosed = {marks: sum(len(found[0]) for found in pattern.finditer(text)) for marks, pattern in _SPEECH.items()}
    marks = max(enclosed, key=enclosed.__getitem__)
    return marks if enclosed[marks] else None


def _requote(text: str, old: str, new: str) -> str:
    def enclose(found: re.Match[str], marks: str, speech: str) -> str:
        return marks[0] + speech + (marks[1] if found[2] else "")

    def outer(found: re.Match[str]) -> str:
        nested = _SPEECH.get(_INNER[old])
        speech = nested.sub(lambda inner: enclose(inner, _INNER[new], inner[1]), found[1]) if nested else found[1]
        return enclose(found, new, speech)

    return _SPEECH[old].sub(outer, text)
