"""Prose with stretches marked in it."""

from bisect import bisect_right
from collections.abc import Iterable

from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from surprise_annotator.ui.kit.prose import Prose

Mark = tuple[int, int, QTextCharFormat]  # from, to and how


def look(background: str = "", *, underline: bool = False, strike: bool = False) -> QTextCharFormat:
    style = QTextCharFormat()
    if background:
        style.setBackground(QColor(background))
    style.setFontUnderline(underline)
    style.setFontStrikeOut(strike)
    return style


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


class MarkedProse(Prose):
    """Prose with marks, placed by character of `text`. Qt's document drops blank lines, and counts UTF-16 units."""

    def __init__(self, name: str, size: int) -> None:
        super().__init__(name, size)
        self._lines: list[int] = []  # where each line that is shown begins in `text`
        self._places: list[int] = []  # and in the document

    def set_text(self, *parts: str) -> None:
        super().set_text(*parts)
        self._lines, self._places = [], []
        start = place = 0
        for line in self.text.splitlines(keepends=True):
            if line.strip():
                self._lines.append(start + len(line) - len(line.lstrip()))
                self._places.append(place)
                place += _units(line.strip()) + 1
            start += len(line)
        self._places.append(place)

    def mark(self, marks: Iterable[Mark]) -> None:
        selections = []
        for start, end, style in marks:
            selection = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = self.cursor_over(start, end), style
            selections.append(selection)
        self.setExtraSelections(selections)

    def cursor_at(self, position: int) -> QTextCursor:
        line = max(0, bisect_right(self._lines, position) - 1)
        place = self._places[line] + _units(self.text[self._lines[line] : position])
        cursor = QTextCursor(self.document())
        cursor.setPosition(min(place, self._places[line + 1] - 1))
        return cursor

    def cursor_over(self, start: int, end: int) -> QTextCursor:
        cursor = self.cursor_at(start)
        cursor.setPosition(self.cursor_at(end).position(), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def position_at(self, point: QPoint) -> int:
        place = self.cursorForPosition(point).position()
        line = bisect_right(self._places, place) - 1
        # Between two paragraphs is the start of the lower one.
        if line + 1 < len(self._lines):
            below = self._lines[line + 1]
            if point.y() > self.cursorRect(self.cursor_at(below - 1)).bottom():
                return below
        return self.position_of(place)

    def position_of(self, place: int) -> int:
        """The character of `text` that stands at a place in Qt's document."""
        line = bisect_right(self._places, place) - 1
        start, units = self._lines[line], place - self._places[line]
        return start + len(self.text[start : start + units].encode("utf-16-le")[: 2 * units].decode("utf-16-le"))

    def scroll_to(self, position: int) -> None:
        """Bring `position` into view, with what leads up to it."""
        place, bar = self.cursorRect(self.cursor_at(position)), self.verticalScrollBar()
        if not self.viewport().rect().contains(place):
            self.document().size()  # lays out the whole text, which sets the bar's range
            bar.setValue(bar.value() + place.top() - self.viewport().height() // 2)
