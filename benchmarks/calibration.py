"""How often each test finds at 5% what is not there.

python -m benchmarks.calibration [stems | readers | sources] [STUDIES]

`stems`: a criterion has no effect on anybody. `readers`: it has none on average, but tastes differ. `sources`: all
sources are equal for readers at large. With no part named, all three run.
"""

import sys
from collections import defaultdict
from statistics import fmean
from unittest.mock import patch

import numpy as np
import pandas as pd

from surprise_annotator.analysis.options import Options
from surprise_annotator.analysis.plumbing.arrays import arrange, select
from surprise_annotator.analysis.regression.ballots import ballot_model, best_worst_model
from surprise_annotator.analysis.regression.conditional import stem_model
from surprise_annotator.analysis.regression.mixed import mixed_model
from surprise_annotator.analysis.results import Grade, Missing
from surprise_annotator.analysis.sources.profiles import contrasts
from surprise_annotator.analysis.winners.choice import sets_of_rivals, source_choice_model
from tests.reference import simulate
from tests.simulated import as_ratings

NULL = "immutability_violation"
MODELS = {"Ballot": ballot_model, "Stem": stem_model, "Best–worst": best_worst_model, "Mixed": mixed_model}
# Stems, annotators, and the SD of the endings' appeal that no criterion captures.
DESIGNS = [(30, 4, 0), (30, 4, 1), (30, 4, 2), (30, 8, 1), (30, 8, 2), (12, 4, 1)]
# Stems, annotators, readers of a stem, the SD of tastes, and whether a few annotators do most of the work.
READER_DESIGNS = [
    (30, 4, 4, 0, False),
    (30, 4, 4, 0.3, False),
    (100, 4, 4, 0.3, False),
    (100, 3, 3, 0.5, False),
    (100, 20, 4, 0.3, False),
    (100, 8, 2, 0.3, True),
    (100, 30, 3, 0.3, True),
]
# The same, then the sources and the endings of a stem.
SOURCE_DESIGNS = [
    (30, 4, 4, 0, False, 2, 2),
    (100, 4, 4, 0.5, False, 2, 2),
    (100, 12, 3, 0.5, True, 2, 2),
    (30, 4, 4, 0, False, 8, 8),
    (60, 4, 4, 0.5, False, 8, 4),
    (100, 4, 4, 0, False, 40, 8),
]


def error_rates(stems, annotators, ending_sd, studies):
    """Per model: the default test's rate and Bissell et al.'s, over the studies that could be fitted."""
    rejected = defaultdict(list)
    for seed in range(studies):
        table = simulate.simulate(stems, annotators, seed, ending_sd=ending_sd)
        selection = select(arrange(as_ratings(table), Options()))
        for name, fit in MODELS.items():
            model = fit(selection)
            if isinstance(model, Missing):
                continue
            term = model.terms[NULL]
            if not isinstance(term.p, Missing):
                rejected[name].append((term.p < 0.05, term.p_model < 0.05))
    return [[fmean(form) for form in zip(*rejected[name], strict=True)] for name in MODELS]


def stems_part(studies=2000):
    print(f"Default test (Bissell et al.'s form), {studies:,} simulated studies a row\n")
    print(f"| Stems | Annotators | Ending SD | {' | '.join(MODELS)} |\n{'|---' * (3 + len(MODELS))}|")
    with patch.object(simulate, "EFFECTS", simulate.EFFECTS * [key != NULL for key in simulate.CRITERIA]):
        for design in DESIGNS:
            rates = [f"{default:.1%} ({papers:.1%})" for default, papers in error_rates(*design, studies)]
            print(f"| {' | '.join([*map(str, design), *rates])} |", flush=True)


def panels(random, stems, annotators, per_stem, uneven):
    """Each stem's readers. With uneven loads, the nth annotator is drawn 1/n times as readily as the first."""
    readiness = -np.log(np.arange(1, annotators + 1)) if uneven else 0
    return np.argsort(-readiness - random.gumbel(size=(stems, annotators)))[:, :per_stem]


def voted(random, readers, sources, utility, **ratings):
    """A study from arrays of stem × reader × ending, in which each reader votes by their utilities and by luck."""
    most = np.argmax(utility + random.gumbel(size=utility.shape), axis=2)[..., None] == np.arange(utility.shape[2])
    dullness = np.where(most, -np.inf, random.gumbel(size=utility.shape) - utility)
    least = dullness == dullness.max(axis=2, keepdims=True)
    ids = {"stem_id": np.arange(len(utility))[:, None, None], "annotator": readers[..., None], "source": sources}
    columns = {name: values.astype(str) for name, values in ids.items()} | ratings | {"most": most, "least": least}
    table = pd.DataFrame({name: np.broadcast_to(values, utility.shape).ravel() for name, values in columns.items()})
    return arrange(as_ratings(table), Options())


