"""How long a sort or a filter stalls the Endings page, with 12,000 endings of 400 words.

python -m benchmarks.endings

A stall is measured as in `large_study.py`.
"""

import gc
import os
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from benchmarks.large_study import Watch
from benchmarks.long_studies import long_stems
from surprise_annotator.operations.study import new_study
from surprise_annotator.study.codebook import default_codebook
from surprise_annotator.ui.kit import theme
from surprise_annotator.ui.kit.collector import keep_collections_short
from surprise_annotator.ui.lead.endings.listing import EXPLAINED
from surprise_annotator.ui.lead.window import StudyWindow
from tests.hands import click, click_row, turn_to, wait_for
from tests.rated import answered

STEMS, LIMIT_MS = 3000, 100


def measure(folder: Path) -> bool:
    _app = QApplication([])
    theme.start()
    study = new_study("Large", default_codebook(), long_stems(STEMS), [f"reader {n + 1}" for n in range(20)], 3)
    window = StudyWindow(answered(folder / "large.study", study))
    gc.freeze()
    keep_collections_short()
    window.show()
    page, watch = turn_to(window, "Endings"), Watch(window)
    wait_for(lambda: page.catalogue and watch.is_idle(), seconds=300)
    listing = page.listing
    print("| Action | Longest stall | Main thread's CPU | All threads' CPU | All done after |\n|---|--:|--:|--:|--:|")
    for name, column in {"stem": 1, "text": 3, "votes": 4, "a criterion": 8}.items():
        watch.step(f"Sort by {name}", partial(listing.table.sortByColumn, column, Qt.SortOrder.DescendingOrder))
    watch.step("Filter by source", partial(listing.source.setCurrentIndex, 1))
    watch.step("Show all", partial(click, page, "Show all"))
    for words in ("k", "keeper came", "in no ending", ""):
        watch.step(f"Search for “{words}”", partial(listing.search.setText, words))
    for question in EXPLAINED:
        watch.step(question, partial(click, page, question))
    longest = max(watch.stalls)
    watch.step("Open an ending", partial(click_row, listing.table, 0))
    watch.step("Star it", partial(click, page, "Star human"))
    window.close()
    print(f"Longest stall of a sort or a filter: {longest:.0f} ms, against a limit of {LIMIT_MS} ms.")
    return longest <= LIMIT_MS


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["SURPRISE_ANNOTATOR_HOME"] = f"{scratch}/home"
        sys.exit(not measure(Path(scratch)))
