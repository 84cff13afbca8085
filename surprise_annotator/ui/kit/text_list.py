"""A list that shows each of its paragraphs whole."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem

from surprise_annotator.ui.kit import theme
from surprise_annotator.ui.kit.grid import Index
from surprise_annotator.ui.kit.widgets import named


class _WholeText(QStyledItemDelegate):
    """Gives each paragraph its full height. Qt's own leaves no room for a tick box, and cuts off the last line."""

    def __init__(self, texts: QListWidget) -> None:
        super().__init__(texts)
        self._texts = texts

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        has_tick_box = index.data(Qt.ItemDataRole.CheckStateRole) is not None
        width = self._texts.viewport().width() - (46 if has_tick_box else 20)
        area = self._texts.fontMetrics().boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, index.data())
        return QSize(width, area.height() + 8)


def text_list(name: str) -> QListWidget:
    texts = named(QListWidget(), name)
    texts.setWordWrap(True)
    texts.setItemDelegate(_WholeText(texts))
    texts.setResizeMode(QListWidget.ResizeMode.Adjust)
    texts.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    texts.setSpacing(4)
    texts.setFont(theme.serif(14))
    texts.setTextElideMode(Qt.TextElideMode.ElideNone)
    texts.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    texts.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return texts
