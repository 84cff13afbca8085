"""Differences between two groups of stems or of readers, where there are none.

Each kind of result has a correction of its own, and so a column of its own.
"""

from dataclasses import replace
from statistics import fmean

import numpy as np

from benchmarks.calibration.studies import Study
from surprise_annotator.analysis.comparing.levels import by_attribute
from surprise_annotator.analysis.comparing.results import Family
from surprise_annotator.analysis.options import Options
from surprise_annotator.analysis.run import analyze_ratings
from surprise_annotator.study.attributes import Attribute, Subject
from tests.reference.simulate import EFFECTS

PLAIN = Study(30, 4, 4, effects=tuple(EFFECTS))
DESIGNS = (
    replace(PLAIN, groups=("stem", 15)),
    replace(PLAIN, groups=("stem", 5)),
    replace(PLAIN, annotators=12, per_stem=12, groups=("stem", 5)),
    replace(PLAIN, stems=100, annotators=20, groups=("stem", 50)),
    replace(PLAIN, annotators=6, per_stem=6, groups=("reader", 3)),
    replace(PLAIN, annotators=12, per_stem=12, groups=("reader", 3)),
    replace(PLAIN, stems=100, annotators=20, groups=("reader", 10)),
)


def differing(study, seed):
    """The kinds of result in which this study's report would state a difference."""
    ratings, attribute = study.ratings(seed), Attribute("group", Subject(study.groups[0]))
    table = ratings.table
    is_first = study.in_first_group(table["stem_id"].astype(int), table["annotator"].astype(int))
    table = table.assign(**{attribute.column: np.where(is_first, "first", "second")})
    ratings = replace(ratings, table=table, attributes={"group": attribute})
    found = by_attribute(ratings, Options(), "group", analyze_ratings)
    return {contrast.measure.family for contrast in found.contrasts() if contrast.is_clear}


def show(studies=1000):
    print(f"\nFalse differences in {studies:,} simulated studies a row, and power for 0.6 in {studies // 4:,}\n")
    print("| Design | One group has | Criteria | Sources | Ratings | Agreement | Any | Power |\n" + "|---" * 8 + "|")
    for study in DESIGNS:
        claims = [differing(study, seed) for seed in range(studies)]
        rates = [*(fmean(family in found for found in claims) for family in Family), fmean(map(bool, claims))]
        power = fmean(Family.CRITERIA in differing(replace(study, group_gap=0.6), seed) for seed in range(studies // 4))
        kind, count = study.groups
        print(
            f"| {study} | {count} {kind}s | {' | '.join(f'{rate:.1%}' for rate in rates)} | {power:.0%} |", flush=True
        )
