"""What the lead asks of a plan."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from surprise_annotator.analysis.planning import options as limits
from surprise_annotator.analysis.planning.options import SOURCE_GAP, PlanOptions
from surprise_annotator.analysis.planning.results import Assumption, Plan
from surprise_annotator.errors import Refused
from surprise_annotator.ui.kit.widgets import STRETCH, ElidedLabel, column, label, named, tooltip

NAME_WIDTH, FIELD_WIDTH = 144, 88
EVERYBODY = 0


class _Number(QLineEdit):
    """A number that may be left empty. It then shows, greyed, the one that the plan uses."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(tooltip(tip))

    def value(self) -> float | None:
        typed = self.text().strip()
        if not typed:
            return None
        try:
            return float(typed.replace(",", "."))
        except ValueError:
            raise Refused(f"{self.accessibleName()}: “{typed}” is not a number.") from None

    def suggest(self, assumption: Assumption, form: str = ".2f") -> None:
        """While the field holds a number, the plan does not say which it would use without."""
        self.setPlaceholderText("" if self.text().strip() else format(assumption.value, form))


class _Count(_Number):
    def value(self) -> int | None:
        typed = self.text().strip()
        digits = typed.replace(",", "").replace(" ", "")
        if typed and not (digits.isdecimal() and len(digits) < 10):
            raise Refused(f"{self.accessibleName()}: “{typed}” is not a whole number.")
        return int(digits) if typed else None


def _spin(name: str, low: int, high: int, value: int, suffix: str = "") -> QSpinBox:
    return named(QSpinBox(minimum=low, maximum=high, value=value, suffix=suffix), name)


class PlanForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.stems = _spin("Stems", limits.MIN_STEMS, limits.MAX_STEMS, 30)
        self.annotators = _spin("Annotators", 1, limits.MAX_ANNOTATORS, 4)
        self.per_stem = _spin("Readers of a stem", EVERYBODY, limits.MAX_ANNOTATORS, EVERYBODY)
        self.per_stem.setSpecialValueText("All")
        self.endings = _Count("Endings of a stem", "Each is from another source.")
        self.power = _spin("Power wanted", 50, 99, round(100 * PlanOptions.power), "%")
        self.target = named(QComboBox(), "Effects that must have that power")
        self.target.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.target.addItem("For every sizeable effect")
        self.target.setToolTip(
            f"Sizeable is an odds ratio of {limits.NOTABLE_ODDS_RATIO} or more per point of five, either way."
        )
        self.words = _Count("Words to read", "In a stem with all its endings.")
        self.minutes = _Number("Minutes for a stem", "To read it, rate its endings and vote.")
        self.training = _spin("Training", 0, limits.MAX_MINUTES, round(PlanOptions.training_minutes), " min")
        self.rate = _Number("Pay for an hour", "In any currency.")
        self.rate.setPlaceholderText(f"{PlanOptions.rate:g}")
        self.taste_sd = _Number("Taste SD", "How far a reader’s own log-odds lie from the average, per point of five.")
        self.ending_sd = _Number("Ending SD", "The spread, in log-odds, of an ending’s appeal beyond its ratings.")
        self.gap = _Number("Gap between sources", "How often one source beats another: 0.6 is 60 to 40.")
        self.odds_ratios: dict[str, _Number] = {}
        self._names: Mapping[str, str] = {}
        self._effects = self._rows()
        self.target.currentIndexChanged.connect(self.changed)
        self.setLayout(
            column(
                label("Design", "heading"),
                self._rows(self.stems, self.annotators, self.per_stem, self.endings, self.power),
                self.target,
                label("Time and pay", "heading"),
                self._rows(self.words, self.minutes, self.training, self.rate),
                label("Assumptions", "heading"),
                self._rows(self.taste_sd, self.ending_sd, self.gap),
                label("Odds ratios per point", "heading"),
                self._effects,
                STRETCH,
                margin=10,
            )
        )

    def options(self) -> PlanOptions:
        """Raises `Refused` for what cannot be planned."""
        rate, target = self.rate.value(), self.target.currentData()
        ratios = {key: field.value() for key, field in self.odds_ratios.items()}
        return PlanOptions(
            stems=self.stems.value(),
            annotators=self.annotators.value(),
            per_stem=self.per_stem.value() or None,
            endings=self.endings.value(),
            taste_sd=self.taste_sd.value(),
            ending_sd=self.ending_sd.value(),
            gap=self.gap.value(),
            odds_ratios={key: ratio for key, ratio in ratios.items() if ratio is not None},
            power=self.power.value() / 100,
            targets=(target,) if target else (),
            words=self.words.value(),
            minutes=self.minutes.value(),
            training_minutes=self.training.value(),
            rate=PlanOptions.rate if rate is None else rate,
        )

    def offer_criteria(self, names: Mapping[str, str]) -> None:
        """What was typed or chosen for other criteria is dropped."""
        if names == self._names:
            return
        self._names = names
        while self._effects.rowCount():
            self._effects.removeRow(0)
        self.odds_ratios = {key: _Number(name, "1 is no effect.") for key, name in names.items()}
        for field in self.odds_ratios.values():
            self._add(self._effects, field)
        self.target.blockSignals(True)
        self.target.setCurrentIndex(0)
        while self.target.count() > 1:
            self.target.removeItem(1)
        for key, name in {**names, SOURCE_GAP: "the gap between sources"}.items():
            self.target.addItem(f"For {name}", key)
        self.target.blockSignals(False)

    def show_assumed(self, plan: Plan) -> None:
        assumed = plan.assumptions
        self.endings.setPlaceholderText("" if self.endings.text().strip() else str(assumed.endings))
        self.words.suggest(assumed.words, ".0f")
        self.minutes.suggest(assumed.minutes, ".1f")
        self.taste_sd.suggest(assumed.taste_sd)
        self.ending_sd.suggest(assumed.ending_sd)
        self.gap.suggest(assumed.gap)
        for key, field in self.odds_ratios.items():
            field.suggest(assumed.odds_ratios[key], ".2f" if assumed.points < 20 else ".4f")

    def _rows(self, *fields: QSpinBox | QLineEdit) -> QFormLayout:
        rows = QFormLayout()
        rows.setVerticalSpacing(4)
        for field in fields:
            self._add(rows, field)
        return rows

    def _add(self, rows: QFormLayout, field: QSpinBox | QLineEdit) -> None:
        field.setFixedWidth(FIELD_WIDTH)
        field.textChanged.connect(self.changed)
        name = ElidedLabel(field.accessibleName())
        name.setFixedWidth(NAME_WIDTH)
        rows.addRow(name, field)
