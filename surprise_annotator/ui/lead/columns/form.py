"""The controls of the Columns page. They show `ColumnChoices`, and say when the lead changes them."""

from __future__ import annotations

import csv
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QScrollArea,
    QSpinBox,
    QWidget,
)

from surprise_annotator.study.codebook import Codebook, default_codebook, fold
from surprise_annotator.tables.ratings.options import NO_CRITERIA
from surprise_annotator.ui.kit.checklist import Checklist
from surprise_annotator.ui.kit.widgets import (
    STRETCH,
    ElidedLabel,
    boxed,
    clear,
    column,
    label,
    named,
    row,
    tooltip,
)
from surprise_annotator.ui.lead.columns.choices import ColumnChoices
from surprise_annotator.ui.lead.columns.dialogs import SeveralColumns, ask_key, ask_split

if TYPE_CHECKING:
    from surprise_annotator.operations.exchange.preview_ratings import RatingsPreview

NEEDED = {"stem_id": "Stem", "source": "Source", "annotator": "Annotator"}
OURS = NEEDED | {
    "ending_id": "Ending",
    "most": "Most vote",
    "least": "Least vote",
    "rank": "Rank",
    "position": "Position",
    "seconds": "Seconds",
    "comment": "Comment",
    "model": "By a model",
    "status": "Status",
    "ballot": "Ballot",
    "criterion": "Criterion",
    "rating": "Rating",
}
_TIPS = {
    "ending_id": "Tells apart one source’s several endings on one stem",
    "status": "Rows that it marks as discarded, a draft or the like are left out",
    "most": "Ticks, +1 and −1, or the winner’s name or letter",
    "rank": "The first is most, and the last is least",
    "model": "1 on the rows of an annotator that is a language model",
    "ballot": "Tells apart one person’s several ballots on one stem",
    "criterion": "With a row per criterion: the column that names it",
    "rating": "With a row per criterion: the column that holds its rating",
}
SEVERAL = "Several columns…"
SPLIT = "Part of a column…"
KEY = "From a key column…"
_LINES = 8


