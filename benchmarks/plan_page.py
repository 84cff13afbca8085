"""The CPU time until the Plan page shows its first answer, which should be within a second.

python -m benchmarks.plan_page
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from surprise_annotator.ui.kit import theme
from surprise_annotator.ui.lead.planning.window import PlanWindow
from surprise_annotator.ui.page.results.libraries import load_libraries
from tests.hands import turn_to, wait_for


def show(step, start, page):
    wait_for(lambda: page.view.sections)
    print(f"| {step} | {time.process_time() - start:.2f} s |")


def without_a_study():
    start, window = time.process_time(), PlanWindow()
    window.show()
    show("Open “Plan a study”, with no library loaded", start, window.page)
    start = time.process_time()
    window.page.form.stems.setValue(100)
    show("Ask for 100 stories", start, window.page)
    window.close()


def in_a_study(folder):
    from surprise_annotator.ui.lead.window import StudyWindow
    from tests.rated import paper_study

    load_libraries()  # A lead's window does this soon after it opens.
    window = StudyWindow(paper_study(folder / "pilot.study"))
    window.show()
    start = time.process_time()
    show("Turn to Plan in a study of 30 × 4, which is its pilot", start, turn_to(window, "Plan"))
    window.close()


if __name__ == "__main__":
    app = QApplication([])
    theme.start()
    print("| Step | First answer after |\n|---|---|")
    without_a_study()
    with TemporaryDirectory() as folder:
        in_a_study(Path(folder))
