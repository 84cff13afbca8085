"""The choices for a report."""

from collections.abc import Sequence

from PySide6.QtGui import QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCheckBox, QDialog, QRadioButton, QTextEdit, QWidget

from surprise_annotator.operations.exchange.typed_texts import Typed
from surprise_annotator.ui.kit.widgets import STRETCH, button, column, label, named, row

KINDS = {
    ".html": "Web page",
    ".pdf": "PDF",
    ".docx": "Word document",
    ".tex": "LaTeX, with a folder of figures",
    ".xlsx": "Excel workbook",
}


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, texts: Sequence[Typed]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export report")
        self._kinds = {suffix: QRadioButton(name) for suffix, name in KINDS.items()}
        self.names = QCheckBox("Show annotators’ names and comments")
        self.bundle = QCheckBox("Add a folder of data for a repository")
        self._texts = texts
        self.typed = named(QTextEdit(readOnly=True, tabChangesFocus=True), "Your own words in the report")
        self.names.toggled.connect(self._show_texts)
        self._show_texts()
        save = button("Save…", self.accept, "primary")
        save.setDefault(True)
        self.setLayout(
            column(
                label("Format", "heading"),
                *self._kinds.values(),
                label("Contents", "heading"),
                label("The report follows the dashboards’ options. Annotators appear under codes.", "muted"),
                self.names,
                self.bundle,
                label("Your own words in the report", "heading"),
                label("Read them once more, as a nickname or a description cannot be recognised.", "muted"),
                self.typed,
                row(STRETCH, button("Cancel", self.reject), save),
                margin=16,
                grow=self.typed,
            )
        )
        self.resize(620, 580)
        self._kinds[".html"].setChecked(True)

    def _show_texts(self) -> None:
        """Those that are withheld come first, as the lead may want to reword them."""
        self.typed.clear()
        cursor, bold = QTextCursor(self.typed.document()), QTextCharFormat()
        bold.setFontWeight(QFont.Weight.Bold)
        for typed in sorted(self._texts, key=lambda typed: not typed.names):
            heading = typed.place[0].upper() + typed.place[1:]
            if typed.names and not self.names.isChecked():
                heading += f" is withheld until you reword it, as {typed.quoted_names} may name somebody"
            cursor.insertText(f"{heading}:\n", bold)
            cursor.insertText(f"{typed.text}\n\n", QTextCharFormat())
        self.typed.moveCursor(QTextCursor.MoveOperation.Start)

    @property
    def suffix(self) -> str:
        return next(suffix for suffix, choice in self._kinds.items() if choice.isChecked())
