"""Adopting annotators and players."""

from collections.abc import Callable
from dataclasses import replace

from surprise_annotator.study.card_experiment import Player, Session
from surprise_annotator.study.model import Annotator, Study
from surprise_annotator.study.roster import roster_of
from surprise_annotator.tasks.card_game.dealing import deal, deal_players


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


def recognise_player(study: Study, name: str, session: Session) -> Player | None:
    """The player whose packet shows this session. Dealing follows from the seed, so every copy deals alike."""
    if study.card_game is None:
        return None
    number = name.rpartition("-")[2]
    wanted = max(study.card_game.wanted, int(number) if number.isdecimal() and len(number) < 5 else 0)
    dealt = deal(replace(study.card_game, players=()), [("", session.task)] * wanted).players
    matches = [player for player in dealt if player.session.blind() == session]
    if len({(player.condition, player.session) for player in matches}) != 1:
        return None
    return replace(matches[0], name=name)


def second_players_name(name: str, task: str) -> str:
    """Players go by number alone, so two copies' packets of one name may well have gone to two people."""
    return f"{name}-{task[:4]}"


def adopt_player(
    study: Study, played: Callable[[str], bool], player: Player, theirs: Study | None
) -> tuple[Study, list[str]] | None:
    """The study with this player, or None if its card game is another than that of the copy `theirs`."""
    if theirs and theirs.card_game:
        if study.card_game is None:
            study = replace(study, card_game=replace(theirs.card_game, players=()))
        elif recognise_player(study, player.name, player.session.blind()) is None:
            return None
    study = deal_players(study)
    assert study.card_game is not None
    players, remarks = list(study.players), []
    namesake = next((each for each in players if each.name == player.name), None)
    second_name = second_players_name(player.name, player.session.task)
    if namesake is None:
        players.append(player)
    elif namesake.withdrawn or played(namesake.session.task):
        players.append(replace(player, name=second_name))
        remarks.append(
            f"{player.name} has played in another packet too, so this game is “{second_name}”'s. "
            "If it was the same person, withdraw one of the two."
        )
    else:
        players[players.index(namesake)] = player
    game = replace(study.card_game, players=tuple(players), wanted=max(study.card_game.wanted, len(players)))
    return replace(study, card_game=game), remarks
