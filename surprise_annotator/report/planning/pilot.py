"""A study or a ratings table, as a plan sees it."""

from dataclasses import replace
from statistics import mode

from surprise_annotator.analysis.options import Options
from surprise_annotator.analysis.planning.pilot import Pilot, learn_from
from surprise_annotator.analysis.planning.world import Tick
from surprise_annotator.operations.exchange.dataset import Dataset
from surprise_annotator.study.stems import Role


def pilot_of(dataset: Dataset, options: Options, tick: Tick = lambda: None) -> Pilot:
    """What a file can tell a plan. Before its first ballot, a study still says how many endings its stems have."""
    pilot = learn_from(dataset.ratings.of_people, options, tick)
    stems = dataset.study.stems if dataset.study else ()
    endings = [len(stem.endings) for stem in stems if stem.role is Role.RATED and len(stem.endings) > 1]
    return replace(pilot, endings=mode(endings)) if endings and not pilot.endings else pilot
