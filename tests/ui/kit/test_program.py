import subprocess
import sys

from tests.studies import handed_out

DOUBLE_CLICK_IN_FINDER = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from surprise_annotator.ui.annotate.start import packet_window, welcome
from surprise_annotator.ui.kit.program import run_program

def look():
    print(*(type(window).__name__ for window in QApplication.topLevelWidgets() if window.isVisible()))
    QApplication.quit()

def first_window():
    window = welcome()
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(packet))
    QTimer.singleShot(0, lambda: QTimer.singleShot(0, look))
    return window

packet = sys.argv.pop()
sys.exit(run_program(first_window, packet_window))
"""


def test_a_file_that_macos_asks_to_open_takes_the_welcome_windows_place(tmp_path):
    command = [sys.executable, "-c", DOUBLE_CLICK_IN_FINDER, handed_out(tmp_path)[1]]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stdout.split()) == (0, ["AnnotatorWindow"]), result.stderr
