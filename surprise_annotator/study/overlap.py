"""Choosing a stem's readers, where not everybody reads every stem."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from heapq import heapify, heappop, heappush

Groups = dict[str, set[str]]  # for each person, all who are linked to them through shared stems
Levels = tuple[tuple[str, str], ...]  # a stem's level of each attribute, with that attribute's name

SHORTLIST = 100  # how many people beyond those wanted are weighed for a stem, so that a crowd costs no more per ballot


class Overlap:
    """How many stems each person reads, and with whom."""

    def __init__(self, people: Sequence[str], teams: Iterable[tuple[Sequence[str], Levels]]) -> None:
        self._load: Counter[str] = Counter()
        self._met: dict[str, Counter[str]] = defaultdict(Counter)
        self._linked: Groups = {}
        self._of_level: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for team, levels in teams:
            self._add((), team, levels)
        self._queue = [(self._load[name], rank, name) for rank, name in enumerate(people)]
        heapify(self._queue)
        self._unlinked = list(people)  # those not yet known to be linked to the first

    def choose(self, team: Sequence[str], barred: Collection[str], wanted: int, levels: Levels) -> list[str]:
        """Add up to `wanted` readers to a stem's team, and return them.

        Each is whoever has the fewest stems. Among those, it is somebody not yet linked to the stem's other readers,
        then whoever has the fewest stems of these levels, and then whoever has met them least.
        """
        size = len(self._queue)
        if len(team) + wanted == 1 or self._everybody_is_linked():  # until then, any of them may be the missing link
            size = min(size, len(barred) + wanted + SHORTLIST)
        shortlist = [heappop(self._queue) for _ in range(size)]
        meetings = {name: 0 for _, _, name in shortlist if name not in barred}  # those with the fewest stems first
        for reader in team:
            self._count_meetings(meetings, reader)
        chosen: list[str] = []
        while meetings and len(chosen) < wanted:
            readers = [*team, *chosen]
            known = self._linked[readers[0]] if readers else set()
            fewest = self._load[next(iter(meetings))]
            least_busy = [name for name in meetings if self._load[name] == fewest]
            strangers = [name for name in least_busy if name not in known]
            reader = min(self._with_fewest(levels, strangers or least_busy), key=meetings.__getitem__)
            del meetings[reader]
            self._count_meetings(meetings, reader)
            link(self._linked, readers[0] if readers else reader, reader)
            chosen.append(reader)
        self._add(team, chosen, levels)
        for _, rank, name in shortlist:
            heappush(self._queue, (self._load[name], rank, name))
        return chosen

    def _with_fewest(self, levels: Levels, names: list[str]) -> list[str]:
        if not levels:
            return names
        loads = {name: sum(self._of_level[level][name] for level in levels) for name in names}
        fewest = min(loads.values())
        return [name for name in names if loads[name] == fewest]

    def _everybody_is_linked(self) -> bool:
        while len(self._unlinked) > 1 and self._unlinked[-1] in self._linked.get(self._unlinked[0], ()):
            self._unlinked.pop()
        return len(self._unlinked) <= 1

    def _count_meetings(self, meetings: dict[str, int], reader: str) -> None:
        met = self._met[reader]
        for name in meetings.keys() & met.keys():
            meetings[name] += met[name]

    def _add(self, team: Sequence[str], newcomers: Sequence[str], levels: Levels) -> None:
        everybody = [*team, *newcomers]
        self._load.update(newcomers)
        for level in levels:
            self._of_level[level].update(newcomers)
        for name in team:
            self._met[name].update(newcomers)
        for name in newcomers:
            self._met[name].update(everybody)  # themselves too, which is never asked
            link(self._linked, everybody[0], name)


def link(linked: Groups, one: str, other: str) -> None:
    group = linked.setdefault(one, {one})
    if other not in group:
        smaller, larger = sorted((group, linked.setdefault(other, {other})), key=len)
        larger |= smaller
        linked.update(dict.fromkeys(smaller, larger))
