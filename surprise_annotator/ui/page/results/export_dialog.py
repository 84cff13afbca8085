"""The choices for a report."""

from PySide6.QtGui import QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCheckBox, QDialog, QRadioButton, QTextEdit, QWidget

from surprise_annotator.operations.exchange.typed_texts import Remedy
from surprise_annotator.ui.kit import sizing
from surprise_annotator.ui.kit.widgets import STRETCH, button, column, label, named, row
from surprise_annotator.ui.page.results.live_analysis import LiveAnalysis
from surprise_annotator.ui.page.results.study_analysis import StudyAnalysis
from surprise_annotator.ui.page.reword_dialog import offer_rewording

KINDS = {
    ".html": "Web page",
    ".pdf": "PDF",
    ".docx": "Word document",
    ".tex": "LaTeX, with a folder of figures",
    ".xlsx": "Excel workbook",
}


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, analysis: LiveAnalysis) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export report")
        self._kinds = {suffix: QRadioButton(name) for suffix, name in KINDS.items()}
        self.names = QCheckBox("Show annotators’ names and comments")
        self.bundle = QCheckBox("Add a folder of data for a repository")
        self._analysis = analysis
        self._reword = button("Reword…", self._offer_rewording)
        self._reword.setEnabled(isinstance(analysis, StudyAnalysis))
        self.typed = named(QTextEdit(readOnly=True, tabChangesFocus=True), "Typed texts that go out")
        self.names.toggled.connect(self._show_texts)
        self._show_texts()
        save = button("Save…", self.accept, "primary")
        save.setDefault(True)
        choices = column(
            label("Format", "heading"),
            *self._kinds.values(),
            label("Contents", "heading"),
            label("The report follows the dashboards’ options.\nAnnotators appear under codes.", "muted"),
            self.names,
            self.bundle,
            STRETCH,
        )
        texts = column(
            label("Typed texts that go out", "heading"),
            label("Read them once more, as a nickname cannot be recognised.", "muted"),
            self.typed,
            row(self._reword, STRETCH),
            grow=self.typed,
        )
        body = row(choices, texts, spacing=28, grow=texts)
        self.setLayout(column(body, row(STRETCH, button("Cancel", self.reject), save), margin=16, grow=body))
        sizing.fit(self, 940, 540)
        self._kinds[".html"].setChecked(True)

    def _show_texts(self) -> None:
        """Those that are withheld come first, as the lead may want to reword them."""
        self.typed.clear()
        cursor, bold = QTextCursor(self.typed.document()), QTextCharFormat()
        bold.setFontWeight(QFont.Weight.Bold)
        for typed in sorted(self._analysis.typed_texts(), key=lambda typed: not typed.names):
            heading = typed.warning if typed.names and not self.names.isChecked() else typed.heading
            cursor.insertText(f"{heading}\n", bold)
            cursor.insertText(f"{typed.text}\n\n", QTextCharFormat())
        self.typed.moveCursor(QTextCursor.MoveOperation.Start)

    def _offer_rewording(self) -> None:
        assert isinstance(self._analysis, StudyAnalysis)
        texts = [typed for typed in self._analysis.typed_texts() if typed.remedy is Remedy.REWORD]
        texts.sort(key=lambda typed: not typed.names)
        about = "What you change here is changed in the study. Empty a note to delete it."
        offer_rewording(self, self._analysis.workspace, about, texts)
        self._show_texts()

    @property
    def suffix(self) -> str:
        return next(suffix for suffix, choice in self._kinds.items() if choice.isChecked())
