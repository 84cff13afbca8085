"""How assigning, creating, packing, merging and exporting grow with the stems and with the annotators.

python -m benchmarks.growth    (about 2 GB of scratch files)
python -m benchmarks.growth assignment    (that table alone, with no files)
"""

import os
import sys
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.long_studies import answer, long_stems
from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.operations.exchange.export import export_study
from surprise_annotator.operations.hand_out.packets import write_packets
from surprise_annotator.operations.setup.people import drop_out
from surprise_annotator.operations.study import new_study
from surprise_annotator.storage.study_file import create_study
from surprise_annotator.study.answers import Log
from surprise_annotator.study.assignment import assign, plan
from surprise_annotator.study.codebook import default_codebook
from tests.studies import make_study

# Stems, annotators and readers per stem. The second of each pair has ten times the ballots.
PAIRS = (((300, 8, 4), (3000, 8, 4)), ((30, 30, None), (30, 300, None)), ((300, 30, 4), (3000, 300, 4)))
ASSIGNED = (*PAIRS, ((300, 100, 20), (3000, 100, 20)))


def measure_assignment(stems: int, annotators: int, per_stem: int | None) -> list[float]:
    """CPU seconds to choose the readers, to draw the orders, and to do both again after a tenth have dropped out."""
    study = make_study(stems, [f"a{n}" for n in range(annotators)], per_stem=per_stem)
    began = time.process_time()
    pairings = plan(study)
    planned = time.process_time()
    study = assign(study, pairings, Random(1))
    assigned = time.process_time()
    for person in study.annotators[::10]:
        study = drop_out(study, person.name, Log())
    dropped = time.process_time()
    assign(study, plan(study), Random(1))
    return [planned - began, assigned - planned, time.process_time() - dropped]


def measure(stems: int, annotators: int, per_stem: int | None) -> list[float]:
    seconds = []

    def timed(work):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
        return result

    texts, names = long_stems(stems), [f"a{n}" for n in range(annotators)]
    with TemporaryDirectory() as scratch:
        os.environ["SURPRISE_ANNOTATOR_HOME"] = scratch
        study = Path(scratch, "long.study")
        timed(lambda: create_study(study, new_study("Long", default_codebook(), texts, names, per_stem)))
        # `benchmarks.commands` times the blind review, which would hide how the packing itself grows.
        with patch("surprise_annotator.operations.hand_out.packets.review", return_value=[]):
            packets = timed(lambda: write_packets(study, Path(scratch, "out")))
        for packet in packets:
            answer(packet)
        timed(lambda: merge(study, packets))
        timed(lambda: export_study(study, Path(scratch, "ratings.csv"), "ratings"))
    return seconds


def tabulate(steps: list[str], pairs, measure) -> None:
    print(f"| Stems × annotators | {' | '.join(steps)} |\n" + "|---" * (len(steps) + 1) + "|")
    for small, large in pairs:
        base, grown = measure(*small), measure(*large)
        cells = (f"{a:.2f} → {b:.2f} s (×{b / max(a, 1e-9):.1f})" for a, b in zip(base, grown, strict=True))
        readers = f"{small[2]} a stem" if small[2] else "all read all"
        print(f"| {small[0]} × {small[1]} → {large[0]:,} × {large[1]}, {readers} | {' | '.join(cells)} |", flush=True)
    print()


def main() -> None:
    tabulate(["Choose readers", "Draw orders", "Both, after drop-outs"], ASSIGNED, measure_assignment)
    if sys.argv[1:] != ["assignment"]:
        tabulate(["Create", "Pack", "Merge", "Export"], PAIRS, measure)


if __name__ == "__main__":
    main()
