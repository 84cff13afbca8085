"""The dashboard of consent and questions."""

from surprise_annotator.tasks.questions.kind import QUESTIONS
from surprise_annotator.tasks.questions.replies import known_tasks
from surprise_annotator.ui.kit import dialogs
from surprise_annotator.ui.kit.widgets import button
from surprise_annotator.ui.page.results.live_analysis import LiveAnalysis
from surprise_annotator.ui.page.task_pages import ResultsPage
from surprise_annotator.ui.page.workspace import Workspace

TABLES = "CSV (*.csv);;Excel (*.xlsx);;JSON Lines (*.jsonl)"


class AnswersPage(ResultsPage):
    title = "Answers"

    def __init__(self, analysis: LiveAnalysis, workspace: Workspace) -> None:
        super().__init__(analysis, workspace)
        export = button("Export answers…", self._export_answers, tip="Row by row, with names and free text")
        self.tools.insertWidget(self.tools.count() - 1, export)

    def wanted(self) -> bool:
        rounds, log = self.workspace.study.rounds, self.workspace.log
        return any(QUESTIONS.is_used(study_round) or study_round.questionnaire for study_round in rounds) or bool(
            known_tasks(log)
        )

    def _export_answers(self) -> None:
        path, shown = self.workspace.path, self.analysis.dataset
        round_name = shown.study.round if shown and shown.study else None
        if not (target := dialogs.choose_target(self, "Export answers", path.with_name("answers.csv"), TABLES)):
            return

        def write(_: object) -> str:
            from surprise_annotator.operations.exchange.export import export_study

            return str(export_study(path, target, "questions", round_name))

        self.workspace.run(write, self.workspace.noticed.emit)
