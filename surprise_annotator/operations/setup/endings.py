"""Adding, rewording and removing an ending, and the lead's own ratings of it."""

from collections.abc import Mapping
from dataclasses import replace

from surprise_annotator.errors import Refused
from surprise_annotator.operations.setup.stems import put_stems, reworded
from surprise_annotator.study.codebook import Codebook
from surprise_annotator.study.model import Study
from surprise_annotator.study.packet import Reference
from surprise_annotator.study.references import with_reference
from surprise_annotator.study.stems import Ending


def add_ending(study: Study, stem_id: str, ending: Ending) -> Study:
    stem = study.stem_by_id[stem_id]
    if ending.source in stem.sources:
        raise Refused(f"“{stem_id}” already has an ending from “{ending.source}”. Give this one another source.")
    return put_stems(study, [replace(stem, endings=(*stem.endings, ending))])


def add_typed_ending(study: Study, stem_id: str, source: str, text: str) -> Study:
    source, text = source.strip(), text.strip()
    if not source or not text:
        raise Refused("An ending needs a source and a text.")
    return add_ending(study, stem_id, Ending(source, text))


def change_ending(study: Study, stem_id: str, source: str, /, **changes: object) -> Study:
    """Set fields of one ending, such as the lead's `note`."""
    stem = study.stem_by_id[stem_id]
    endings = tuple(replace(old, **changes) if old.source == source else old for old in stem.endings)  # type: ignore[arg-type]
    return put_stems(study, [replace(stem, endings=endings)])


def reword_ending(study: Study, stem_id: str, source: str, text: str) -> Study:
    ending = reworded(study.stem_by_id[stem_id].ending(source), text.strip())
    return change_ending(study, stem_id, source, text=ending.text, raw=ending.raw)


def remove_ending(study: Study, stem_id: str, source: str) -> Study:
    stem = study.stem_by_id[stem_id]
    if stem.cut and stem.cut.source == source:
        raise Refused("The original ending is the rest of the story. Move the cut, or remove the whole story.")
    return put_stems(study, [replace(stem, endings=tuple(old for old in stem.endings if old.source != source))])


def remove_source(study: Study, source: str) -> Study:
    """Remove a source's endings from every stem that has not been handed out in this round."""
    stem_ids = [stem.id for stem in study.stems if source in stem.sources and stem.id not in study.handed_out]
    if not stem_ids:
        raise Refused(f"The endings by “{source}” have been handed out. Start a new round to go on without them.")
    for stem_id in stem_ids:
        study = remove_ending(study, stem_id, source)
    return study


def set_references(study: Study, stem_id: str, references: Mapping[str, Reference]) -> Study:
    """Set the lead's ratings and reasons, by source, which annotators see after they submit a practice stem."""
    stem = study.stem_by_id[stem_id]
    endings = []
    for ending in stem.endings:
        if reference := references.get(ending.source):
            check_reference(study.codebook, reference)
            endings.append(
                replace(with_reference(ending, reference.ratings, study.codebook), reason=reference.reason.strip())
            )
        else:
            endings.append(ending)
    return put_stems(study, [replace(stem, endings=tuple(endings))])


def check_reference(codebook: Codebook, reference: Reference) -> None:
    if 0 < len(reference.ratings) < len(codebook.criteria):
        raise Refused("Rate this ending on every criterion, or on none.")
