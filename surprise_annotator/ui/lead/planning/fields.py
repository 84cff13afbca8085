"""Numbers that the plan fills in until the lead types another."""

from PySide6.QtWidgets import QLineEdit

from surprise_annotator.errors import Refused
from surprise_annotator.ui.kit.widgets import tooltip


class NumberField(QLineEdit):
    """A field that shows the number that the plan uses. Emptying it brings the plan's own number back."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(tooltip(f"{tip} Empty the field to go back to the plan’s own number."))
        self._typed, self._suggested = "", ""
        self.textEdited.connect(self._take)
        self.editingFinished.connect(self._fill)

    def value(self) -> float | None:
        """What the lead typed, if anything."""
        if not self._typed:
            return None
        try:
            return float(self._typed.replace(",", "."))
        except ValueError:
            raise self._refusal("a number") from None

    def suggest(self, text: str) -> None:
        if self._typed:
            return
        self._suggested = text
        # Somebody who has just emptied the field is about to type in it.
        if self.text() or not self.hasFocus():
            self._fill()

    def _refusal(self, kind: str) -> Refused:
        return Refused(f"{self.accessibleName().partition(' (')[0]}: “{self._typed}” is not {kind}.")

    def _take(self, text: str) -> None:
        self._typed = text.strip()

    def _fill(self) -> None:
        if not self._typed and self.text() != self._suggested:
            self.setText(self._suggested)


class CountField(NumberField):
    def value(self) -> int | None:
        digits = self._typed.replace(",", "").replace(" ", "")
        if self._typed and not (digits.isdecimal() and len(digits) < 10):
            raise self._refusal("a whole number")
        return int(digits) if self._typed else None