class ColumnsForm(QWidget):
    changed = Signal(object)  # the new choices

    def __init__(self, may_compare: bool) -> None:
        super().__init__()
        self._choices = ColumnChoices()
        self._headings: Sequence[str] = ()
        self._showing = False
        self.boxes: dict[str, QComboBox] = {}
        ours = QGridLayout()
        ours.setVerticalSpacing(4)
        for at, (name, title) in enumerate(OURS.items()):
            self._add_box(ours, name, title, at % _LINES, 2 * (at // _LINES))
        self.by = named(QComboBox(), "Compare by")
        self.by.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.by.setToolTip("A column such as genre, for results in each of its groups")
        self.by.activated.connect(self._compare_by)
        if may_compare:
            line, side = len(OURS) % _LINES, 2 * (len(OURS) // _LINES)
            ours.addWidget(label("Compare by"), line, side)
            ours.addWidget(self.by, line, side + 1)

        # Without a codebook the lead ticks the criteria. With one, each of its criteria is pointed at a column.
        self.criteria = Checklist("Criteria")
        self.criteria.setFlow(QListWidget.Flow.TopToBottom)
        self.criteria.setWrapping(True)
        self.criteria.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.criteria.itemSelectionChanged.connect(lambda: self._change(criteria=self.criteria.ticked()))
        self._keys: tuple[str, ...] = ()
        self._key_grid = QGridLayout()
        self._key_grid.setVerticalSpacing(4)
        for side in (1, 3):
            self._key_grid.setColumnStretch(side, 1)
        self._key_area = QScrollArea(widgetResizable=True)
        self._key_area.setFrameShape(QFrame.Shape.NoFrame)
        self._key_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._key_area.setWidget(boxed(column(self._key_grid, STRETCH)))
        self._key_area.hide()
        for view in (self.criteria, self._key_area):
            view.setFixedHeight(120)

        self.other = self._line("Another criterion", "A criterion that is not listed? Type its name")
        self.other.editingFinished.connect(self._add_criterion)
        self.points = self._line("Ratings in words", "Lowest first: Disagree, Neutral, Agree")
        self.points.editingFinished.connect(self._take_points)
        self.missing = self._line("Codes for no answer", "such as -99")
        self.missing.setMaximumWidth(110)
        self.missing.editingFinished.connect(lambda: self._change(missing=_items(self.missing.text())))
        self.recode = self._line("Words for a vote", "a much better = A, b much better = B")
        self.recode.editingFinished.connect(self._take_recoding)
        self.low, self.high = (named(QSpinBox(minimum=-100, maximum=100), end) for end in ("Lowest", "Highest"))
        for end in (self.low, self.high):
            end.setKeyboardTracking(False)
            end.valueChanged.connect(lambda: self._change(low=self.low.value(), high=self.high.value()))
        self.codebook_tools = row()
        other = boxed(row(self.other))  # which keeps its room when the line is hidden
        criteria = column(
            row(label("Criteria", "heading"), STRETCH, self.codebook_tools),
            self.criteria,
            self._key_area,
            row(label("Ratings run from"), self.low, label("to"), self.high, other, grow=other),
            row(label("In words"), self.points, label("No answer"), self.missing, grow=self.points),
            row(label("Words for a vote"), self.recode, grow=self.recode),
            STRETCH,
            spacing=4,
        )
        meaning = column(label("Which column is which", "heading"), ours, STRETCH, spacing=6)
        self.setLayout(row(meaning, criteria, spacing=24, grow=criteria))

    def show_choices(self, choices: ColumnChoices, codebook: Codebook | None, preview: RatingsPreview | None) -> None:
        self._choices, self._showing = choices, True
        self._headings = [heading for heading in preview.file.headings[1:] if heading] if preview else []
        self._offer_keys(codebook)
        found = preview.found if preview else {}
        for name, box in self.boxes.items():
            self._fill(box, name, preview.offered if preview else {}, found.get(name))
        self._offer_to_compare()
        ticked = [name for name in choices.criteria if name != NO_CRITERIA]
        offered = preview.criteria if preview else []
        if not choices.criteria:
            usual = [criterion for criterion in default_codebook().criteria if criterion.key in found]
            spellings = {fold(name) for one in usual for name in (one.key, one.name, *one.aliases)}
            ticked = [name for name in offered if fold(name) in spellings]
        names = list(dict.fromkeys([*offered, *ticked]))
        if names != [self.criteria.item(at).text() for at in range(self.criteria.count())]:
            self.criteria.offer(names, ())
        self.criteria.tick(ticked)
        scale = codebook.scale if codebook else (choices.low, choices.high)
        for end, point in ((self.low, scale[0]), (self.high, scale[-1])):
            end.setValue(point)
            end.setEnabled(codebook is None)
        recodings = tuple(f"{theirs} = {ours}" for theirs, ours in choices.recode.items())
        for line, items in ((self.points, choices.points), (self.missing, choices.missing), (self.recode, recodings)):
            if not line.isModified():
                line.setText(", ".join(f'"{item}"' if "," in item else item for item in items))
                line.setCursorPosition(0)
        self.criteria.setVisible(codebook is None)
        self.other.setVisible(codebook is None)
        self._key_area.setVisible(codebook is not None)
        self._showing = False

    def _change(self, **changes: Any) -> None:
        self.points.setModified(self.points.isModified() and "points" not in changes)
        self.missing.setModified(self.missing.isModified() and "missing" not in changes)
        self.recode.setModified(self.recode.isModified() and "recode" not in changes)
        if not self._showing and (choices := replace(self._choices, **changes)) != self._choices:
            self._choices = choices
            self.changed.emit(choices)

    def _line(self, name: str, hint: str) -> QLineEdit:
        return named(QLineEdit(placeholderText=hint), name)

    def _add_box(self, grid: QGridLayout, name: str, title: str, line: int, side: int) -> None:
        box = self.boxes[name] = named(QComboBox(), title)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(16 if name in OURS else 10)
        box.activated.connect(partial(self._point, name))
        caption = label(title) if name in OURS else ElidedLabel(title)
        caption.setMaximumWidth(170)
        caption.setToolTip(tooltip(_TIPS.get(name, title)))
        grid.addWidget(caption, line, side)
        grid.addWidget(box, line, side + 1)

    def _offer_keys(self, codebook: Codebook | None) -> None:
        criteria = [criterion for criterion in codebook.criteria if criterion.key not in OURS] if codebook else []
        if (keys := tuple(criterion.key for criterion in criteria)) == self._keys:
            return
        for key in self._keys:
            del self.boxes[key]
        clear(self._key_grid)
        self._keys = keys
        for at, criterion in enumerate(criteria):
            self._add_box(self._key_grid, criterion.key, criterion.name, at // 2, 2 * (at % 2))

    def _fill(self, box: QComboBox, name: str, offered: Mapping[str, str], found: str | None) -> None:
        chosen = self._choices.columns.get(name)
        entries: dict[str | None, str] = {None: "Look for it"}
        if chosen is None:
            entries[None] = f"✓ {found}" if found else "Choose…" if name in (*NEEDED, *self._keys) else "–"
        if name != "stem_id":
            entries[""] = "Not in this file"
        entries |= offered.items()
        if chosen:
            entries.setdefault(chosen, chosen)
        box.clear()
        for theirs, caption in entries.items():
            box.addItem(caption, theirs)
        if name in NEEDED:
            box.addItems([KEY, SPLIT] if name == "source" else [SPLIT])
        box.addItem(SEVERAL)
        box.setCurrentIndex(list(entries).index(chosen if chosen in entries else None))
        box.setToolTip(tooltip(box.currentText()))
        box.view().setMinimumWidth(min(box.view().sizeHintForColumn(0) + 24, 480))

    def _point(self, name: str, index: int) -> None:
        box, columns = self.boxes[name], dict(self._choices.columns)
        theirs = box.itemData(index)
        if theirs is None and box.itemText(index) in (KEY, SPLIT):
            self._derive(name, box.itemText(index))
            return
        if index == box.count() - 1:
            dialog = SeveralColumns(self, box.accessibleName(), self._headings, may_join=name in NEEDED)
            theirs = dialog.named if dialog.exec() and dialog.named else columns.get(name)
            dialog.deleteLater()
            box.setCurrentIndex(max(box.findData(theirs), 0) if theirs is not None else 0)
        columns.pop(name, None)
        if theirs is None:
            self._change(columns=columns)
            return
        # A column of its own takes the place of a key, or of this id's part in a pattern.
        split = {heading: pattern.replace(f"{{{name}}}", "{}") for heading, pattern in self._choices.split.items()}
        self._change(
            columns=columns | {name: theirs},
            split={heading: pattern for heading, pattern in split.items() if pattern.count("{") > pattern.count("{}")},
            key={} if name == "source" else self._choices.key,
        )

    def _derive(self, name: str, way: str) -> None:
        choices, box = self._choices, self.boxes[name]
        box.setCurrentIndex(max(box.findData(choices.columns[name]), 0) if name in choices.columns else 0)
        if way == KEY and (key := ask_key(self, self._headings, choices.key)):
            self._change(key=key, columns={ours: theirs for ours, theirs in choices.columns.items() if ours != name})
        elif way == SPLIT and (split := ask_split(self, self._headings, choices.split, name)):
            (pattern,) = split.values()
            columns = {ours: theirs for ours, theirs in choices.columns.items() if f"{{{ours}}}" not in pattern}
            others = {heading: old for heading, old in choices.split.items() if f"{{{name}}}" not in old}
            self._change(split=others | split, columns=columns)

    def _offer_to_compare(self) -> None:
        chosen = self._choices.by
        entries = list(dict.fromkeys([(), *((heading,) for heading in self._headings), chosen]))
        self.by.clear()
        for headings in entries:
            self.by.addItem(", ".join(headings) or "–", list(headings))
        self.by.addItem(SEVERAL)
        self.by.setCurrentIndex(entries.index(chosen))

    def _compare_by(self, index: int) -> None:
        headings = self.by.itemData(index)
        if index == self.by.count() - 1:
            dialog = SeveralColumns(self, "Compare by", self._headings, may_join=False)
            headings = dialog.headings.ticked() if dialog.exec() else self._choices.by
            dialog.deleteLater()
        self._change(by=tuple(headings or ()))
        self._offer_to_compare()

    def _add_criterion(self) -> None:
        names = _items(self.other.text())
        self.other.clear()
        if names:
            self._change(criteria=tuple(dict.fromkeys([*self.criteria.ticked(), *names])))

    def _take_recoding(self) -> None:
        """Read the words for a vote. Words with no meaning after them are read as they are, and stay in the line until
        they get one."""
        pairs = (item.rpartition("=") if "=" in item else (item, "", item) for item in _items(self.recode.text()))
        self._change(recode={theirs.strip(): ours.strip() for theirs, _, ours in pairs if theirs.strip()})

    def _take_points(self) -> None:
        points = _items(self.points.text())
        high = self._choices.low + len(points) - 1 if len(points) > 1 else self._choices.high
        self._change(points=points, high=high)


def _items(text: str) -> tuple[str, ...]:
    items = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return tuple(word for item in items if (word := item.strip()))
