"""The keys of the ballot: how the help page lists them, and which answer a typed one stands for."""

from string import ascii_uppercase

from PySide6.QtGui import QKeyEvent

from surprise_annotator.study.packet import Packet
from surprise_annotator.tasks.ballot.sitting import BallotSitting
from surprise_annotator.ui.kit.keys import CTRL, typed_digit, typed_letter


def keys_for(packet: Packet) -> tuple[tuple[str, str], ...]:
    keys = [("Digits", "Rate, and move on")]
    if packet.codebook.tags:
        keys.append(("Digits, then Enter", "Choose an ending's tags, if any"))
    keys.append(("Letters or digits", "Vote: the most, then the least"))
    if packet.guess_field:
        keys.append(("Letters, then Enter", "Say what your guess foresaw"))
    return (
        *keys,
        ("Enter", "Submit the ballot"),
        ("↑ ↓", "Another criterion"),
        ("← →", "Another ending"),
        ("N", "Write a comment"),
        ("M", "Mark clues in the stem"),
        (f"{CTRL}+Z", "Undo"),
        ("Space, Shift+Space", "Turn the stem's page"),
        ("Page Down, Page Up", "Turn the ending's page"),
    )


def typed_number(event: QKeyEvent, sitting: BallotSitting) -> int | None:
    """The point, tag or ending that a key stands for. T stands for 10, and so does 0 unless it is a point."""
    letter, digit = typed_letter(event), typed_digit(event)
    if sitting.voting and letter and letter in ascii_uppercase[: sitting.task.endings]:
        return ascii_uppercase.index(letter) + 1
    scale = sitting.packet.codebook.scale
    if letter == "T" and 10 in scale and not sitting.voting:
        return 10
    return 10 if digit == 0 and (sitting.voting or 0 not in scale) else digit
