"""The long forms of three tests: flipped bits, any order of work, and the blind.

python -m benchmarks.faults
"""

import os
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, settings
from hypothesis.stateful import run_state_machine_as_test

from surprise_annotator.operations.collect.merge import merge
from tests.storage import test_damage, test_packet_file, test_state_machine
from tests.studies import handed_out, rate_stems

HISTORIES, STEPS, STUDIES = 300, 40, 2000


def main(folder: Path) -> None:
    study, packet, _ = handed_out(folder)
    rate_stems(packet, 2, 3)
    merge(study, [packet])
    for path, contents in ((study, test_damage.study_contents), (packet, test_damage.packet_contents)):
        size = path.stat().st_size
        refused = test_damage.refused_flips(path, contents, range(size), Random(1))
        print(f"A bit flipped in each of {size:,} bytes of a {path.suffix[1:]}: {refused:,} refused, none misread.")

    long = settings(
        max_examples=HISTORIES,
        stateful_step_count=STEPS,
        derandomize=True,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    run_state_machine_as_test(test_state_machine.Machine, settings=long)
    print(f"{HISTORIES} histories of up to {STEPS} steps match the plain model.")

    chances = test_packet_file.chances_of_patterns(folder, STUDIES)
    print(f"In {STUDIES:,} studies each source took each position equally often. Tests for any other pattern:")
    print(", ".join(f"{name} p = {p:.2g}" for name, p in chances.items()))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ["SURPRISE_ANNOTATOR_HOME"] = scratch
        main(Path(scratch))
