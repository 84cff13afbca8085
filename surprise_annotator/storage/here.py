"""Where the packets of those who annotate at the lead's computer are kept."""

from pathlib import Path

from surprise_annotator.files import data_folder


def folder_here(study_id: str) -> Path:
    return data_folder() / "here" / study_id.encode().hex()[:40]


def packets_here(study_id: str) -> list[Path]:
    """The packets that have not been taken in: somebody is at work in them, or was when the program ended."""
    return sorted(folder_here(study_id).glob("*.packet"))
