"""The dashboard of the card game."""

from surprise_annotator.ui.page.results.live_analysis import LiveAnalysis
from surprise_annotator.ui.page.task_pages import ResultsPage
from surprise_annotator.ui.page.workspace import Workspace


class GameResultsPage(ResultsPage):
    title = "Game results"
    shows_resampling = True

    def __init__(self, analysis: LiveAnalysis, workspace: Workspace) -> None:
        super().__init__(analysis, workspace)
        self._options.hide()

    def wanted(self) -> bool:
        return bool(self.workspace.study.players)
