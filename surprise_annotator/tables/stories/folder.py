"""Stories as a folder: `ID/stem.txt`, `ID/SOURCE.txt`, and optionally `ID/title.txt`."""

import re
from pathlib import Path

from surprise_annotator.errors import Refused
from surprise_annotator.study.stems import MAX_ENDINGS, MAX_TEXT, Ending, Stem
from surprise_annotator.tables.formats.limits import check_bytes
from surprise_annotator.tables.formats.text import explained_read_errors, read_text
from surprise_annotator.tables.input_table import Problem, as_id
from surprise_annotator.tables.stories.sources import lookalikes

_DOCUMENTS = (".doc", ".docx", ".md", ".odt", ".pages", ".pdf", ".rtf")


def read_story_folder(folder: Path) -> tuple[Stem, ...]:
    with explained_read_errors(folder):
        files = {entry: _entries(entry) for entry in _entries(folder) if entry.is_dir()}
        check_bytes(
            folder, sum(file.stat().st_size for stem_files in files.values() for file in stem_files if _is_text(file))
        )
    if not files:
        raise Refused(
            f"{folder} holds no stories. Each stem needs a folder with stem.txt, and a SOURCE.txt per ending."
        )
    stems: dict[str, Stem] = {}
    causes: list[str] = []
    for entry, stem_files in files.items():
        stem = _stem(entry, stem_files, causes)
        if not stem.id or stem.id in stems:
            causes.append(
                f"{entry.name}: Without its spaces, this name is empty or the same as another folder's. Rename it."
            )
        stems[stem.id] = stem
    causes += lookalikes(stems)
    causes += lookalikes(source for stem in stems.values() for source in stem.sources)
    if causes:
        raise Refused(f"{folder} cannot be used:", [Problem(None, "", cause) for cause in causes])
    return tuple(stems.values())


def _stem(folder: Path, files: list[Path], causes: list[str]) -> Stem:
    texts: dict[str, str] = {}
    for file in filter(_is_text, files):
        name, place = as_id(file.stem), f"{folder.name}/{file.name}"
        name = name.casefold() if name.casefold() in ("stem", "title") else name
        if not name or name in texts:
            causes.append(f"{place}: Its name is empty, or another file here has it too. Rename it.")
        try:
            texts[name] = read_text(file).strip()
        except Refused as refusal:
            texts[name] = ""
            causes.append(refusal.message)
            continue
        if not texts[name] and name != "title":
            causes.append(f"{place}: It is empty.")
        if len(texts[name]) > MAX_TEXT:
            causes.append(f"{place}: It is longer than the limit of {MAX_TEXT:,} characters.")
    # Skipping a document would drop an ending without a word.
    saved_as_text = {file.stem for file in files if _is_text(file)}
    for file in files:
        if file.suffix.lower() in _DOCUMENTS and file.stem not in saved_as_text:
            causes.append(f"{folder.name}/{file.name}: Save it as plain text (.txt), or move it out of the folder.")
    if "stem" not in texts:
        causes.append(f"{folder.name}: It has no stem.txt.")
    text, title = texts.pop("stem", ""), texts.pop("title", "")
    if not 1 <= len(texts) <= MAX_ENDINGS:
        causes.append(f"{folder.name}: It has {len(texts)} endings, and needs 1 to {MAX_ENDINGS}, each as SOURCE.txt.")
    return Stem(as_id(folder.name), text, tuple(Ending(*ending) for ending in texts.items()), title)


def _entries(folder: Path) -> list[Path]:
    """A folder's entries, with 2 sorted before 10, and without those that macOS and Word leave behind."""
    entries = [entry for entry in folder.iterdir() if not entry.name.startswith((".", "~$", "__MACOSX"))]
    return sorted(entries, key=lambda entry: (re.sub(r"\d+", lambda digits: digits[0].zfill(20), entry.name), entry))


def _is_text(file: Path) -> bool:
    return file.suffix.lower() == ".txt" and file.is_file()
