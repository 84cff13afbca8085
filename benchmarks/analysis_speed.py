"""The analysis beside R's, and how it scales. Needs R with survival, lme4 and multilevel, on Linux or macOS.

python -m benchmarks.analysis_speed
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

from surprise_annotator.analysis.options import Options
from surprise_annotator.analysis.plumbing.arrays import arrange, select
from surprise_annotator.analysis.regression.conditional import maximise, stem_model, stem_strata
from surprise_annotator.analysis.regression.separation import separated
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from tests.reference.simulate import simulate

REFERENCE = Path(__file__).parents[1] / "tests" / "reference"
TURNS = 7
COMMAND = Path(sys.executable).with_name("surprise-annotator")


def process(*command):
    """A whole process: its seconds, its peak MiB and its output."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output


def analyze(path, resamples):
    """The median of three runs."""
    return sorted(process(COMMAND, "analyze", path, "--json", "--bootstrap", str(resamples)) for _ in range(3))[1]


def exact_fit(selection):
    """From the rows to coefficients and their covariance, with the check for separation."""
    strata = stem_strata(selection.rated)
    assert not separated(strata)
    assert maximise(strata)


def timed(work, path):
    selection = select(arrange(load_ratings(path), Options()))
    return statistics.median(timeit.repeat(lambda: work(selection), number=1, repeat=25))


def r_fit_time(path):
    return float(process("Rscript", REFERENCE / "baseline.R", path, "0")[2].split()[-1])


def shown(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9 else f"{seconds:.1f} s"


def main(folder):
    def study(stems, annotators):
        path = folder / f"{stems}x{annotators}.csv"
        simulate(stems, annotators, seed=1).to_csv(path, index=False)
        return path

    print("| Work | R | Here | Ratio | Target |\n|---|---|---|---|---|")
    r_fits = {}
    for stems, target in ((30, 3), (300, 10)):
        path = study(stems, 4)
        r_whole = process("Rscript", REFERENCE / "baseline.R", path, "1000")[0]
        # A fit takes milliseconds, and a machine's speed drifts. So the two take turns, and each keeps its best.
        turns = [(r_fit_time(path), timed(exact_fit, path), timed(stem_model, path)) for _ in range(TURNS)]
        r_fit, bare, full = map(min, zip(*turns, strict=True))
        r_fits[stems] = r_fit
        for work, theirs, ours, wanted in (
            (f"One exact fit, {stems} stems × 4 annotators", r_fit, bare, 8),
            ("The same, with sandwich errors, intervals and C-index", r_fit, full, "–"),
            (f"Whole process, 1,000 resamples, {stems} stems", r_whole, analyze(path, 1000)[0], target),
        ):
            print(f"| {work} | {shown(theirs)} | {shown(ours)} | {theirs / ours:.1f} times as fast | {wanted} |")
    crowd = timed(exact_fit, REFERENCE / "crowd.csv")
    print(
        f"| One exact fit, 300 annotators (`crowd.csv`) | no result | {shown(crowd)} "
        f"| {crowd / r_fits[30]:.1f} of R's 30-stem fits | under 50 |"
    )

    print("\n| Whole process, `--bootstrap 0` | Time | Against the first | Peak memory |\n|---|---|---|---|")
    runs = {stems: analyze(study(stems, 8), 0) for stems in (300, 3000)}
    for stems, (seconds, memory, _) in runs.items():
        print(f"| {stems:,} stems × 8 annotators | {seconds:.1f} s | {seconds / runs[300][0]:.1f} | {memory:.0f} MiB |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
