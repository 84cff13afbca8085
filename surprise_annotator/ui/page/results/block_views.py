"""A report's sentence and table, each as a widget."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from surprise_annotator.report.description import Cell, IntervalCell, Number, Table
from surprise_annotator.ui.kit import grid, theme
from surprise_annotator.ui.kit.keys import CTRL
from surprise_annotator.ui.kit.widgets import button, column, label, named, row

SHOWN_ROWS = 14  # a longer table scrolls


def sentence(text: str, kind: str = "") -> QLabel:
    widget = label(text, kind, wrap=True)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # a long name must not widen it
    return widget


def _sort_value(cell: Cell) -> float | None:
    if isinstance(cell, Number):
        return cell.value
    return cell.low if isinstance(cell, IntervalCell) else None


class _Groups(QWidget):
    """The upper row of headings, each over the columns that share it."""

    def __init__(self, below: grid.Grid) -> None:
        super().__init__()
        self.spans: list[tuple[str, int]] = []
        self._header = below.horizontalHeader()
        self.setFixedHeight(22)
        self._header.sectionResized.connect(self._follow)
        below.horizontalScrollBar().valueChanged.connect(self._follow)

    def _follow(self) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        start = 0
        with QPainter(self) as painter:
            for group, span in self.spans:
                width = sum(map(self._header.sectionSize, range(start, start + span)))
                area = QRect(self._header.sectionViewportPosition(start) + 8, 0, width - 12, self.height() - 2)
                start += span
                if group:
                    painter.setPen(theme.colours().ink)
                    painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, group)
                    painter.setPen(theme.colours().muted)
                    painter.drawLine(area.bottomLeft(), area.bottomRight())


class TableView(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.table = grid.Grid(name, _sort_value)
        self.table.setStyleSheet("QTableView::item { padding: 0 5px; }")
        self._groups = _Groups(self.table)
        self._widths: list[int] = []
        self._has_numbers = True
        self._caption, self._notes = sentence(""), sentence("", "muted")
        copy = named(button("Copy table", self._copy, "link", f"{CTRL}+C copies selected rows"), f"Copy {name}")
        top = row(self._caption, copy, grow=self._caption)
        self.setLayout(column(top, self._groups, self.table, self._notes, spacing=2))

    def show_table(self, described: Table) -> None:
        self._caption.setText(described.caption)
        self._notes.setText(" ".join(described.notes))
        self._groups.spans = described.groups
        self._groups.setVisible(bool(described.groups))
        self.table.show_rows(described.columns, described.rows)
        self.table.horizontalHeader().setStretchLastSection(False)
        self._widths = list(map(self.table.columnWidth, range(len(described.columns))))
        self._has_numbers = any(map(described.is_numeric, range(len(described.columns))))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Fill the width, and take the height of the rows."""
        bar, count = self.table.horizontalScrollBar().sizeHint().height(), len(self.table.rows)
        spare = self.width() - 2 - sum(self._widths)
        if count > SHOWN_ROWS:
            spare -= bar
        shares = self._widths if self._has_numbers else [0] * (len(self._widths) - 1) + [1]  # prose takes it all
        for at, (width, share) in enumerate(zip(self._widths, shares, strict=True)):
            self.table.setColumnWidth(at, width + max(spare, 0) * share // sum(shares))
        rows = min(count, SHOWN_ROWS) * self.table.verticalHeader().defaultSectionSize()
        height = self.table.horizontalHeader().sizeHint().height() + rows + 4
        if spare < 0:
            height += bar
        self.table.setFixedHeight(height)

    def _copy(self) -> None:
        self.table.clearSelection()
        self.table.copy()
