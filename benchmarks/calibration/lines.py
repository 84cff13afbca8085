"""One way in which a report could go wrong, and the table of such lines."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean


@dataclass(frozen=True)
class Line:
    fault: str
    design: str
    false: Callable[[int], bool]  # takes a seed: whether a study with nothing to find made any such claim
    power: Callable[[int], bool]  # whether a study with something to find found it


def show(lines, studies=1000):
    """Power needs less precision than a rate of 5%, so it gets a quarter of the studies."""
    print(f"\nFalse claims in {studies:,} simulated studies a row, and power in {studies // 4:,}\n")
    print("| False claim | Design | Studies that make it | Power |\n|---|---|---|---|")
    for line in lines:
        false, power = fmean(map(line.false, range(studies))), fmean(map(line.power, range(studies // 4)))
        print(f"| {line.fault} | {line.design} | {false:.1%} | {power:.0%} |", flush=True)
