"""The list of pages down the side of a lead's window."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from surprise_annotator.ui.kit.widgets import tooltip

TIGHTEST, ROOMIEST = 19, 28  # a row's height


class SideMenu(QListWidget):
    """Its rows close up as pages are added, so that all stay in view."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("kind", "menu")
        self.setAccessibleName("Pages")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QListWidget::item { padding: 0 10px; }")

    def add_heading(self, text: str) -> QListWidgetItem:
        heading = QListWidgetItem(text.upper(), self)
        font = self.font()
        font.setPixelSize(10)
        font.setBold(True)
        heading.setFont(font)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        heading.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
        return heading

    def add_entry(self, title: str, purpose: str) -> QListWidgetItem:
        entry = QListWidgetItem(title, self)
        entry.setToolTip(tooltip(purpose))
        return entry

    def fit(self) -> None:
        shown = [item for item in map(self.item, range(self.count())) if not item.isHidden()]
        height = min(max(self.contentsRect().height() // max(len(shown), 1), TIGHTEST), ROOMIEST)
        for item in shown:
            item.setSizeHint(QSize(0, height))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()
        super().resizeEvent(event)
