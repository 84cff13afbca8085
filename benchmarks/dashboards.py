"""How long the event loop stalls while the dashboards open a study of 300 stems and 8 simulated annotators.

    python -m benchmarks.dashboards

The window runs in a process of its own, so that loading the statistics libraries is part of what is measured. The
times until a figure and until the final results are CPU seconds. After an option changes, the target for those is 2 s.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from surprise_annotator.analysis.options import Options
from surprise_annotator.ui.kit import theme
from surprise_annotator.ui.lead import contents
from surprise_annotator.ui.lead.dashboards.pages import study_dashboards
from surprise_annotator.ui.lead.pages_window import PagesWindow
from surprise_annotator.ui.page.results.study_analysis import StudyAnalysis
from surprise_annotator.ui.page.workspace import Workspace

STEMS, ANNOTATORS, LIMIT_MS = 300, 8, 200


def measure(path: Path) -> bool:
    app = QApplication([])
    theme.start()
    workspace, window = Workspace(path), PagesWindow("Benchmark", contents.OF_A_STUDY)
    pages = {page.title: page for page in study_dashboards(StudyAnalysis(workspace))}
    for page in pages.values():
        window.add_page(page)
    analysis = pages["Agreement"].analysis
    stalls = []

    def step(name: str, title: str, action: Callable[[], object] = lambda: None) -> None:
        """Do `action`, turn to a page, and keep repainting it until all work is over."""
        page, loop, timer = pages[title], QEventLoop(), QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        ticks, figure, resampled = [time.perf_counter()], [], []
        began = time.process_time()

        def tick() -> None:
            ticks.append(time.perf_counter())
            if page.view.sections and any(not v.picture.pixmap().isNull() for v in page.view.charts.values()):
                figure.append(time.process_time() - began)
            if analysis.complete and page.shows_resampling:
                resampled.append(time.process_time() - began)
            if len(ticks) % 20 == 0:
                window.update()
            if figure and not (analysis.worker.busy or page.view.worker.busy):
                loop.quit()

        timer.timeout.connect(tick)
        timer.start()
        QTimer.singleShot(0, lambda: (action(), window.go_to(title)))
        loop.exec()
        stalls.append(1000 * max(later - earlier for earlier, later in pairwise(ticks)))
        ended = f"{resampled[0]:.1f} s" if resampled and resampled[0] > figure[0] else ""
        print(f"| {name} | {stalls[-1]:.0f} ms | {figure[0]:.1f} s | {ended} |")

    window.show()
    window.go_to("Agreement")
    print("| Step | Longest stall | First figure after | Final results after |\n|---|---|---|---|")
    step("Open Agreement, from cold", "Agreement")
    for title in ("Progress", "Disagreements", "Sources", "Regression"):
        step(f"Turn to {title}", title)
    for number, title in enumerate(("Regression", "Sources", "Agreement"), start=1):
        leave_out = partial(analysis.set_options, Options(exclude=(f"reader {number}",)))
        step(f"Leave out an annotator, on {title}", title, leave_out)
    window.close()
    workspace.close()
    app.quit()
    print(f"Longest stall: {max(stalls):.0f} ms, against a limit of {LIMIT_MS} ms.")
    return max(stalls) <= LIMIT_MS


def main() -> int:
    if sys.argv[1:]:
        return not measure(Path(sys.argv[1]))
    from tests.rated import answered
    from tests.studies import make_study

    with TemporaryDirectory() as folder:
        study = make_study(STEMS, [f"reader {n + 1}" for n in range(ANNOTATORS)])
        path = answered(Path(folder, "benchmark.study"), study)
        environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "SURPRISE_ANNOTATOR_HOME": folder}
        return subprocess.run([sys.executable, "-m", "benchmarks.dashboards", path], env=environment).returncode


if __name__ == "__main__":
    sys.exit(main())
