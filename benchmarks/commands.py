"""The CPU time and peak memory of each command, on a small and a large study. Needs Linux or macOS.

    python -m benchmarks.commands [FOLDER]

A folder keeps the two studies, so that the next run need not build them. `rate` and `generate` wait for a model, and
are in `model_throughput`.
"""

import os
import shlex
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.processes import COMMAND, run

# Each has its stems, its annotators, and the readers of a stem.
SIZES = {"small": (24, 5, 3), "large": (1000, 40, 6)}
LATE = "reader 1"
MOST_MIB_FOR_A_PDF = 350
COMMANDS = (
    "--help",
    "export old.study --out stories.csv --what stories",
    "new new.study --stories stories.csv --annotators ann,bo,cy,di",
    "review new.study",
    "packets new.study --out packets --as-is",
    "merge old.study late.packet",
    "export old.study --out ratings.csv",
    "export old.study --out ratings.xlsx",
    "export old.study --out endings.csv --what endings",
    "import new.study ratings.csv",
    "analyze old.study",
    "analyze old.study --json",
    "analyze ratings.csv --full",
    "report old.study --out report.html",
    "report old.study --out report.pdf",
    "report old.study --out full.pdf --full",
    "report old.study --out report.docx",
    "report old.study --out report.xlsx --bundle",
    "plan --stems {} --annotators {} --per-stem {}",
    "handout old.study --out handout.pdf",
    "attributes old.study genres.csv",
    "compare old.study --by genre",
    "exclude old.study --annotator 'reader 2' --reason Hurried",
    "analyze old.study --full",
    "questions old.study",
    "rename old.study --annotator 'reader 3' --to eve",
    "erase old.study --annotator eve --yes",
    "round old.study Second",
)


def build(folder: Path, stems: int, annotators: int, readers: int) -> None:
    """This runs in a process of its own, whose memory would otherwise count towards each command's."""
    from benchmarks.long_studies import answer, long_stems
    from surprise_annotator.operations.hand_out.packets import write_packets
    from surprise_annotator.operations.study import new_study
    from surprise_annotator.study.codebook import default_codebook
    from tests.rated import answered

    folder.mkdir()
    names = [f"reader {n + 1}" for n in range(annotators)]
    study = new_study("Benchmark", default_codebook(), long_stems(stems), names, readers)
    path = answered(folder / "old.study", study, lambda assignment: assignment.annotator == LATE)
    (packet,) = write_packets(path, folder, [LATE], as_is=True)
    answer(packet)
    packet.rename(folder / "late.packet")
    genres = (f"s{n},{('crime', 'horror', 'romance')[n % 3]}\n" for n in range(stems))
    (folder / "genres.csv").write_text("stem_id,genre\n" + "".join(genres))


def build_missing(folder: Path) -> None:
    for name, size in SIZES.items():
        if not (folder / name).exists():
            with ProcessPoolExecutor(1) as builder:
                builder.submit(build, folder / name, *size).result()


def main(kept: Path, scratch: Path) -> None:
    os.environ["SURPRISE_ANNOTATOR_HOME"] = str(scratch / "home")
    build_missing(kept)
    for name in SIZES:
        shutil.copytree(kept / name, scratch / f"{name} copy")
    print("| Command | Small | Large |\n|---|--:|--:|")
    for command in COMMANDS:
        costs = [
            run(COMMAND, *shlex.split(command.format(*size)), folder=scratch / f"{name} copy")
            for name, size in SIZES.items()
        ]
        cells = " | ".join(f"{cost.seconds:.1f} s, {cost.mib:.0f} MiB" for cost in costs)
        print(f"| `{command.replace('{}', 'N')}` | {cells} |", flush=True)
    print(f"The target for a PDF report of the small study is {MOST_MIB_FOR_A_PDF} MiB.")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if sys.argv[1:] else temporary), Path(temporary))
