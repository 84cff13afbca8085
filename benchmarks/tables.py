"""How import and export grow with a study, and how files at and past the limits fare under a memory cap.

python -m benchmarks.tables    (Linux, for the cap; about 500 MB of scratch files)
"""

import os
import resource
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import xlsxwriter

from surprise_annotator.errors import Refused
from surprise_annotator.operations.collect.import_ratings import import_ratings
from surprise_annotator.operations.exchange.export import export_study
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.operations.study import new_study
from surprise_annotator.storage.study_file import create_study
from surprise_annotator.study.codebook import default_codebook
from surprise_annotator.study.stems import Ending, Stem
from surprise_annotator.tables.formats.writer import write_table

CAP = 2 * 2**30
READERS = 10
SOURCES = ("human", "a", "b", "c")
HEADINGS = ("stem_id", "source", "annotator", *default_codebook().keys, "most", "least")


def rows(stems: int, annotators: int) -> Iterator[tuple[object, ...]]:
    for stem in range(stems):
        for reader in range(stem, stem + READERS):
            for place, source in enumerate(SOURCES):
                points = (1 + (stem + reader + place * n) % 5 for n in range(6))
                yield f"s{stem}", source, f"p{reader % annotators}", *points, int(place == 0), int(place == 1)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def growth(folder: Path) -> None:
    times = []
    for stems, annotators in ((300, 30), (3000, 300)):
        study, table = folder / f"{stems}.study", folder / f"{stems}.csv"
        endings = tuple(Ending(source, "word " * 200) for source in SOURCES)
        texts = (Stem(f"s{n}", "word " * 2000, endings) for n in range(stems))
        create_study(study, new_study("Growth", default_codebook(), texts))
        write_table(table, HEADINGS, rows(stems, annotators))
        steps = {
            "Read the table": (load_ratings, table),
            "Import": (import_ratings, study, table),
            "Import again": (import_ratings, study, table),
            "Read the study": (load_ratings, study),
            "Export ratings, CSV": (export_study, study, folder / "out.csv"),
            "Export ratings, Excel": (export_study, study, folder / "out.xlsx"),
            "Export history, CSV": (export_study, study, folder / "out.csv", "history"),
        }
        times.append({name: seconds(*step) for name, step in steps.items()})
    print("| Step | 300 stems, 30 annotators | 3,000 stems, 300 annotators | Ratio |\n|---|--:|--:|--:|")
    for name, small in times[0].items():
        print(f"| {name} | {small:.2f} s | {times[1][name]:.2f} s | {times[1][name] / small:.1f} |")


def large_files(folder: Path) -> Iterator[tuple[str, Path]]:
    path = folder / "large.csv"
    for count in (2_000_000, 2_000_001):
        with path.open("w") as file:
            print(*HEADINGS, sep=",", file=file)
            file.writelines(",".join(map(str, row)) + "\n" for row in islice(rows(50_001, 300), count))
        yield f"CSV, {count:,} rows", path
    path.write_text(",".join(HEADINGS) + "\n" + "s,a,p,9,9,9,9,9,9,1,1\n" * 2_000_000)
    yield "CSV, 2,000,000 rows, all at fault", path
    path.write_text(",".join(HEADINGS) + "\n" * 199_000_000)
    yield "CSV, 199 MB of empty lines", path
    with path.open("w", encoding="utf-8") as file:
        print(*HEADINGS, "comment", sep=",", file=file)
        for number, row in enumerate(islice(rows(50, 30), 1_000)):
            print(*row, f"Zoë {number} " + "word " * 39_800, sep=",", file=file)
    yield "CSV, 199 MB of long comments", path
    os.truncate(path, 5 * 10**9)
    yield "CSV, 5 GB", path

    path = folder / "large.json"
    path.write_text("[" + "{}," * 60_000_000 + "{}]")
    yield "JSON, 60 million empty objects", path
    path = folder / "large.jsonl"
    write_table(path, HEADINGS, rows(25_000, 300))
    yield "JSON Lines, 1,000,000 rows in 180 MB", path

    path = folder / "large.xlsx"
    write_table(path, HEADINGS, rows(10_000, 300))
    yield "Excel, 400,000 rows", path
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write_column("A1", ["word " * 6_000] * 100_000)
    yield "Excel, one text repeated to 3 GB", path
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "stem_id")
        sheet.write("XFD1048576", "stray")
    yield "Excel, a cell in the far corner", path
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive, archive.open("xl/more.xml", "w") as part:
        part.writelines([b" " * 10**6] * 2_000)
    yield "Excel, 2 MB that unpack to 2 GB", path


def read_under_cap(path: Path) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    start = time.process_time()
    try:
        load_ratings(path)
        result = "read"
    except Refused:
        result = "refused"
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    print(f"{result} | {time.process_time() - start:.1f} s | {int(peak.split()[1]) // 1000:,} MB")


def main() -> None:
    with TemporaryDirectory() as scratch:
        os.environ |= {"SURPRISE_ANNOTATOR_HOME": scratch, "OPENBLAS_NUM_THREADS": "1"}
        growth(Path(scratch))
        print("\n| File | Result | Time | Peak memory |\n|---|---|--:|--:|")
        for name, path in large_files(Path(scratch)):
            child = subprocess.run([sys.executable, __file__, path], stdout=subprocess.PIPE, text=True)
            print(f"| {name} | {child.stdout.strip() or 'CRASHED | | '} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        read_under_cap(Path(sys.argv[1]))
    else:
        main()
