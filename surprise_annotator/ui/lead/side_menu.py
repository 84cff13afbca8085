"""The list of entries down the side of a lead's window."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from surprise_annotator.ui.kit.widgets import tooltip
from surprise_annotator.ui.lead.contents import Entry, tab_name
from surprise_annotator.ui.lead.guide import PURPOSES

ROW, HEADING_ROW = 30, 34  # pixels


class SideMenu(QListWidget):
    chosen = Signal(str)  # an entry's name

    def __init__(self, entries: Sequence[Entry]) -> None:
        super().__init__()
        self.setProperty("kind", "menu")
        self.setAccessibleName("Pages")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QListWidget::item { padding: 0 10px; } QListWidget::item:disabled { padding-bottom: 3px; }")
        self._entries = entries
        self._headings: dict[str, QListWidgetItem] = {}
        self.items_by_name: dict[str, QListWidgetItem] = {}
        for entry in entries:
            if entry.group and entry.group not in self._headings:
                self._headings[entry.group] = self._add_heading(entry.group)
            item = self.items_by_name[entry.name] = QListWidgetItem(entry.name, self)
            item.setSizeHint(QSize(0, ROW))
            tabs = " · ".join(map(tab_name, entry.titles))
            item.setToolTip(tooltip(tabs if len(entry.titles) > 1 else PURPOSES[entry.titles[0]]))
        for entry in entries:
            self.offer(entry.name, False)
        self.currentTextChanged.connect(self._announce)

    def _add_heading(self, text: str) -> QListWidgetItem:
        heading = QListWidgetItem(text.upper(), self)
        font = self.font()
        font.setPixelSize(10)
        font.setBold(True)
        heading.setFont(font)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        heading.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
        heading.setSizeHint(QSize(0, HEADING_ROW))
        return heading

    def offer(self, name: str, is_offered: bool) -> None:
        self.items_by_name[name].setHidden(not is_offered)
        groups = {entry.group for entry in self._entries if not self.items_by_name[entry.name].isHidden()}
        for group, heading in self._headings.items():
            heading.setHidden(group not in groups)

    def mark(self, name: str) -> None:
        """Show this entry as the current one, without choosing it anew."""
        with QSignalBlocker(self):
            self.setCurrentItem(self.items_by_name[name])

    def _announce(self, name: str) -> None:
        if name in self.items_by_name:
            self.chosen.emit(name)
