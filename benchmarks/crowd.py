"""The size of a crowd's project, and how importing its export and merging a copy grow with the seats.

python -m benchmarks.crowd
"""

import os
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.long_studies import long_stems
from surprise_annotator.operations.collect.import_crowd import import_crowd
from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.hand_out.crowd import write_crowd
from surprise_annotator.operations.study import new_study
from surprise_annotator.study.codebook import default_codebook
from tests.crowd.readers import crowd_study, exported, seated, visit
from tests.studies import make_study


def megabytes(folder: Path) -> float:
    """For 333 seats and as many spare ones, each with 30 long stems."""
    path = crowd_study(folder, new_study("Long", default_codebook(), long_stems(30), []))
    project = write_crowd(path, folder / "project", 333, as_is=True).folder
    return sum(file.stat().st_size for file in project.rglob("*.*")) / 1e6


def seconds(folder: Path, seats: int) -> tuple[float, float]:
    """CPU seconds to import the readers of five stems each into one copy, and to merge that into the other."""
    ours = crowd_study(folder, make_study(25, ()))
    project = seated(ours, "project", seats, seats // 5, spare=None)[:seats]
    theirs = Path(shutil.copy(ours, folder / "theirs.study"))
    export = exported(folder, *(visit(f"reader{number}", seat) for number, seat in enumerate(project)))
    began = time.process_time()
    import_crowd(theirs, export)
    imported = time.process_time()
    merge(ours, [theirs])
    return imported - began, time.process_time() - imported


def main() -> None:
    with TemporaryDirectory() as scratch:
        os.environ["SURPRISE_ANNOTATOR_HOME"] = scratch
        folders = [Path(scratch, name) for name in ("size", "few", "many")]
        for folder in folders:
            folder.mkdir()
        print(f"A project of 333 seats and 333 spare ones: {megabytes(folders[0]):.0f} MB")
        for work, few, many in zip(
            ("Import", "Merge"), seconds(folders[1], 100), seconds(folders[2], 1000), strict=True
        ):
            print(f"{work}: {few:.2f} s for 100 seats, {many:.2f} s for 1,000, {many / few:.1f} times as long")


if __name__ == "__main__":
    main()
