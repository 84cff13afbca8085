"""The consensus and the notes as the lead enters them, on their way into the study."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from surprise_annotator.operations.decide.meeting import record_discussion
from surprise_annotator.study.decisions import Discussion
from surprise_annotator.ui.page.workspace import Workspace

PAUSE_MS = 700
Place = tuple[int, str, str]  # a round's number, a stem's id and a source


class MeetingRecord(QObject):
    """Saves what a meeting records. What could not be saved is kept, still shows, and is tried again with the next
    `save`."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._unsaved: dict[Place, Discussion] = {}
        self._sent: dict[Place, Discussion] = {}
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self.save)

    @property
    def is_saved(self) -> bool:
        return not self._unsaved

    def of(self, place: Place) -> Discussion:
        number, stem_id, source = place
        return self._unsaved.get(place) or self._workspace.study.rounds[number - 1].discussion_of(stem_id, source)

    def enter(self, number: int, discussion: Discussion) -> None:
        self._unsaved[number, *discussion.ending] = discussion
        self._pause.start()
        self.changed.emit()

    def save(self) -> None:
        self._pause.stop()
        for place, discussion in self._unsaved.items():
            if self._sent.get(place) is not discussion:
                self._sent[place] = discussion
                name = self._workspace.study.rounds[place[0] - 1].round
                record = partial(record_discussion, round_name=name, discussion=discussion)
                self._workspace.edit_behind(record, partial(self._written, place, discussion))

    def _written(self, place: Place, discussion: Discussion, saved: bool) -> None:
        if self._sent.get(place) is discussion:
            del self._sent[place]
        if saved and self._unsaved.get(place) is discussion:
            del self._unsaved[place]
        self.changed.emit()
