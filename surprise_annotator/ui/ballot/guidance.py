"""What the ballot's step tells the annotator to do next."""

from string import ascii_uppercase

from surprise_annotator.study.codebook import FORESIGHT_QUESTION
from surprise_annotator.tasks.ballot.answers import Ballot
from surprise_annotator.tasks.ballot.places import FORESIGHT_ROW, LEAST_ROW, MOST_ROW
from surprise_annotator.tasks.ballot.sitting import BallotSitting
from surprise_annotator.text.words import counted, listed
from surprise_annotator.ui.kit.keys import CTRL


def letter_of(ending: int | None) -> str:
    return "none" if ending is None else ascii_uppercase[ending]


def vote_prompt(sitting: BallotSitting) -> tuple[str, str]:
    """The heading over the vote, and the advice below it."""
    codebook = sitting.packet.codebook
    most, least = letter_of(sitting.ballot.most), letter_of(sitting.ballot.least)
    if sitting.place.row == MOST_ROW:
        return "Which ending is the most surprising?", codebook.most
    if sitting.place.row == LEAST_ROW:
        return f"Most surprising: {most}.  And which is the least surprising?", codebook.least
    if sitting.place.row == FORESIGHT_ROW:
        return FORESIGHT_QUESTION, "An ending was foreseen if your guess has its main idea, even in other words."
    answers = f"Most surprising: {most}.  Least surprising: {least}."
    if sitting.shows_guess and (ticks := sitting.ballot.foreseen):
        foreseen = [letter_of(ending) for ending, tick in enumerate(ticks) if tick]
        answers += f"  Foreseen: {listed(foreseen) if foreseen else 'none'}."
    return answers, "Press Enter to submit. To vote again, start with the most surprising."


def hint(sitting: BallotSitting) -> str:
    if sitting.marking:
        return "Arrows choose a sentence · M marks it · Enter ends"
    if sitting.ticking and sitting.voting:
        return "Press the letter of each ending that your guess foresaw, and then Enter. ↑ goes back to the vote."
    if sitting.ticking:
        return "Digits give or remove a tag · Enter goes on"
    if sitting.submitted and sitting.in_progress:
        steps = sorted({place.step for place in sitting.changes()})
        changed = listed([letter_of(step) if step < sitting.task.endings else "the vote" for step in steps])
        return f"You have changed a submitted ballot, in {changed}. Press Enter to submit the change."
    if sitting.submitted:
        return "This ballot is submitted. You can still change it."
    if not sitting.gaps():
        return "Everything is answered. Press Enter to submit."
    if sitting.voting:
        return "Press an ending's letter or digit, or click Most or Least. ← goes back to the stem."
    return f"Digits rate · arrows move · {CTRL}+F finds · F1 helps"


def is_early_to_submit(sitting: BallotSitting) -> bool:
    """Whether this Enter was probably pressed by accident, just after the Enter that brought up this ending or the
    vote."""
    ballot, step = sitting.ballot, sitting.place.step
    if ballot == Ballot.empty(len(ballot.ratings), len(ballot.ratings[0])):
        return True
    came_by_enter = bool(sitting.packet.codebook.tags) or sitting.packet.clues_required
    answers = (ballot.most, ballot.least) if sitting.voting else ballot.ratings[step]
    return came_by_enter and set(answers) == {None} and sitting.gaps()[0].step == step


def why_not_submitted(sitting: BallotSitting) -> str:
    endings = range(sitting.task.endings)
    unrated = len(sitting.ballot.unrated)
    untagged = sum(map(sitting.lacks_tags, endings))
    unmarked = sum(map(sitting.lacks_clues, endings))
    rows = [gap.row for gap in sitting.gaps() if gap.step == sitting.task.endings]
    votes = (MOST_ROW in rows) + (LEAST_ROW in rows)
    lacking = []
    if unrated:
        lacking.append(counted(unrated, "rating"))
    if untagged:
        lacking.append(f"an answer on tags for {counted(untagged, 'ending')}")
    if unmarked:
        lacking.append(f"clues for {counted(unmarked, 'ending')}")
    if votes:
        lacking.append(counted(votes, "vote"))
    if FORESIGHT_ROW in rows and not lacking:
        lacking.append("an answer on what your guess foresaw")
    return f"Not submitted: this ballot still needs {listed(lacking)}, starting here."
