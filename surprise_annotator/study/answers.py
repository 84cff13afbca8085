"""The append-only log of answers.

An answer sets one field of one task, and names the answers that it replaces. Those that nothing replaces are
*live*. So two logs merge by union, in any order, and no clock decides anything.
"""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import NamedTuple

from surprise_annotator.study.codec import encode
from surprise_annotator.study.model import new_id


class Answer(NamedTuple):
    task: str
    id: str
    field: str
    value: str  # JSON
    replaces: str  # ids, with spaces between
    step: int  # one more than any answer that its author had seen
    milliseconds: int  # active time on this task since its previous answer
    at: str  # by the author's clock, for the audit trail alone


class Log:
    def __init__(self, answers: Iterable[Answer] = ()) -> None:
        self._by_task: dict[str, dict[str, Answer]] = {}
        self._tasks_by_field: dict[str, list[str]] = {}
        self.latest: Answer | None = None
        self._recorded: list[Answer] = []
        self.add(answers)

    def __del__(self) -> None:
        """Free the answers in small steps, because freeing a million at once would stop every other thread."""
        while self._by_task:
            self._by_task.popitem()

    def __iter__(self) -> Iterator[Answer]:
        for answers in self._by_task.values():
            yield from answers.values()

    def __contains__(self, answer: Answer) -> bool:
        return answer.id in self._by_task.get(answer.task, ())

    def add(self, answers: Iterable[Answer]) -> list[Answer]:
        """Unite `answers` with the log, and return those that were new."""
        new = []
        for answer in answers:
            known = self._by_task.setdefault(answer.task, {})
            if answer.id not in known:
                known[answer.id] = answer
                self._tasks_by_field.setdefault(answer.field, []).append(answer.task)
                new.append(answer)
        self.latest = max([*new, self.latest] if self.latest else new, key=_age, default=None)
        return new

    def sizes(self) -> dict[str, int]:
        """How many answers each task has now, for `added_since`."""
        return {task: len(answers) for task, answers in self._by_task.items()}

    def added_since(self, sizes: dict[str, int]) -> list[Answer]:
        added: list[Answer] = []
        for task, answers in self._by_task.items():
            added += islice(answers.values(), sizes.get(task, 0), None)
        return added

    def share_with(self, other: "Log") -> None:
        """Keep one copy in memory of the tasks that are alike in both logs. Neither may be added to afterwards."""
        for task, answers in self._by_task.items():
            if answers == other._by_task.get(task):
                self._by_task[task] = other._by_task[task]

    def record(
        self,
        task: str,
        field: str,
        value: object,
        seconds: float = 0,
        replacing: Iterable[Answer] | None = None,
        answer_id: str = "",
    ) -> Answer:
        """Append a new answer, which replaces the field's live ones unless `replacing` names others."""
        answer = Answer(
            task=task,
            id=answer_id or new_id(),
            field=field,
            value=encode(value),
            replaces=" ".join(old.id for old in (self.live(task, field) if replacing is None else replacing)),
            step=self.latest.step + 1 if self.latest else 1,
            milliseconds=round(seconds * 1000),
            at=datetime.now(UTC).isoformat(timespec="seconds"),
        )
        self._recorded += self.add([answer])
        return answer

    def take_recorded(self) -> list[Answer]:
        """The answers recorded since the last call, which are now the caller's to save."""
        recorded, self._recorded = self._recorded, []
        return recorded

    def history(self, task: str) -> list[Answer]:
        """Every answer on a task, oldest first."""
        return sorted(self._by_task.get(task, {}).values(), key=_age)

    def live(self, task: str, field: str | None = None) -> list[Answer]:
        """The task's answers that nothing has replaced, oldest first. A field has several only where it was answered on
        two computers."""
        answers = [answer for answer in self._by_task.get(task, {}).values() if field in (None, answer.field)]
        if not answers:
            return []
        replaced = set(" ".join(answer.replaces for answer in self._by_task[task].values()).split())
        return sorted((answer for answer in answers if answer.id not in replaced), key=_age)

    @property
    def fields(self) -> list[str]:
        """The names of the fields that were ever answered, on any task."""
        return list(self._tasks_by_field)

    def tasks_with(self, field: str) -> set[str]:
        """The tasks on which the field was ever answered."""
        return set(self._tasks_by_field.get(field, ()))

    def started(self, task: str) -> bool:
        return task in self._by_task

    def seconds(self, task: str) -> float:
        return sum(answer.milliseconds for answer in self._by_task.get(task, {}).values()) / 1000


def _age(answer: Answer) -> tuple[int, str]:
    return answer.step, answer.id
