"""The time that a person spends on a task."""

import time
from collections.abc import Callable

IDLE_SECONDS = 240  # time enough to read a screenful without touching anything


class Stopwatch:
    """Measures active time by adding up the gaps between signs of activity. A gap long enough to be a break is left
    out."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._last: float | None = None
        self._seconds = 0.0

    def touch(self) -> None:
        now = self._now()
        if self._last is not None and now - self._last <= IDLE_SECONDS:
            self._seconds += now - self._last
        self._last = now

    def pause(self) -> None:
        """Count nothing until the next touch."""
        self.touch()
        self._last = None

    def take(self) -> float:
        """Return the seconds counted since the last call, and start again from zero."""
        if self._last is not None:
            self.touch()
        seconds, self._seconds = self._seconds, 0.0
        return seconds