def tastes_study(seed, stems, annotators, per_stem, taste_sd, uneven):
    """The model of `simulate`, with an ending SD of 1, a choice of loads, and no mean effect of `NULL`."""
    random, keys = np.random.default_rng(seed), simulate.CRITERIA
    readers = panels(random, stems, annotators, per_stem, uneven)
    weights = simulate.EFFECTS * [key != NULL for key in keys] + random.normal(0, taste_sd, (annotators, len(keys)))
    truth = simulate.MEANS[:4] + random.normal(0, 0.8, (stems, 1, 4, len(keys)))
    leniency = random.normal(0, 0.35, (annotators, 1, len(keys)))[readers]
    ratings = np.clip(np.rint(truth + leniency + random.normal(0, 0.7, (stems, per_stem, 4, len(keys)))), 1, 5)
    utility = (ratings * weights[readers][:, :, None]).sum(axis=3) + random.normal(0, 1, (stems, 1, 4))
    return voted(random, readers, np.arange(4), utility, **{key: ratings[..., j] for j, key in enumerate(keys)})


def equal_sources_study(seed, stems, annotators, per_stem, taste_sd, uneven, sources, endings):
    """Each annotator has their own liking for each source, which moves their votes and their one rating."""
    random = np.random.default_rng(seed)
    readers = panels(random, stems, annotators, per_stem, uneven)
    shown = np.argsort(random.random((stems, 1, sources)))[..., :endings]
    liking = random.normal(0, taste_sd, (annotators, sources))[readers[..., None], shown]
    utility = liking + random.normal(0, 1, (stems, 1, endings))
    twist = np.clip(np.rint(3 + utility + random.normal(0, 0.7, utility.shape)), 1, 5)
    return voted(random, readers, shown, utility, twist=twist)


def rates(grades):
    """How often something was claimed at all, and how often for readers in general."""
    claimed = fmean(grade in (Grade.READERS, Grade.ANNOTATORS) for grade in grades)
    return f"{fmean(grade is Grade.READERS for grade in grades):.1%} ({claimed:.1%})"


def design_cells(stems, annotators, per_stem, taste_sd, uneven, *more):
    return [str(cell) for cell in (stems, annotators, per_stem, taste_sd, "uneven" if uneven else "even", *more)]


def heading(studies, *columns):
    columns = ("Stems", "Annotators", "Per stem", "Taste SD", "Loads", *columns)
    print(f"\nClaimed for readers in general (for these annotators at least), {studies:,} simulated studies a row\n")
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")


def readers_part(studies=1000):
    heading(studies, "Ballot", "Best–worst")
    for design in READER_DESIGNS:
        grades = defaultdict(list)
        for seed in range(studies):
            selection = select(tastes_study(seed, *design))
            for fit in (ballot_model, best_worst_model):
                if not isinstance(model := fit(selection), Missing):
                    grades[fit].append(model.terms[NULL].grade)
        print(f"| {' | '.join([*design_cells(*design), *map(rates, grades.values())])} |", flush=True)


def sources_part(studies=1000):
    heading(studies, "Sources", "Endings", "A leader", "Any stated gap", "A gap in ratings")
    for design in SOURCE_DESIGNS:
        leaders, gaps, rated = [], [], []
        for seed in range(studies):
            study = equal_sources_study(seed, *design)
            selection = select(study)
            (comparison,) = source_choice_model(selection, sets_of_rivals(selection)).comparisons
            leaders.append(comparison.grade)
            gaps.append(min((gap.grade for gap in comparison.clear), key=list(Grade).index, default=Grade.UNCLEAR))
            if len(study.sources) == 2:
                rated.append(contrasts(study)[0].grade)
        cells = [*design_cells(*design), rates(leaders), rates(gaps), rates(rated) if rated else "–"]
        print(f"| {' | '.join(cells)} |", flush=True)


PARTS = {"stems": stems_part, "readers": readers_part, "sources": sources_part}

if __name__ == "__main__":
    studies = [int(word) for word in sys.argv[1:] if word.isdigit()]
    for part in [word for word in sys.argv[1:] if not word.isdigit()] or PARTS:
        PARTS[part](*studies)
