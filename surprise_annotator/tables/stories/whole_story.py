"""A whole story, from a text, Markdown or Word file, as a stem that has yet to be cut."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import docx
from markdown_it import MarkdownIt

from surprise_annotator.errors import Refused
from surprise_annotator.study.stems import MAX_TEXT, Stem
from surprise_annotator.tables.formats.limits import too_large
from surprise_annotator.tables.formats.text import decode, explained_read_errors, read_bytes, with_line_feeds
from surprise_annotator.tables.input_table import as_id
from surprise_annotator.text.wrapping import unwrapped

SUFFIXES = (".txt", ".md", ".docx")
_OTHER_DOCUMENTS = (".doc", ".epub", ".odt", ".pages", ".pdf", ".rtf")
_MAX_WORD_BYTES = 50_000_000  # unpacked, with room for pictures
_LONGEST_TITLE = 12  # words
_SMALL_WORDS = ("a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with")
_NAME = r"(?:[^\Wa-z\d]\S*|and|&|d[aeiu]|del|l[ae]|v[ao]n|der)"
_BYLINE = re.compile(rf"(?:[Bb]y|BY|Author):? +((?:{_NAME} ){{0,6}}{_NAME})(?<=\w)")
_OWN_TEXT = "[not(ancestor::w:txbxContent or ancestor::w:del or ancestor::w:moveFrom)]"


@dataclass(frozen=True)
class _Paragraph:
    text: str
    heading: bool = False


def read_whole_stories(paths: Iterable[Path]) -> tuple[list[Stem], list[str]]:
    """The stories in these files and folders, and why any file was left out."""
    stories, problems = [], []
    for path in paths:
        with explained_read_errors(path):
            files = [path] if not path.is_dir() else sorted(filter(_is_story, path.iterdir()))
        if not files:
            problems.append(f"{path} holds no {', '.join(SUFFIXES)} files.")
        for file in files:
            try:
                stories.append(read_whole_story(file))
            except Refused as refusal:
                problems.append(str(refusal))
    return stories, problems


def read_whole_story(path: Path) -> Stem:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise Refused(f"{path} is not a story file. Save it as {', '.join(SUFFIXES)}, or paste its text.")
    data, name, stem_id = read_bytes(path), str(path), as_id(path.stem)
    if suffix == ".docx":
        return _story(name, stem_id, _word_paragraphs(path, data))
    text = decode(path, data)
    _check_length(name, text)
    return _markdown_story(name, stem_id, text) if suffix == ".md" else _story(name, stem_id, _plain_paragraphs(text))


def pasted_story(text: str, title: str = "") -> Stem:
    _check_length("The pasted text", text)
    return _story("The pasted text", "", _plain_paragraphs(with_line_feeds(text)), title.strip())


def _is_story(file: Path) -> bool:
    # What macOS and Word leave behind is skipped. Other documents are taken up so as to be refused by name.
    return file.suffix.lower() in SUFFIXES + _OTHER_DOCUMENTS and not file.name.startswith((".", "~$"))


def _check_length(name: str, text: str) -> None:
    if len(text) > MAX_TEXT:
        raise too_large(name, f"{MAX_TEXT:,} characters")


def _story(name: str, stem_id: str, paragraphs: list[_Paragraph], title: str = "", author: str = "") -> Stem:
    """Make a story from a file's paragraphs. A title and a by-line are taken out of the text, as they would let an
    annotator look the story up."""
    paragraphs = [paragraph for paragraph in paragraphs if paragraph.text.strip()]
    if len(paragraphs) > 1:
        first, _, below = paragraphs[0].text.partition("\n")
        rest = [_Paragraph(below), *paragraphs[1:]] if below else paragraphs[1:]
        is_given_title = first.casefold() == title.casefold()
        is_above_byline = _BYLINE.fullmatch(rest[0].text)
        looks_like_title = not below and _is_title(paragraphs[0])
        if not _BYLINE.fullmatch(first) and (is_given_title or is_above_byline or looks_like_title):
            title, paragraphs = title or first, rest
    if len(paragraphs) > 1 and (byline := _BYLINE.fullmatch(paragraphs[0].text)):
        author, paragraphs = byline[1], paragraphs[1:]
    text = "\n\n".join(paragraph.text for paragraph in paragraphs)
    if not text:
        raise Refused(f"{name} is empty.")
    _check_length(name, text)
    return Stem(stem_id or as_id(title) or "story", text, (), original_title=title, author=author)


def _is_title(paragraph: _Paragraph) -> bool:
    text, words = paragraph.text, paragraph.text.split()
    if len(words) > _LONGEST_TITLE or re.fullmatch(r"(?i:chapter|part) .*|[IVX\d]+\.?", text):
        return False
    # A date, a greeting or a short sentence belongs to the story.
    capitalised = text[0].isupper() and all(word in _SMALL_WORDS for word in words if word[0].islower())
    return paragraph.heading or (capitalised and text[-1].isalpha() and not re.search(r"\d", text))


def _plain_paragraphs(text: str) -> list[_Paragraph]:
    lines = unwrapped(text.strip("\n")).split("\n")
    text = "\n".join(line.strip() for line in lines).strip()
    # Where blank lines part the paragraphs, a single line break is the author's, as in verse.
    return [_Paragraph(part) for part in re.split(r"\n{2,}" if "\n\n" in text else r"\n", text)]


def _markdown_story(name: str, stem_id: str, text: str) -> Stem:
    paragraphs = []
    front = re.match(r"---\n((?:\w+:.*\n(?:[ -] .*\n)*)+)---\n", text)
    fields = dict(re.findall(r"^(\w+): *[\"']?(.*?)[\"']? *$", front[1], re.MULTILINE)) if front else {}
    text = text[front.end() :] if front else text
    # Angle brackets, indents and lines that open with a dash or a number are more often prose than markup.
    tokens = MarkdownIt("commonmark", {"html": False}).disable(["code", "list"]).parse(text)
    breaks = {"softbreak": " ", "hardbreak": "\n"}
    for index, token in enumerate(tokens):
        if token.type == "inline":
            parts = (breaks.get(part.type, part.content) for part in token.children or () if part.type != "image")
            paragraphs.append(_Paragraph("".join(parts).strip(), tokens[index - 1].type == "heading_open"))
        elif token.type in ("fence", "hr"):
            paragraphs.append(_Paragraph(token.content.strip() or "* * *"))
    return _story(name, stem_id, paragraphs, fields.get("title", ""), fields.get("author", ""))


def _word_paragraphs(path: Path, data: bytes) -> list[_Paragraph]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MAX_WORD_BYTES:
                raise too_large(path, f"{_MAX_WORD_BYTES // 1_000_000} MB once unpacked")
        document = docx.Document(io.BytesIO(data))
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, SyntaxError, ValueError) as error:
        raise Refused(
            f"{path} is damaged, has a password or is not a Word document. Save it again as .docx."
        ) from error
    headings = {style.style_id for style in document.styles if (style.name or "").startswith(("Title", "Heading"))}
    # python-docx's own paragraphs leave out tracked insertions, tables and content controls.
    return [
        _Paragraph(
            "".join(run.text for run in paragraph.xpath(f".//w:r{_OWN_TEXT}")).strip(), paragraph.style in headings
        )
        for paragraph in document.element.body.xpath(f".//w:p{_OWN_TEXT}")
    ]
