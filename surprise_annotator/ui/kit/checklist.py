"""A list of names to tick."""

from collections.abc import Iterable, Mapping, Sequence

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem


class Checklist(QListWidget):
    """A list to tick. A click anywhere on a line ticks it, and so does the space bar."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._names: Sequence[str] = ()
        self.setAccessibleName(name)
        self.setSelectionMode(QListWidget.SelectionMode.MultiSelection)
        self.setSpacing(2)
        self.itemSelectionChanged.connect(self._show_ticks)

    def offer(self, names: Sequence[str], ticked: Iterable[str], notes: Mapping[str, str] | None = None) -> None:
        self.clear()
        self._names = names
        for name in names:
            item = QListWidgetItem(f"{name}  ({notes[name]})" if notes and name in notes else name, self)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
            item.setCheckState(Qt.CheckState.Unchecked)
        self.tick(ticked)

    def tick(self, names: Iterable[str]) -> None:
        """Tick these items, and untick all others."""
        chosen, selection = set(names), QItemSelection()
        for at, name in enumerate(self._names):
            if name in chosen:
                index = self.model().index(at, 0)
                selection.select(index, index)
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def ticked(self) -> tuple[str, ...]:
        return tuple(self._names[at] for at in sorted(index.row() for index in self.selectedIndexes()))

    def _show_ticks(self) -> None:
        selected = {index.row() for index in self.selectedIndexes()}
        for at in range(self.count()):
            self.item(at).setCheckState(Qt.CheckState.Checked if at in selected else Qt.CheckState.Unchecked)
