"""The timed process of benchmarks/responsiveness.py. Given a packet it runs `open`, and otherwise a bare Qt window."""

import json
import sys
import time

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QLabel, QTextEdit


class FirstPaint(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            QTimer.singleShot(0, painted)
        return False


def painted():
    figures = {"painted": time.time()}
    if len(sys.argv) > 2:
        figures |= rate(stems=int(sys.argv[2]))
    print(json.dumps(figures), flush=True)
    QApplication.quit()


def rate(stems):
    from pathlib import Path
    from statistics import median

    from tests.hands import read_to_the_end, type_keys

    window, keys, submits = shown(), [], []
    ending = "123451" + ("2\n" if window.file.packet.codebook.tags else "")
    ballot = ending * 4 + "ab\n"
    for _ in range(stems):
        read_to_the_end(window)
        for number, key in enumerate(ballot, start=1):
            start = time.perf_counter()
            type_keys(window, key)
            QApplication.processEvents()
            (submits if number == len(ballot) else keys).append(1000 * (time.perf_counter() - start))
            assert window.status.text() == "✓ Saved"
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return {"key": median(keys), "submit": median(submits), "memory": int(peak) / 1024}


def shown():
    return next(widget for widget in QApplication.topLevelWidgets() if widget.isVisible())


def watch_and_run(run=QApplication.exec):
    window = first = shown()
    if sys.argv[1:]:
        first = next(text for text in window.findChildren(QTextEdit) if text.isVisible()).viewport()
    first.installEventFilter(FirstPaint(window))
    return run()


if sys.argv[1:]:
    from surprise_annotator.cli import main

    QApplication.exec = staticmethod(watch_and_run)
    main(["open", sys.argv[1]])
else:
    app, label = QApplication([]), QLabel("Hello")
    label.resize(1366, 730)
    label.show()
    watch_and_run()
