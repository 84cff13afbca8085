"""Splitting a text into sentences, and into words so that it can be counted or compared."""

import re

# Chinese and Japanese put no space between words: Han characters, kana, and their marks of repetition and length.
UNSPACED = "々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaffｦ-ﾝ\U00020000-\U000323af"

# Those with UNSPACED take milliseconds to compile, which `re` does when each is first used.
_BREAK = rf"""(?x)
      (?<!\s)\s*\n\s*
    | (?<=[.!?…؟।]) [”’"'»“)\]]* (?P<space>[^\S\n]+) (?=\S)
    | (?: (?<=[。｡！？]) | (?<=[{UNSPACED}][.．!?]) (?![a-zA-Z\d]) )
      (?: [」』”’）]++ (?!と|って) | (?![」』”’）]) )  # in 「行こう。」と言った the sentence goes on
      [^\S\n]*+ (?=[^\s。｡！？.!?"])
    """
_WORD = re.compile(r"\w+")
_CHARACTER = f"[{UNSPACED}]"
_CHARACTER_OR_WORD = rf"[{UNSPACED}]|[^\W{UNSPACED}]+(?:['’-][^\W{UNSPACED}]+)*"
# A full stop after a title or an initial ends no sentence.
_ABBREVIATION = re.compile(r"\b(?:Mrs?|Ms|Mme|Mlle|Messrs|Dr|Prof|Rev|St|Capt|Col|Gen|Lt|Sgt|vs|[A-HJ-Z])\.\Z")


def sentence_starts(text: str) -> list[int]:
    """Where each sentence but the first begins. A line break always begins one."""
    starts = []
    for found in re.finditer(_BREAK, text):
        start, end = found.span()
        if start == 0 or end == len(text):
            continue
        if found["space"] and (text[end].islower() or _ABBREVIATION.search(text, max(0, start - 8), start)):
            continue
        starts.append(end)
    return starts


def sentences(text: str) -> list[str]:
    """Split `text` into sentences. Each keeps the space that follows it, so that they join up again."""
    starts = sentence_starts(text)
    return [text[start:end] for start, end in zip([0, *starts], [*starts, len(text)], strict=True)]


def is_unspaced(text: str) -> bool:
    """Whether the text has Chinese or Japanese in it."""
    return not text.isascii() and re.search(_CHARACTER, text) is not None


def words_of(text: str) -> list[str]:
    """Split a text into words. A word is whatever stands between spaces, or one character of Chinese or Japanese."""
    if not is_unspaced(text):
        return text.split()
    words: list[str] = []
    for run in text.split():
        words += re.findall(_CHARACTER_OR_WORD, run) if is_unspaced(run) else [run]
    return words


def bare_words(text: str) -> str:
    """The words alone, each between spaces, so that `in` finds a passage whatever its case and punctuation."""
    spaced = re.sub(_CHARACTER, r" \g<0> ", text) if is_unspaced(text) else text
    return " ".join(["", *_WORD.findall(spaced.casefold()), ""])
