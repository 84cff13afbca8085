"""A stem on the screen."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QShowEvent, QTextCursor

from surprise_annotator.study.clues import Span, trimmed
from surprise_annotator.ui.kit.marked_prose import MarkedProse
from surprise_annotator.ui.kit.prose import TEXT_SIZE


class StemView(MarkedProse):
    """Prose that keeps its top line through any change of size."""

    moved = Signal()  # the reader has scrolled
    released = Signal(QPoint)  # the mouse, after a click or a drag

    def __init__(self, name: str, size: int = TEXT_SIZE) -> None:
        self._top = 0  # a position in the line that stands first
        self._setting = False
        super().__init__(name, size)
        self.reach_by_tab()
        self.verticalScrollBar().valueChanged.connect(self._scrolled)

    @property
    def line(self) -> int:
        """The offset of the line that stands first."""
        return self.position_of(self._top) if self._top else 0

    def show_line(self, offset: int) -> None:
        with self._keeping_the_line():
            self._top = self.cursor_at(offset).position()

    @property
    def selection(self) -> Span | None:
        cursor = self.textCursor()
        if not cursor.hasSelection():
            return None
        span = self.position_of(cursor.selectionStart()), self.position_of(cursor.selectionEnd())
        return next(iter(trimmed(self.text, [span])), None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self.released.emit(event.position().toPoint())

    def set_text(self, *parts: str) -> None:
        if "\n".join(parts) != self.text:
            self._top = 0
            with self._keeping_the_line():
                super().set_text(*parts)

    def set_size(self, size: int) -> None:
        with self._keeping_the_line():
            super().set_size(size)

    def resizeEvent(self, event: QResizeEvent) -> None:
        with self._keeping_the_line():
            super().resizeEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        with self._keeping_the_line():  # Qt would scroll to its cursor
            super().showEvent(event)

    def _edges(self, position: int) -> tuple[int, int]:
        """The top and bottom, in the view, of the line at a position."""
        cursor = QTextCursor(self.document())
        cursor.setPosition(position)
        area = self.cursorRect(cursor)
        return area.top(), area.bottom()

    def _line_at(self, height: int) -> int:
        """Where the line at this height in the view begins."""
        cursor = self.cursorForPosition(QPoint(self.viewport().width() // 2, height))
        cursor.movePosition(QTextCursor.MoveOperation.StartOfLine)
        return cursor.position()

    def _scrolled(self, value: int) -> None:
        if self.isVisible() and not self._setting:
            self._top = self._line_at(6) if value else 0
            self.moved.emit()

    def _lay_out(self) -> None:
        """Finish the layout, so that the scroll bar has its range."""
        self.document().documentLayout().documentSize()

    @contextmanager
    def _keeping_the_line(self) -> Iterator[None]:
        nested, self._setting = self._setting, True
        yield
        if not nested:
            self._lay_out()
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + self._edges(self._top)[0] if self._top else 0)
            self._setting = False
