"""The small dialogs of the Columns page, for an id that is not simply one column."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QComboBox, QDialog, QLineEdit, QRadioButton, QWidget

from surprise_annotator.ui.kit.checklist import Checklist
from surprise_annotator.ui.kit.form_dialog import FormDialog
from surprise_annotator.ui.kit.widgets import STRETCH, boxed, button, column, label, named, row


class SeveralColumns(QDialog):
    def __init__(self, parent: QWidget, title: str, headings: Sequence[str], may_join: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.headings = Checklist("Columns")
        self.headings.offer(list(dict.fromkeys(headings)), ())
        apart = QRadioButton(f"Each column is for another {'annotator' if title == 'Annotator' else 'ending'}")
        apart.setChecked(True)
        self._joined = QRadioButton("Together they make one name, such as a model and its prompt")
        ways = boxed(column(apart, self._joined))
        buttons = row(STRETCH, button("Cancel", self.reject), button("Use these", self.accept, "primary"))
        self.setLayout(column(label(f"{title}: tick the columns", "heading"), self.headings, ways, buttons, margin=16))
        ways.setVisible(may_join)

    @property
    def named(self) -> str:
        return ("+" if self._joined.isChecked() else ",").join(self.headings.ticked())


class OneColumn(FormDialog):
    """A dialog that asks for a column, and for a line or two of text about it. `lines` has each line's caption and
    hint."""

    def __init__(
        self, parent: QWidget, title: str, about: str, headings: Sequence[str], lines: Mapping[str, str]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(480)
        self.heading = named(QComboBox(), "Column")
        self.heading.addItems(list(dict.fromkeys(headings)))
        self.lines = [named(QLineEdit(placeholderText=hint), caption) for caption, hint in lines.items()]
        self._use = button("Use this", self.accept, "primary")
        self._use.setDefault(True)
        asked = [column(label(widget.accessibleName()), widget, spacing=2) for widget in (self.heading, *self.lines)]
        buttons = row(STRETCH, button("Cancel", self.reject), self._use)
        self.setLayout(column(label(title, "heading"), label(about, wrap=True), *asked, buttons, margin=16))
        for line in self.lines:
            line.textChanged.connect(self._check)
        self._check()

    def _check(self) -> None:
        self._use.setEnabled(all(line.text().strip() for line in self.lines))

    def ask(self, chosen: Mapping[str, str]) -> dict[str, str] | None:
        """The column's heading with its lines, parted by commas, or None if the lead cancels."""
        for heading, text in chosen.items():
            self.heading.setCurrentText(heading)
            for line, own in zip(self.lines, text.split(",", len(self.lines) - 1), strict=False):
                line.setText(own)
        answer = None
        if self.exec():
            answer = {self.heading.currentText(): ",".join(line.text().strip() for line in self.lines)}
        self.deleteLater()
        return answer


def ask_split(parent: QWidget, headings: Sequence[str], chosen: Mapping[str, str], name: str) -> dict[str, str] | None:
    about = (
        "Write the cell with {stem_id}, {source} or {annotator} in place of each id, and {} for any part to pass "
        "over. For s1_human, that is {stem_id}_{source}."
    )
    dialog = OneColumn(parent, "Several ids in one column", about, headings, {"Pattern": ""})
    dialog.lines[0].setText("{stem_id}_{" + ("source" if name == "stem_id" else name) + "}")
    return dialog.ask(chosen)


def ask_key(parent: QWidget, headings: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str] | None:
    about = "In a blinded sheet the headings give only two positions, and one column says where a source stood."
    lines = {"The source whose position it gives": "such as human", "The other source": "such as gpt4"}
    return OneColumn(parent, "The key to a blinded sheet", about, headings, lines).ask(chosen)
