"""Reading a stem passage by passage, before its endings."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QResizeEvent, QTextBlock, QTextCursor
from PySide6.QtWidgets import QFrame, QScrollArea, QSlider, QTextEdit, QWidget

from surprise_annotator.study.cards import SUSPENSE
from surprise_annotator.study.passages import POINTS
from surprise_annotator.tasks.passages.sitting import PassagesSitting
from surprise_annotator.ui.kit.keys import ENTER, is_shortcut, typed_digit
from surprise_annotator.ui.kit.prose import Prose, paragraphs
from surprise_annotator.ui.kit.scale import SUSPENSE_POINTS, Scale
from surprise_annotator.ui.kit.widgets import STRETCH, announce, boxed, button, clear, column, label, row, set_kind

ASK = "How much suspense do you feel now?"
NOTCH = 5  # points, for an arrow key or a slider
GREYED = "#85827b"  # earlier passages, in light and dark
SUSPENSE_ROW = -1  # the options' rows count from 0


class _Option(QFrame):
    chosen = Signal()

    def __init__(self, text: str) -> None:
        super().__init__()
        self.points = label("", "heading")
        self.points.setFixedWidth(38)
        self.points.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, POINTS // NOTCH)  # or one drag would save a hundred answers
        self.slider.setPageStep(2)
        self.slider.setFixedWidth(170)
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.slider.setAccessibleName(text)
        self.slider.sliderPressed.connect(self.chosen)
        name = label(text, wrap=True)
        name.setMinimumWidth(80)
        self.setLayout(row(name, self.slider, self.points, margin=7, grow=name))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit()


class PassagesView(QWidget):
    """The story so far, and the questions on it. It holds no later text, so there is nothing to scroll ahead to."""

    answered = Signal()  # there are new answers to save
    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.sitting: PassagesSitting
        self.row = SUSPENSE_ROW
        self._typed = ""
        self.prose = Prose("The story so far")
        self.prose.reach_by_tab()
        self.heading = label("", "title")
        self.question = label("", "heading", wrap=True)
        self.scale = Scale("Suspense", SUSPENSE_POINTS)
        self.scale.chosen.connect(self._rate)
        self._ask = label("", "heading")
        self._suspense = boxed(column(self._ask, self.scale, margin=10))
        self.options: list[_Option] = []
        self._option_rows = column(spacing=4)
        self._spread = label(f"Spread {POINTS} points by how likely each answer seems now.", "muted", wrap=True)
        self.keys = label("", "muted", wrap=True)
        self.next = button("", self._go_on, "primary")
        asked = QScrollArea(widgetResizable=True)
        asked.setFrameShape(QFrame.Shape.NoFrame)
        asked.setWidget(
            boxed(column(self._suspense, self.question, self._spread, self._option_rows, STRETCH, spacing=10))
        )
        for control in (asked, self.next, *self.scale.buttons):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        side = boxed(column(self.heading, asked, self.keys, self.next, spacing=10, grow=asked))
        side.setFixedWidth(560)
        text = boxed(column(self.prose, margin=4), "card")
        self.setLayout(row(text, side, spacing=16, grow=text))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Reading passage by passage")

    def begin(self, sitting: PassagesSitting) -> None:
        self.sitting = sitting
        question = sitting.question
        clear(self._option_rows)
        self.options = [_Option(text) for text in (question.options if question else ())]
        for number, option in enumerate(self.options):
            option.slider.valueChanged.connect(lambda notches, at=number: self._slide(at, notches * NOTCH))
            option.chosen.connect(partial(self._go_to, number))
            self._option_rows.addWidget(option)
        self.question.setText(question.text if question else "")
        self._spread.setVisible(bool(question))
        beliefs = " ↑ ↓ choose an answer; type its points, or use ← →." if question else ""
        self.keys.setText(f"1–5 rate suspense.{beliefs} Space turns the page. Once you go on, an answer is final.")
        self._show_passage()
        self.setFocus()

    def take_key(self, event: QKeyEvent) -> None:
        key, digit = event.key(), typed_digit(event)
        if is_shortcut(event):
            return
        if digit is not None and self.row == SUSPENSE_ROW:
            if digit in SUSPENSE:
                self._rate(digit)
        elif digit is not None:
            typed = f"{self._typed}{digit}"
            self._type(typed if int(typed) <= POINTS else str(digit))  # a digit too many starts a new number
        elif key == Qt.Key.Key_Backspace and self.row != SUSPENSE_ROW:
            self._type(self._typed[:-1])
        elif key == Qt.Key.Key_Up:
            self._go_to(max(self.row - 1, SUSPENSE_ROW))
        elif key == Qt.Key.Key_Down:
            self._go_to(min(self.row + 1, len(self.options) - 1))
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._nudge(1 if key == Qt.Key.Key_Right else -1)
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, Qt.Key.Key_Space):
            back = key == Qt.Key.Key_PageUp or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.prose.turn_page(-1 if back else 1)
        elif key in ENTER and not event.isAutoRepeat():
            self._go_on()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scroll_to_passage()

    def _rate(self, suspense: int) -> None:
        self.sitting.rate(suspense)
        self.answered.emit()
        self._go_to(0 if self.options else SUSPENSE_ROW)

    def _nudge(self, by: int) -> None:
        reaction = self.sitting.reaction
        if self.row == SUSPENSE_ROW:
            suspense = (reaction.suspense or 0) + by
            self.sitting.rate(min(max(suspense, SUSPENSE[0]), SUSPENSE[-1]))
            self.answered.emit()
            self._show_answer()
        else:
            points = reaction.beliefs[self.row] + by * NOTCH
            self._slide(self.row, min(max(points, 0), POINTS))

    def _type(self, digits: str) -> None:
        self._slide(self.row, int(digits or 0))
        self._typed = digits.lstrip("0")

    def _slide(self, option: int, points: int) -> None:
        self.sitting.believe(option, points)
        self.answered.emit()
        self._go_to(option)

    def _go_to(self, index: int) -> None:
        self.row = index
        self._typed = ""
        self._show_answer()

    def _go_on(self) -> None:
        if not self.sitting.go_on():
            self._go_to(SUSPENSE_ROW)
            set_kind(self._suspense, "alarm")
            self._ask.setText(f"{ASK} Answer this to go on.")
            return
        self.answered.emit()
        if self.sitting.finished:
            self.finished.emit()
        else:
            self._show_passage()

    def _show_passage(self) -> None:
        sitting = self.sitting
        self.heading.setText(f"Passage {sitting.passage} of {sitting.count}")
        self.next.setText(
            "Go on to the endings (Enter)" if sitting.passage == sitting.count else "Next passage (Enter)"
        )
        self.prose.set_text(*sitting.visible)
        earlier = QTextEdit.ExtraSelection()
        earlier.cursor = QTextCursor(self.prose.document())
        earlier.cursor.setPosition(self._passage_start().position(), QTextCursor.MoveMode.KeepAnchor)
        earlier.format.setForeground(QColor(GREYED))
        self.prose.setExtraSelections([earlier])
        self._scroll_to_passage()
        announce(self, f"{self.heading.text()}. {sitting.visible[-1]}")
        self._go_to(SUSPENSE_ROW)

    def _passage_start(self) -> QTextBlock:
        own = len(paragraphs(self.sitting.visible[-1]))
        return self.prose.document().findBlockByNumber(self.prose.document().blockCount() - own)

    def _scroll_to_passage(self) -> None:
        if self.prose.text:
            layout = self.prose.document().documentLayout()
            layout.documentSize()  # finishes the layout, so that the scroll bar has its range
            self.prose.verticalScrollBar().setValue(round(layout.blockBoundingRect(self._passage_start()).top()) - 70)

    def _show_answer(self) -> None:
        reaction = self.sitting.reaction
        self._ask.setText(ASK)
        self.scale.show_point(reaction.suspense)
        set_kind(self._suspense, "notice" if self.row == SUSPENSE_ROW else "card")
        for number, (option, points) in enumerate(zip(self.options, reaction.beliefs, strict=True)):
            with QSignalBlocker(option.slider):
                option.slider.setValue(round(points / NOTCH))
            option.points.setText(str(points))
            set_kind(option, "notice" if number == self.row else "card")
        if self.row == SUSPENSE_ROW:
            announce(self, f"{ASK} {reaction.suspense or 'Press 1 to 5'}.")
        else:
            answer = self.options[self.row].slider.accessibleName()
            announce(self, f"{self.question.text()} {answer}: {reaction.beliefs[self.row]} points.")
