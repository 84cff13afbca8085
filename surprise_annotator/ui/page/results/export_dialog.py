"""The choices for a report."""

from PySide6.QtWidgets import QCheckBox, QDialog, QRadioButton, QWidget

from surprise_annotator.ui.kit.widgets import STRETCH, button, column, label, row

KINDS = {
    ".html": "Web page",
    ".pdf": "PDF",
    ".docx": "Word document",
    ".tex": "LaTeX, with a folder of figures",
    ".xlsx": "Excel workbook",
}


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export report")
        self._kinds = {suffix: QRadioButton(name) for suffix, name in KINDS.items()}
        self.names = QCheckBox("Show annotators’ names and comments")
        self.bundle = QCheckBox("Add a folder of data for a repository")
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
                row(STRETCH, button("Cancel", self.reject), save),
                margin=16,
            )
        )
        self._kinds[".html"].setChecked(True)

    @property
    def suffix(self) -> str:
        return next(suffix for suffix, choice in self._kinds.items() if choice.isChecked())
