"""Why something is excluded: one of the usual reasons, or the lead's own words."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QLineEdit


class ReasonBox(QComboBox):
    def __init__(self, usual: Sequence[str]) -> None:
        super().__init__()
        self.setAccessibleName("Reason")
        self.setLineEdit(QLineEdit(placeholderText="Choose a reason, or type one that names nobody"))
        self.setCompleter(None)  # type: ignore[arg-type]
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.addItems(usual)
        self.setCurrentIndex(-1)
