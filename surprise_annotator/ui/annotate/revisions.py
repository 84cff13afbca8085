"""Ballots that were changed after they were submitted. The earlier form counts until they are submitted again."""

from PySide6.QtWidgets import QWidget

from surprise_annotator.tasks.ballot.sitting import BallotSitting
from surprise_annotator.text.words import listed
from surprise_annotator.ui.kit import dialogs

SUBMIT, DISCARD, SHOW = "Submit the changes", "Discard the changes", "Show me"


class Revisions:
    def __init__(self, sitting: BallotSitting) -> None:
        self._sitting = sitting
        tasks = enumerate(sitting.packet.tasks)
        self._revised = {at for at, task in tasks if task.id in sitting.finished and sitting.is_revised(task)}

    def waiting(self) -> list[int]:
        """The indexes of the stems that were changed after they were submitted. Call it after each answer: only the
        current stem is looked at."""
        sitting = self._sitting
        self._revised.discard(sitting.index)
        if sitting.is_revised(sitting.task):
            self._revised.add(sitting.index)
        return sorted(self._revised)

    def settle(self, parent: QWidget) -> bool:
        """Ask whether the changed or the submitted answers count. False means that changes remain, and the sitting may
        have moved to one of them."""
        sitting, waiting = self._sitting, self.waiting()
        stems = ("stem " if len(waiting) == 1 else "stems ") + listed([str(at + 1) for at in waiting])
        question = f"You changed {stems} after submitting. Until you submit again, the earlier answers count."
        choice = dialogs.ask(parent, question, SUBMIT, DISCARD, SHOW)
        if choice == SHOW:
            sitting.open_task(waiting[0])
        if choice not in (SUBMIT, DISCARD):
            return False
        current = sitting.index
        for at in waiting:
            sitting.open_task(at)
            if choice == DISCARD:
                sitting.discard_changes()
            elif not sitting.submit():
                dialogs.tell(parent, f"Stem {at + 1} cannot be submitted yet, as an answer is missing.")
                return False
            self._revised.discard(at)
        sitting.open_task(current)
        return True
