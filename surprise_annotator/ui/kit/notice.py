"""News that moves nothing else in a window."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from surprise_annotator.ui.kit.widgets import Banner

FOOT = 36  # pixels that a page keeps free of controls, which is enough for a notice of two lines


class Notice(Banner):
    """A banner that lies over the foot of its host, outside any layout. The latest to be shown is on top."""

    def __init__(self, host: QWidget) -> None:
        super().__init__(host)
        self._row.setContentsMargins(10, 1, 3, 1)
        host.installEventFilter(self)

    def move_to(self, host: QWidget) -> None:
        if (former := self.parentWidget()) and former is not host:
            is_hidden = self.isHidden()
            former.removeEventFilter(self)
            self.setParent(host)
            host.installEventFilter(self)
            self.setHidden(is_hidden)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._place()
        return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._place()

    def _place(self) -> None:
        if (host := self.parentWidget()) and not self.isHidden():
            height = min(max(FOOT, self.heightForWidth(host.width())), host.height())
            self.setGeometry(0, host.height() - height, host.width(), height)
