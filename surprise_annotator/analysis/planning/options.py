"""What a lead asks of a plan. This loads no statistics, so that a window can check its form at once."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from surprise_annotator.analysis.options import DEFAULT_SEED
from surprise_annotator.errors import Refused
from surprise_annotator.study.stems import MAX_ENDINGS

SOURCE_GAP = "source_gap"  # names the gap between two sources, where criteria are named by their keys
GROUP_DIFFERENCE = "group_difference"  # likewise names the difference between two groups
MIN_STEMS, MAX_STEMS, MAX_ANNOTATORS, MAX_BALLOTS = 3, 3000, 300, 30_000
MIN_STUDIES, MAX_STUDIES = 100, 100_000
MAX_TASTE_SD, MAX_ENDING_SD, MAX_ODDS_RATIO = 1.2, 3.0, 20
MIN_GAP, MAX_GAP = 0.5, 0.95
MIN_POWER, MAX_POWER = 0.5, 0.99
MAX_MINUTES, MAX_WORDS, MAX_RATE = 600, 500_000, 1_000_000

# What is assumed without a pilot. Spreads of 0 would promise more power than real readers give.
USUAL_TASTE_SD, USUAL_ENDING_SD, USUAL_GAP = 0.3, 1.0, 0.6
USUAL_DIFFERENCE = 1.8  # over a quarter of the scale, or in the odds between two sources
USUAL_ENDINGS, USUAL_WORDS = 4, 3200
NOTABLE_ODDS_RATIO = 1.2  # a criterion with this over a quarter of the scale, either way, is a target by default


class Groups(StrEnum):
    """What is divided into two equal groups, to be compared."""

    STEMS = "stems"
    READERS = "readers"


@dataclass(frozen=True)
class Size:
    stems: int
    annotators: int
    per_stem: int  # readers of each stem

    @property
    def ballots(self) -> int:
        return self.stems * self.per_stem


@dataclass(frozen=True)
class PlanOptions:
    """The options of a plan. A field that is None is taken from the pilot, or else has the usual value."""

    stems: int
    annotators: int
    per_stem: int | None = None  # None is everybody
    endings: int | None = None
    taste_sd: float | None = None
    ending_sd: float | None = None
    gap: float | None = None  # how often the first of two sources is placed above the second
    odds_ratios: Mapping[str, float] = field(default_factory=dict)  # per point, by criterion
    groups: Groups | None = None
    differs_in: str | None = None  # a criterion, or SOURCE_GAP. None is the criterion with the largest effect
    difference: float | None = None  # one group's odds ratio over the other's
    power: float = 0.8
    targets: tuple[str, ...] = ()  # what the cheapest design must find: criteria, SOURCE_GAP or GROUP_DIFFERENCE
    words: int | None = None  # in a stem with its endings
    minutes: float | None = None  # for a ballot
    training_minutes: float = 30  # for each annotator, before the first stem
    rate: float = 15  # for an hour, in any currency
    studies: int = 2000
    seed: int = DEFAULT_SEED
    quick: bool = False  # leave out the curves and the cheapest design

    @property
    def size(self) -> Size:
        return Size(self.stems, self.annotators, self.per_stem or self.annotators)

    def __post_init__(self) -> None:
        _require("The number of stems", self.stems, MIN_STEMS, MAX_STEMS)
        _require("The number of annotators", self.annotators, 1, MAX_ANNOTATORS)
        _require("The number of readers of a stem", self.per_stem, 1, self.annotators)
        _require("The number of endings", self.endings, 2, MAX_ENDINGS)
        _require("The taste SD", self.taste_sd, 0, MAX_TASTE_SD)
        _require("The ending SD", self.ending_sd, 0, MAX_ENDING_SD)
        _require("The gap, as the winner's share,", self.gap, MIN_GAP, MAX_GAP)
        _require("The power", self.power, MIN_POWER, MAX_POWER)
        _require("The number of words", self.words, 1, MAX_WORDS)
        _require("The minutes for a ballot", self.minutes, 0.1, MAX_MINUTES)
        _require("The minutes of training", self.training_minutes, 0, MAX_MINUTES)
        _require("The hourly rate", self.rate, 0, MAX_RATE)
        _require("The number of simulated studies", self.studies, MIN_STUDIES, MAX_STUDIES)
        for key, odds_ratio in self.odds_ratios.items():
            _require(f"The odds ratio of “{key}”", odds_ratio, 1 / MAX_ODDS_RATIO, MAX_ODDS_RATIO)
        _require("The ratio of the two groups’ odds ratios", self.difference, 1 / MAX_ODDS_RATIO, MAX_ODDS_RATIO)
        if not self.groups and (self.differs_in or self.difference is not None or GROUP_DIFFERENCE in self.targets):
            raise Refused("A difference needs two groups. Say whether they are of stems or of readers.")
        if self.groups is Groups.STEMS and self.stems < 2 * MIN_STEMS:
            raise Refused(f"Two groups of stems need at least {2 * MIN_STEMS} stems in all.")
        if self.groups is Groups.READERS and self.annotators < 4:
            raise Refused("Two groups of readers need at least 4 annotators in all.")
        if self.seed < 0:
            raise Refused("The seed must be 0 or more.")
        ballots = self.size.ballots
        if ballots > MAX_BALLOTS:
            raise Refused(
                f"That is {ballots:,} ballots, and a plan can have {MAX_BALLOTS:,}. Give a stem fewer readers."
            )
        if ballots < self.annotators:
            raise Refused(
                f"With {ballots} ballots, some of the {self.annotators} annotators would have nothing to read."
            )


def _require(what: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        raise Refused(f"{what} must be from {low:,} to {high:,}.")
