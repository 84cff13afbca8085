"""Setting up the passage task. Each function returns the changed study, or refuses with the reason."""

from dataclasses import replace

from surprise_annotator.errors import Refused
from surprise_annotator.operations.setup.stems import put_stems
from surprise_annotator.study.model import Study
from surprise_annotator.study.passages import Question, passage_starts


def switch_passages(study: Study, on: bool) -> Study:
    """Choose whether the stems that are handed out from now on are first rated passage by passage."""
    return replace(study, in_passages=on)


def set_breaks(study: Study, stem_id: str, breaks: tuple[int, ...] | None) -> Study:
    """Set where the passages begin. With None, the stem goes back to even passages."""
    stem = study.stem_by_id[stem_id]
    if breaks is not None and not set(breaks) <= set(passage_starts(stem.text)[1:]):
        raise Refused("A passage can only begin where a paragraph does.")
    return put_stems(study, [replace(stem, breaks=None if breaks is None else tuple(sorted(set(breaks))))])


def set_question(study: Study, stem_id: str, question: Question | None) -> Study:
    return put_stems(study, [replace(study.stem_by_id[stem_id], question=question)])
