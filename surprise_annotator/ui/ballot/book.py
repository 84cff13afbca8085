"""A stem whose pages are turned."""

from PySide6.QtGui import QPainter, QPaintEvent

from surprise_annotator.ui.kit.stem_view import StemView


class Book(StemView):
    """Shows a stem in pages. Each page starts with the first line that the one before did not show whole, and ends with
    a whole line."""

    indented = True

    @property
    def shows_the_end(self) -> bool:
        self._lay_out()
        return self._edges(self.document().characterCount() - 1)[1] <= self.viewport().height()

    @property
    def page_end(self) -> int:
        """The offset at which the page stops."""
        return len(self.text) if self.shows_the_end else self.position_of(self._line_at(self.viewport().height()))

    @property
    def page_text(self) -> str:
        return self.text[self.line : self.page_end]

    def turn_page(self, by: int) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        if by < 0:
            top = self._edges(self._line_at(-height))[0]
            bar.setValue(0 if bar.value() <= height else bar.value() + top)
        elif not self.shows_the_end:
            bar.setValue(bar.value() + self._foot())

    def _foot(self) -> int:
        """The height at which the page's whole lines end."""
        height = self.viewport().height()
        top, bottom = self._edges(self._line_at(height))
        return top if 0 < top < height < bottom else height

    def _lay_out(self) -> None:
        """Leave room after the text, so that the last page can also start at the top."""
        frame = self.document().rootFrame()
        margins = frame.frameFormat()
        super()._lay_out()
        height = self.viewport().height()
        is_long = self.document().size().height() - margins.bottomMargin() > height
        room = max(height - 60, 0) if is_long else 0
        if room != margins.bottomMargin():
            margins.setBottomMargin(room)
            frame.setFrameFormat(margins)
            super()._lay_out()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()  # all of it, as the blank at the foot must not scroll

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        area = self.viewport().rect()
        area.setTop(self._foot())
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, self.palette().base())
