"""Adopting annotators."""

from dataclasses import replace

from surprise_annotator.study.model import Annotator, Study
from surprise_annotator.study.roster import roster_of


def with_owner(target: Study, owner: str, person: Annotator, among: Study) -> tuple[Study, str]:
    """A round of `among` with this person in it, and their name there. A newcomer is given no stems."""
    roster = roster_of(among)
    name = roster.name_by_owner.get(owner)
    if name is None:
        name = person.name if roster.is_free(person.name) else f"{person.name}-{owner[:4]}"
        if target.owner(name) != owner:
            target = replace(target, owners=target.owners | {name: owner})
    if all(each.name != name for each in target.annotators):
        target = replace(target, annotators=(*target.annotators, replace(person, name=name, active=False)))
    return target, name
