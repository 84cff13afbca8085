"""Which round the dashboards show."""

from PySide6.QtWidgets import QComboBox, QWidget

from surprise_annotator.ui.page.results.study_analysis import StudyAnalysis


class RoundPicker(QComboBox):
    """Chooses the round to show. It stays hidden in a study of one round."""

    def __init__(self, analysis: StudyAnalysis, parent: QWidget) -> None:
        super().__init__(parent)
        self._analysis = analysis
        self.setAccessibleName("Round")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(220)
        self.activated.connect(lambda at: analysis.show_round(self.itemData(at)))
        analysis.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        study = self._analysis.workspace.study
        self.setVisible(bool(study.earlier))
        names = [study_round.round for study_round in study.rounds]
        if names != [self.itemData(at) for at in range(self.count())]:
            self.clear()
            for name in names:
                self.addItem(f"Round: {name}", name)
        if study.earlier:
            self.setCurrentIndex(self._analysis.round.number - 1)
