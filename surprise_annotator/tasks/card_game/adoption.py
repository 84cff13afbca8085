"""Taking in players whom another copy of the study dealt."""

from collections.abc import Callable
from dataclasses import replace

from surprise_annotator.study.card_experiment import Player, Session
from surprise_annotator.study.model import Study
from surprise_annotator.tasks.card_game.dealing import deal, deal_players
from surprise_annotator.tasks.kind import Adopted, second_name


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


def adopt_player(study: Study, played: Callable[[str], bool], player: Player, theirs: Study | None) -> Adopted | None:
    """The study with this player, or None if its card game is another than that of the copy `theirs`."""
    if theirs and theirs.card_game:
        if study.card_game is None:
            study = replace(study, card_game=replace(theirs.card_game, players=()))
        elif recognise_player(study, player.name, player.session.blind()) is None:
            return None
    study = deal_players(study)
    assert study.card_game is not None
    players, remarks = list(study.players), []
    namesake = next((other for other in players if other.name == player.name), None)
    renamed = second_name(player.name, player.session.task)
    if namesake is None:
        players.append(player)
    elif namesake.withdrawn or played(namesake.session.task):
        players.append(replace(player, name=renamed))
        remarks.append(
            f"{player.name} has played in another packet too, so this game is “{renamed}”'s. "
            "If it was the same person, withdraw one of the two."
        )
    else:
        players[players.index(namesake)] = player
    game = replace(study.card_game, players=tuple(players), wanted=max(study.card_game.wanted, len(players)))
    return Adopted(replace(study, card_game=game), remarks)
