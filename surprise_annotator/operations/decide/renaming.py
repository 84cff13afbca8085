"""Giving an annotator or a source another name, in every round. Packets that are out still merge."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from surprise_annotator.errors import Refused
from surprise_annotator.files import safe_name
from surprise_annotator.study.decisions import Exclusion
from surprise_annotator.study.model import Assignment, Study
from surprise_annotator.study.stems import ORIGINAL_SOURCE, Stem
from surprise_annotator.text.words import with_names_replaced


def rename_annotator(study: Study, old: str, new: str) -> Study:
    new = new.strip()
    names = list(dict.fromkeys(person.name for each in study.rounds for person in each.annotators))
    if old not in names:
        raise Refused(f"The study has no annotator “{old}”. It has:", names)
    if not new:
        raise Refused("An annotator needs a name.")
    if new == old:
        return study
    others = [name for name in names if name != old]
    others += [player.name for player in study.players]
    others += [model.name for each in study.rounds for model in each.models]
    for name in others:
        if safe_name(name).casefold() == safe_name(new).casefold():
            raise Refused(f"The study already has “{name}”. Choose a clearly different name.")
    return with_annotators_renamed(study, {old: new})


def with_annotators_renamed(study: Study, names: Mapping[str, str]) -> Study:
    """`names` go from old to new, and the new ones are free."""

    def called(name: str) -> str:
        return names.get(name, name)

    def renamed(each: Study) -> Study:
        exclusions = (
            Exclusion(called(gone.annotator), gone.stem_id, with_names_replaced(gone.reason, names))
            for gone in each.exclusions
        )
        return replace(
            with_names_in_notes(each, names),
            annotators=tuple(replace(person, name=called(person.name)) for person in each.annotators),
            assignments=tuple(replace(given, annotator=called(given.annotator)) for given in each.assignments),
            doubles=tuple(replace(given, annotator=called(given.annotator)) for given in each.doubles),
            exclusions=tuple(exclusions),
        )

    owners = {called(name): study.owner(name) for name in (*study.owners, *names)}
    # Somebody who was removed before any work may have left a code under a new name.
    codes = {called(name): code for name, code in study.codes.items() if name not in names.values()}
    return replace(in_every_round(study, renamed), owners=owners, codes=codes)


def rename_source(study: Study, old: str, new: str) -> Study:
    new = new.strip()
    sources = sources_of(study)
    if old not in sources:
        raise Refused(f"The study has no source “{old}”. It has:", sources)
    if not new:
        raise Refused("A source needs a name.")
    if new == old:
        return study
    for name in (*sources, *(group for each in study.rounds for group in each.groups)):
        if name != old and name.casefold() == new.casefold():
            raise Refused(f"The study already has “{name}”. To treat two sources as one, pool them.")

    def called(source: str) -> str:
        return new if source == old else source

    def in_stem(stem: Stem) -> Stem:
        endings = tuple(replace(ending, source=called(ending.source)) for ending in stem.endings)
        return replace(stem, endings=endings, cut=stem.cut and replace(stem.cut, source=called(stem.cut.source)))

    def in_orders(assignments: Iterable[Assignment]) -> tuple[Assignment, ...]:
        return tuple(replace(given, order=tuple(map(called, given.order))) for given in assignments)

    def renamed(each: Study) -> Study:
        asked = each.questionnaire
        if asked and not asked.by_people and old.casefold() == ORIGINAL_SOURCE:
            asked = replace(asked, by_people=(old,))  # it counted as a person's by its name alone
        return replace(
            each,
            stems=tuple(map(in_stem, each.stems)),
            assignments=in_orders(each.assignments),
            doubles=in_orders(each.doubles),
            model_assignments=in_orders(each.model_assignments),
            discussions=tuple(replace(said, source=called(said.source)) for said in each.discussions),
            groups={name: tuple(map(called, members)) for name, members in each.groups.items()},
            reference=_reference_after(each, old, new),
            questionnaire=asked and replace(asked, by_people=tuple(map(called, asked.by_people))),
        )

    return in_every_round(study, renamed)


def with_names_in_notes(study: Study, names: Mapping[str, str]) -> Study:
    """One round, with these names replaced in the notes of its meetings and in the lead's own."""

    def in_stem(stem: Stem) -> Stem:
        if not any(ending.note for ending in stem.endings):
            return stem
        endings = (replace(ending, note=with_names_replaced(ending.note, names)) for ending in stem.endings)
        return replace(stem, endings=tuple(endings))

    discussions = (replace(each, note=with_names_replaced(each.note, names)) for each in study.discussions)
    return replace(study, discussions=tuple(discussions), stems=tuple(map(in_stem, study.stems)))


def sources_of(study: Study) -> list[str]:
    """The sources of all rounds."""
    return sorted({source for each in study.rounds for stem in each.stems for source in stem.sources})


def in_every_round(study: Study, change: Callable[[Study], Study]) -> Study:
    return replace(change(study), earlier=tuple(map(change, study.earlier)))


def _reference_after(study: Study, old: str, new: str) -> str | None:
    """The human source is the reference by its name alone, and must stay so under another."""
    if study.reference is None and old.lower() == ORIGINAL_SOURCE:
        return next((name for name, members in study.groups.items() if old in members), new)
    return new if study.reference == old and old not in study.groups else study.reference
