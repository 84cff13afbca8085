"""What differs between one round and the next, in words."""

from surprise_annotator.study.codebook import Codebook, Criterion
from surprise_annotator.study.model import Study
from surprise_annotator.study.stems import Role, Stem
from surprise_annotator.text.words import counted, listed

_PARTS = {"definition": "definition", "question": "question", "points": "scale points", "example": "example"}


def codebook_changes(old: Codebook, new: Codebook) -> list[str]:
    """A clause for each change that an annotator could see."""
    before = {criterion.key: criterion for criterion in old.criteria}
    changes = []
    if old.scale != new.scale:
        changes.append(f"the scale went from {len(old.scale)} to {len(new.scale)} points")
    for criterion in new.criteria:
        if criterion.key not in before:
            changes.append(f"{criterion.name} was added")
        else:
            changes += criterion_changes(before[criterion.key], criterion)
    changes += [f"{criterion.name} was dropped" for criterion in old.criteria if criterion.key not in new.keys]
    if [key for key in old.keys if key in new.keys] != [key for key in new.keys if key in before]:
        changes.append("the criteria were put in another order")
    changes += _tag_changes(old, new)
    if old.instructions != new.instructions:
        changes.append("the instructions were reworded")
    if (old.most, old.least) != (new.most, new.least):
        changes.append("the questions for the votes were reworded")
    return changes


def _tag_changes(old: Codebook, new: Codebook) -> list[str]:
    before, now = ({tag.key: tag for tag in codebook.tags} for codebook in (old, new))
    names_by_change = {
        "added": [tag.name for tag in new.tags if tag.key not in before],
        "reworded": [tag.name for tag in new.tags if before.get(tag.key, tag) != tag],
        "dropped": [tag.name for tag in old.tags if tag.key not in now],
    }
    changes = []
    for change, names in names_by_change.items():
        if len(names) == 1:
            changes.append(f"the tag {names[0]} was {change}")
        elif names:
            changes.append(f"the tags {listed(names)} were {change}")
    return changes


def criterion_changes(old: Criterion, new: Criterion) -> list[str]:
    changes = []
    if old.name != new.name:
        changes.append(f"{old.name} was renamed {new.name}")
    if parts := [words for part, words in _PARTS.items() if getattr(old, part) != getattr(new, part)]:
        changes.append(f"{new.name} was reworded in its {listed(parts)}")
    return changes


def material_changes(study: Study) -> list[str]:
    """Sentences that compare this round's stems, sources and people with those of earlier rounds."""
    *earlier, _ = study.rounds
    before = {stem.id: stem for earlier_round in earlier for stem in _rated_stems(earlier_round)}
    stems = _rated_stems(study)
    again = [stem for stem in stems if stem.id in before]
    sentences = []
    if not again:
        sentences.append("None of the stems analysed had been used in an earlier round.")
    else:
        sentences.append(f"Of the {counted(len(stems), 'stem')}, {len(again):,} had been used in an earlier round.")
    if mended := sum(_is_reworded(before[stem.id], stem) for stem in again):
        sentences.append(f"The texts of {mended:,} of those had since been changed.")
    known = {source for stem in before.values() for source in stem.sources}
    if added := sorted({source for stem in stems for source in stem.sources} - known):
        sentences.append(f"Endings from {listed(added)} were added.")
    empty_seats = {person.name for person in study.annotators if person.seat and not person.reader}
    people = {assignment.annotator for assignment in study.assignments} - empty_seats
    returning = people & {assignment.annotator for earlier_round in earlier for assignment in earlier_round.assignments}
    if returning:
        sentences.append(
            f"Of the {counted(len(people), 'annotator')} given stems, before any exclusion, {len(returning):,} had "
            "taken part in an earlier round."
        )
    else:
        sentences.append("None of the annotators had taken part in an earlier round.")
    return sentences


def _rated_stems(study: Study) -> list[Stem]:
    return [stem for stem in study.stems if stem.role is Role.RATED and stem.id in study.handed_out]


def _is_reworded(old: Stem, new: Stem) -> bool:
    shared = set(old.sources) & set(new.sources)
    return old.text != new.text or any(old.ending(source).text != new.ending(source).text for source in shared)
