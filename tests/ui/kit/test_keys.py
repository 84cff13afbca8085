import sys

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

from surprise_annotator.ui.kit.keys import typed_digit, typed_letter

PLAIN, SHIFT, CTRL = (getattr(Qt.KeyboardModifier, f"{name}Modifier") for name in ("No", "Shift", "Control"))
# A key by its name on a US keyboard: its code on X11, its scan code on Windows, and its virtual key on macOS.
CODES = {"1": (10, 2, 0x12), "5": (14, 6, 0x17), "0": (19, 11, 0x1D), "Q": (24, 16, 0x0C), "B": (56, 48, 0x0B)}


@pytest.fixture(params=["linux", "win32", "darwin"])
def key(request, monkeypatch):
    def key(place, text, modifiers=PLAIN):
        x11, windows, mac = CODES[place]
        scan_code, virtual_key = {"linux": (x11, 0), "win32": (windows, 0), "darwin": (0, mac)}[request.param]
        event = QKeyEvent(QEvent.Type.KeyPress, ord(text.upper()), modifiers, scan_code, virtual_key, 0, text)
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", request.param)
            return typed_digit(event), typed_letter(event)

    return key


def test_the_top_row_gives_digits_without_shift_in_french_and_czech(key):
    typed = [key("1", "&"), key("5", "("), key("0", "à"), key("1", "+"), key("5", "ř"), key("5", "5", SHIFT)]
    assert typed == [(digit, "") for digit in (1, 5, 0, 1, 5, 5)]


def test_a_shifted_sign_or_a_shortcut_is_no_digit(key):
    assert [key("1", "!", SHIFT), key("1", "&", CTRL)] == [(None, "")] * 2


def test_a_latin_letter_is_itself_and_another_scripts_goes_by_its_place(key):
    assert [key("Q", "a"), key("B", "и"), key("Q", "й")] == [(None, "A"), (None, "B"), (None, "Q")]
