"""What the ballot's step tells the annotator to do next."""

from string import ascii_uppercase

from surprise_annotator.tasks.ballot.sitting import LEAST_ROW, MOST_ROW, BallotSitting
from surprise_annotator.text.words import counted, listed
from surprise_annotator.ui.step.pages import CTRL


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
    advice = "Press Enter to submit. To vote again, start with the most."
    return f"Most surprising: {most}.  Least surprising: {least}.", advice


def hint(sitting: BallotSitting) -> str:
    if sitting.marking:
        return "Arrows choose a sentence · M marks it · Enter ends"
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


def why_not_submitted(sitting: BallotSitting) -> str:
    unrated = len(sitting.ballot.unrated)
    unmarked = sum(map(sitting.lacks_clues, range(sitting.task.endings)))
    votes = len(sitting.gaps()) - unrated - unmarked
    lacking = []
    if unrated:
        lacking.append(counted(unrated, "rating"))
    if unmarked:
        lacking.append(f"clues for {counted(unmarked, 'ending')}")
    if votes:
        lacking.append(counted(votes, "vote"))
    return f"Not submitted: this ballot still needs {listed(lacking)}, starting here."
