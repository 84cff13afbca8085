"""Collecting packets from a folder in which they arrive bit by bit, as in one that is synced."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from surprise_annotator.errors import Damaged, Refused
from surprise_annotator.files import signature
from surprise_annotator.operations.collect.merge import Merged, merge_what_fits
from surprise_annotator.storage.database import Busy
from surprise_annotator.storage.packet_file import read_packet

Signatures = Mapping[Path, object]
_STILL_ARRIVING = (Damaged, Busy)


@dataclass(frozen=True)
class Arrivals:
    ready: Signatures  # the packets that have changed since they were last taken
    waiting: list[Path]  # those that cannot be read whole yet


@dataclass(frozen=True)
class Taken:
    settled: Signatures  # merged or refused for good, and so not tried again until they change
    merged: list[Merged]  # those that brought new answers, or hold some that found no place
    refusals: list[Refused]


def find_arrivals(folder: Path, settled: Signatures) -> Arrivals:
    ready: dict[Path, object] = {}
    waiting = []
    # One level down too, as each annotator may share a folder of their own. Names with a dot are a system's own.
    for path in sorted([*folder.glob("[!.]*.packet"), *folder.glob("*/[!.]*.packet")]):
        state = signature(path)
        if state == settled.get(path):
            continue
        try:
            read_packet(path)
        except _STILL_ARRIVING:
            waiting.append(path)
            continue
        except Refused:
            pass  # waiting would not help, and the merge says why
        ready[path] = state
    return Arrivals(ready, waiting)


def take_arrivals(study_path: Path, ready: Signatures) -> Taken:
    """Merge the packets that fit. One that is being written again meanwhile is left for the next look."""
    merged, refused = merge_what_fits(study_path, list(ready))
    later = {path for path, refusal in refused.items() if isinstance(refusal, _STILL_ARRIVING)}
    return Taken(
        settled={path: state for path, state in ready.items() if path not in later},
        merged=[intake for intake in merged if intake.answers or intake.strays],
        refusals=[refusal for path, refusal in refused.items() if path not in later],
    )
