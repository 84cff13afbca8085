"""How quick the annotator's window is, beside a bare Qt window, with 30 stems, with tags and with 3,000 stems.

xvfb-run -s "-screen 0 1366x768x24" python -m benchmarks.responsiveness    (Linux)
"""

import compileall
import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.long_studies import answer, long_stems
from surprise_annotator.operations.study import new_study
from surprise_annotator.study.codebook import default_codebook, offered_tags
from tests.studies import handed_out, sitting_at

STARTS = 9
CASES = {
    "30 stems": (30, 30, ()),
    "30 stems, six tags": (30, 30, offered_tags()),
    "3,000 stems": (3000, 3000, ()),
    "3,000 stems, all but 30 done": (3000, 30, ()),
}


def probe(*arguments) -> dict:
    start = time.time()
    command = [sys.executable, "-m", "benchmarks.window_probe", *map(str, arguments)]
    figures = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return figures | {"start": figures["painted"] - start}


def main() -> None:
    compileall.compile_dir(Path(__file__).parents[1] / "surprise_annotator", quiet=1)  # as in any installation
    print("| Packet | Start | × bare Qt | Key | Submit | Peak memory | Largest × 30 stems |\n" + "|---" * 7 + "|")
    first = None
    for name, (stems, left, tags) in CASES.items():
        with TemporaryDirectory() as scratch:
            os.environ["SURPRISE_ANNOTATOR_HOME"] = scratch
            study = new_study("Long", replace(default_codebook(), tags=tags), long_stems(stems), ["ann"])
            _, packet = handed_out(Path(scratch), study, as_is=True)  # its random words would fail the blind review
            answer(packet, leaving=left)
            with sitting_at(packet) as sitting:
                sitting.note_place()  # past the instructions
            pairs = [(probe()["start"], probe(packet)["start"]) for _ in range(STARTS)]
            bare, start = map(median, zip(*pairs, strict=True))
            figures = probe(packet, 30) | {"start": start}
        first = first or figures
        ratio = max(figures[key] / first[key] for key in ("start", "key", "submit", "memory"))
        print(
            f"| {name} | {start:.2f} s | {start / bare:.1f} | {figures['key']:.1f} ms | {figures['submit']:.1f} ms "
            f"| {figures['memory']:.0f} MiB | {ratio:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
