"""Renew the pictures in docs/images from the demo study and the tutorial.

xvfb-run -s "-screen 0 1366x768x24" python -m docs.screenshots
"""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from surprise_annotator.demo import USER, demo_path
from surprise_annotator.operations.hand_out.packets import write_packets
from surprise_annotator.ui.kit import theme
from surprise_annotator.ui.opening import open_file
from tests.hands import click, click_row, press, read_to_the_end, turn_to, type_keys, wait_for
from tests.tutorial import follow_tutorial, practice_files
from tests.ui.lead.dashboards.watching import open_dispute

IMAGES = Path(__file__).with_name("images")


def save(window, name):
    end = time.monotonic() + 1.6
    wait_for(lambda: time.monotonic() > end)
    window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888).save(str(IMAGES / f"{name}.png"), quality=0)


def picture_the_demo(folder):
    study = demo_path()
    (packet,) = write_packets(study, folder, [USER])
    window = open_file(packet)
    type_keys(window, "\n")
    save(window, "reading")
    read_to_the_end(window)
    type_keys(window, "51355243m")
    for _ in range(3):
        press(window, Qt.Key.Key_Down)
    type_keys(window, "m\n")
    save(window, "rating")
    theme.apply(dark=True)
    type_keys(window, "2453315324121133b")
    save(window, "vote")
    theme.apply(dark=False)
    type_keys(window, "c\n")
    window.close()

    lead = open_file(study)
    wait_for(lead.pages[0].findings.isVisible)
    save(lead, "overview")
    click(lead, "Dismiss")
    page = turn_to(lead, "Disagreements")
    wait_for(lambda: page.view.sections)
    open_dispute(page, 0)
    save(lead, "meeting")
    page = turn_to(lead, "Regression")
    wait_for(lambda: page.view.sections and not page.view.busy)
    save(lead, "regression")
    endings = turn_to(lead, "Endings")
    wait_for(lambda: endings.catalogue)
    click_row(endings.listing.table, 0)
    save(lead, "endings")
    lead.close()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ["SURPRISE_ANNOTATOR_HOME"] = scratch
        app = QApplication([])
        theme.start()
        picture_the_demo(Path(scratch))
        follow_tutorial(practice_files(Path(scratch)), save).close()
