"""What a task in a project was made from. It comes back with the answers, as a packet's texts do."""

from dataclasses import dataclass

from surprise_annotator.study.codebook import Codebook
from surprise_annotator.study.codec import encode
from surprise_annotator.study.packet import Packet, Task, Texts
from surprise_annotator.study.questions import fingerprint


@dataclass(frozen=True)
class Origin:
    """One stem of a seat, as its record comes back with the answers. Each text is known by its fingerprint, which tells
    a reader nothing new."""

    study_id: str
    round: int
    seat: int
    codebook: str
    title: str
    stem: str
    endings: tuple[str, ...]  # by position
    practice: bool


def origin_of(packet: Packet, seat: int, task: Task, texts: Texts) -> Origin:
    title, stem, *endings = map(fingerprint, (task.title, texts.stem, *texts.endings))
    codebook = codebook_fingerprint(packet.codebook)
    return Origin(packet.study_id, packet.round, seat, codebook, title, stem, tuple(endings), task.practice)


def codebook_fingerprint(codebook: Codebook) -> str:
    return fingerprint(encode(codebook))
