"""The dashboard of clues: each stem shaded ending by ending, and the results over all stems."""

from collections import defaultdict
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QTabWidget

from surprise_annotator.study.clues import Clues
from surprise_annotator.study.model import Study
from surprise_annotator.study.stems import Stem
from surprise_annotator.tasks.ballot.answers import CLUES
from surprise_annotator.tasks.ballot.markings import Marking, markings
from surprise_annotator.ui.kit.prose import Prose
from surprise_annotator.ui.kit.widgets import boxed, column, label, named, row
from surprise_annotator.ui.lead.shaded_stem import ShadedStem
from surprise_annotator.ui.page.results.dashboard import Dashboard
from surprise_annotator.ui.page.results.live_analysis import LiveAnalysis
from surprise_annotator.ui.page.workspace import Workspace


class CluesPage(Dashboard):
    title = "Clues"
    shows_resampling = False

    def __init__(self, analysis: LiveAnalysis, workspace: Workspace) -> None:
        super().__init__(analysis)
        self._workspace = workspace
        self._stems: list[Stem] = []
        self._marked: dict[tuple[str, str], list[Clues]] = {}  # by stem and source
        self.stem, self.source = named(QComboBox(), "Stem"), named(QComboBox(), "Ending")
        for box in (self.stem, self.source):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.stem.currentIndexChanged.connect(self._show_stem)
        self.source.currentIndexChanged.connect(self._show_ending)
        self.shaded = ShadedStem()
        self.ending = Prose("The ending", 15)
        left = column(row(label("Stem"), self.stem, grow=self.stem), boxed(column(self.shaded, margin=3), "card"))
        right = column(
            row(label("Ending"), self.source, grow=self.source), boxed(column(self.ending, margin=3), "card")
        )
        by_stem = row(left, right, spacing=12)
        by_stem.setContentsMargins(0, 8, 0, 0)
        by_stem.setStretch(0, 4)
        by_stem.setStretch(1, 3)
        self.body.removeWidget(self.view)
        self.tabs = named(QTabWidget(documentMode=True), "Views of the clues")
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.addTab(self.view, "By source")
        self._by_stem = boxed(by_stem)
        self.tabs.addTab(self._by_stem, "In the stems")
        self.body.addWidget(self.tabs, 1)
        workspace.changed.connect(self.outdate)

    def wanted(self) -> bool:
        return any(field in CLUES for field in self._workspace.log.fields)

    def refresh(self) -> None:
        super().refresh()
        dataset = self.analysis.dataset
        if dataset is None or dataset.study is None:
            self._by_stem.setEnabled(False)
            return
        job, show = partial(markings, dataset.study, dataset.log), partial(self._show_markings, dataset.study)
        self._workspace.work_out(self, job, show, lambda: self._by_stem.setEnabled(False))

    def _show_markings(self, study: Study, found: list[Marking]) -> None:
        self._marked = defaultdict(list)
        for each in found:
            if each.annotator not in self.analysis.options.exclude:
                self._marked[each.stem_id, each.source].append(each.clues)
        marked_stems = {stem_id for stem_id, _ in self._marked}
        self._stems = [stem for stem in study.stems if stem.id in marked_stems]
        self._by_stem.setEnabled(bool(self._stems))
        _refill(self.stem, {stem.id: stem.title or stem.id for stem in self._stems})
        self._show_stem()
        if not self._stems:
            self.view.withdraw("No ballot that counts has any clues yet.")

    def _show_stem(self) -> None:
        sources = self._stems[self.stem.currentIndex()].sources if self._stems else ()
        _refill(self.source, {source: source for source in sources})
        self._show_ending()

    def _show_ending(self) -> None:
        if not self._stems:
            self.shaded.show_clues("", [])
            self.ending.set_text("")
            return
        stem, source = self._stems[self.stem.currentIndex()], self.source.currentData()
        self.shaded.show_clues(stem.text, self._marked[stem.id, source])
        self.ending.set_text(stem.ending(source).text)


def _refill(box: QComboBox, names: dict[str, str]) -> None:
    """List these names, and keep the choice if its key is still among them."""
    chosen = box.currentData()
    with QSignalBlocker(box):
        box.clear()
        for key, name in names.items():
            box.addItem(name, key)
        box.setCurrentIndex(max(0, box.findData(chosen)))
