"""A stem shaded by how many people marked each passage as a clue to one ending."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QColor, QHelpEvent
from PySide6.QtWidgets import QToolTip, QWidget

from surprise_annotator.study.clues import Clues, Span, depths
from surprise_annotator.text.words import counted
from surprise_annotator.ui.kit import theme
from surprise_annotator.ui.kit.marked_prose import MarkedProse, look
from surprise_annotator.ui.kit.widgets import column, label

PALEST = 0.22  # so that one person in many still shows
LEGEND_STEPS = 6


def shade(people: int, of: int) -> str:
    """The marker's colour, thinned with the paper's."""
    colours = theme.colours()
    paper, marker = QColor(colours.paper), QColor(colours.marker)
    share = PALEST + (1 - PALEST) * people / of
    pairs = (paper.red(), marker.red()), (paper.green(), marker.green()), (paper.blue(), marker.blue())
    red, green, blue = (round(pale + share * (deep - pale)) for pale, deep in pairs)
    return QColor(red, green, blue).name()


class ShadedStem(QWidget):
    """A stem shaded by its clues. It names nobody and no source, so a meeting may look at it. Call `show_clues` again
    when the theme changes."""

    def __init__(self, size: int = 15) -> None:
        super().__init__()
        self.depths: list[tuple[Span, int]] = []
        self._people = 0
        self.prose = MarkedProse("The stem, shaded by clues", size)
        self.prose.viewport().installEventFilter(self)
        self.legend = label(wrap=True)
        self.legend.setTextFormat(self.legend.textFormat().RichText)  # of our own words alone
        self.legend.setContentsMargins(10, 2, 10, 4)
        self.setLayout(column(self.prose, self.legend, spacing=2))

    def show_clues(self, stem: str, marked: Sequence[Clues]) -> None:
        """Shade the stem. `marked` has each person's clues to one ending, as `tasks.ballot.markings` gives them."""
        self.depths, self._people = depths(marked), len(marked)
        self.prose.set_text(stem)
        self.prose.mark((start, end, look(shade(people, len(marked)))) for (start, end), people in self.depths)
        self.legend.setText(self._legend())
        deepest = sorted(self.depths, key=lambda depth: -depth[1])[:3]
        spoken = [f"{people} of {len(marked)} marked: {stem[start:end]}" for (start, end), people in deepest]
        self.prose.setAccessibleDescription(" ".join(spoken))
        if deepest:
            self.prose.scroll_to(deepest[0][0][0])

    def _legend(self) -> str:
        people = self._people
        if not self.depths:
            return (
                f"None of {counted(people, 'annotator')} marked a clue." if people else "Nobody has marked this stem."
            )
        steps = sorted({1 + round(step * (people - 1) / (LEGEND_STEPS - 1)) for step in range(LEGEND_STEPS)})
        swatches = "".join(f"<span style='background: {shade(n, people)}'>&nbsp; {n} &nbsp;</span>" for n in steps)
        return f"Marked by {swatches} of {counted(people, 'annotator')}"

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or not self.depths:
            return False
        at = self.prose.position_at(event.pos())
        people = next((people for (start, end), people in self.depths if start <= at < end), 0)
        QToolTip.showText(event.globalPos(), f"Marked by {people} of {self._people}" if people else "", self)
        return True
