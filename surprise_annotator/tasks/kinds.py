"""The kinds of task, and the questions that all of them are asked in turn."""

from collections.abc import Collection, Iterator, Sequence
from random import Random

from surprise_annotator.study.answers import Answer
from surprise_annotator.study.fields import PLACE
from surprise_annotator.study.model import Study
from surprise_annotator.study.packet import Packet, Parcel
from surprise_annotator.tasks.ballot.kind import BALLOTS
from surprise_annotator.tasks.card_game.kind import CARD_GAME
from surprise_annotator.tasks.kind import Dealt, Kind, SoloKind, Wording
from surprise_annotator.tasks.passages.kind import PASSAGES
from surprise_annotator.tasks.questions.kind import QUESTIONS

STEM_KINDS: tuple[Kind, ...] = (BALLOTS, PASSAGES)  # what annotators do with a stem
SOLO_KINDS: tuple[SoloKind, ...] = (CARD_GAME,)
KINDS: tuple[Kind, ...] = (*STEM_KINDS, *SOLO_KINDS, QUESTIONS)  # in the order in which they are dealt and packed


def deal(
    study: Study, rng: Random | None = None, kinds: Sequence[Kind] = KINDS, names: Collection[str] | None = None
) -> Study:
    """Give out what is new of `kinds`. With `names`, a kind that is for none of those people is left alone."""
    earlier = study
    for kind in kinds:
        dealt = kind.deal(study, earlier, rng)
        if names is None or not set(names).isdisjoint(kind.recipients(dealt)):
            study = dealt
    return study


def dealt_tasks(study: Study) -> dict[str, Dealt]:
    """Every task that the study has given out in any round, by its id."""
    return {
        dealt.task: dealt._replace(round=study_round.number)
        for study_round in study.rounds
        for kind in KINDS
        for dealt in kind.dealt(study_round)
    }


def has_dealt(study: Study) -> bool:
    """Whether anybody has been given work in this round."""
    return any(any(kind.dealt(study)) for kind in (*STEM_KINDS, *SOLO_KINDS))


def build_packets(
    study: Study, kinds: Sequence[Kind] = KINDS, names: Collection[str] | None = None
) -> Iterator[Parcel]:
    """A whole packet for each person who has a task of `kinds`, or for those of them in `names`."""
    for name in dict.fromkeys(name for kind in kinds for name in kind.recipients(study)):
        if names is None or name in names:
            parcel = Parcel(_empty_packet(study, name), {})
            for kind in KINDS:
                parcel = kind.pack(study, parcel)
            yield parcel


def _empty_packet(study: Study, name: str) -> Packet:
    return Packet(study.id, name, study.codebook, (), round=study.number, given_owner=study.owner(name))


def tasks_in(packet: Packet) -> list[str]:
    """The ids of all the tasks that a packet holds."""
    return [task for kind in KINDS for task in kind.tasks_in(packet)]


def is_allowed(study: Study, answer: Answer) -> bool:
    """Whether a window of ours could have written this answer, on a task that the study gave out."""
    try:
        if answer.field == PLACE:
            PLACE.read(answer)
            return True
        return any(
            kind.owns(study_round, answer) and kind.allows(study_round, answer)
            for study_round in study.rounds
            for kind in KINDS
        )
    except ValueError:
        return False


def wording(study: Study, answer: Answer) -> Wording:
    """How an answer reads in the history."""
    for study_round in study.rounds:
        for kind in KINDS:
            if kind.owns(study_round, answer):
                return kind.wording(study_round, answer)
    return Wording("move" if answer.field == PLACE else "answer", answer.field, answer.value)
