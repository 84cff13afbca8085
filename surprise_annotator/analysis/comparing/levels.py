"""The results in each level of an attribute, and the tests of their differences.

Checked against tests/reference/findings.R.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import combinations

import pandas as pd

from surprise_annotator.analysis.comparing.alpha import alpha_estimate
from surprise_annotator.analysis.comparing.results import ByAttribute, Family, Measure, Measures, Size
from surprise_annotator.analysis.decisions import following
from surprise_annotator.analysis.options import Options
from surprise_annotator.analysis.plumbing.arrays import Design, arrange, select
from surprise_annotator.analysis.plumbing.estimates import Estimate
from surprise_annotator.analysis.plumbing.grading import assess, differences
from surprise_annotator.analysis.plumbing.values import Difference, Grade, Missing
from surprise_annotator.analysis.regression.ballots import ballot_estimates
from surprise_annotator.analysis.results import Results
from surprise_annotator.analysis.sources.gaps import gap
from surprise_annotator.analysis.winners.choice import source_estimate
from surprise_annotator.analysis.winners.rivals import sets_of_rivals
from surprise_annotator.ratings import Ratings, Record
from surprise_annotator.study.attributes import MAX_LEVELS, SMALLEST_GROUP, Attribute, Subject

Estimates = dict[Measure, Estimate | Missing]
Analyse = Callable[[Ratings, Options], Results]


def by_attribute(
    ratings: Ratings, options: Options, name: str, analyse: Analyse, anonymous: bool = False
) -> ByAttribute | Missing:
    """Compare the levels of an attribute. The ratings and the options must already follow the lead's decisions."""
    attribute, sources = ratings.attributes[name], arrange(ratings, options).sources
    tables = _split(ratings, attribute)
    if isinstance(tables, Missing):
        return tables
    people = [table["annotator"].nunique() for table in tables.values()]
    if anonymous and attribute.subject is Subject.READER and min(people) < SMALLEST_GROUP:
        return Missing(
            f"The results by {name} are not shown, as one kind of reader has fewer than {SMALLEST_GROUP} people, who "
            "might be recognised."
        )
    record = Record(groups=dict(options.groups), reference=sources[0], order=options.order)
    parts = {level: _alone(ratings, table, record) for level, table in tables.items()}
    plain = Options(bootstrap=0, seed=options.seed, epsilon=options.epsilon)
    designs = {level: arrange(part, following(part, plain)) for level, part in parts.items()}
    has_votes = bool(ratings.table["most"].notna().any())
    estimates = {level: _estimates(design, sources, has_votes) for level, design in designs.items()}
    between_readers = sum(people) == len({person for design in designs.values() for person in design.annotators})
    sizes = {level: Size(rows.stems, len(rows.annotators), rows.ballots) for level, rows in designs.items()}
    ballots = len(ratings.table.drop_duplicates(ratings.ballot_columns))
    return ByAttribute(
        subject=attribute.subject,
        between_readers=between_readers,
        ballots_left_out=ballots - sum(size.ballots for size in sizes.values()),
        sizes=sizes,
        estimates={
            level: Measures.of({measure: assess(estimate) for measure, estimate in own.items()})
            for level, own in estimates.items()
        },
        differences=_differences(estimates, between_readers),
        levels=lambda: {level: analyse(part, plain) for level, part in parts.items()},
    )


def _split(ratings: Ratings, attribute: Attribute) -> dict[str, pd.DataFrame] | Missing:
    """The whole ballots of each level. A ballot's level is the one that its rows have, apart from any with none."""
    table, name = ratings.table, attribute.name
    values = ratings.values_of(attribute, table)
    level_of = {value: attribute.level_of(value) or None for value in values.unique()}
    by_ballot = values.map(level_of).groupby([table[column] for column in ratings.ballot_columns])
    counts = by_ballot.transform("nunique")
    levels = by_ballot.transform("first").where(counts == 1)
    found = [level for level in attribute.levels(level_of) if level in set(levels.unique())]
    if len(found) > MAX_LEVELS:
        return Missing(
            f"The results are not compared by {name}, as it has {len(found):,} levels and the limit is {MAX_LEVELS}.",
            "Merge some levels, or cut the numbers into bands.",
        )
    if len(found) > 1:
        return {level: table[levels == level] for level in found}
    if (counts > 1).any():
        return Missing(
            f"The results are not compared by {name}, as it differs between the endings of a ballot.",
            "To compare kinds of source, pool them in groups or put them in order.",
        )
    return Missing(f"The results are not compared by {name}, as fewer than two of its levels have ballots.")


def _alone(ratings: Ratings, table: pd.DataFrame, record: Record) -> Ratings:
    """These rows with their texts, and without what belongs to the study as a whole."""
    return Ratings(
        table,
        ratings.codebook,
        simulated=ratings.simulated,
        record=record,
        stems=ratings.stems,
        endings=ratings.endings,
        only_models=ratings.only_models,
    )


def _estimates(design: Design, sources: tuple[str, ...], has_votes: bool) -> Estimates:
    """Estimate each measure in one level. `sources` are those of all the levels, with the reference first."""
    (reference, *rivals), keys, once = sources, design.codebook.keys, design.rated_once()
    found: Estimates = {}
    if has_votes:
        selection = select(design)
        connected = sets_of_rivals(selection)
        if keys:
            found |= {Measure(Family.CRITERIA, "", key): term for key, term in ballot_estimates(selection).items()}
        found |= {Measure(Family.SOURCES, rival): source_estimate(connected, rival, reference) for rival in rivals}
    for rival in rivals:
        for at, key in enumerate(keys):
            found[Measure(Family.RATINGS, rival, key)] = gap(once, once.ratings[:, at], rival, reference)
    return found | {Measure(Family.AGREEMENT, "", key): alpha_estimate(design, at) for at, key in enumerate(keys)}


def _differences(
    estimates: Mapping[str, Estimates], between_readers: bool
) -> dict[str, dict[str, Measures[Difference]]]:
    pairs = list(combinations(sorted(estimates), 2))
    tested: dict[tuple[str, str], dict[Measure, Difference]] = {pair: {} for pair in pairs}
    for family in Family:
        members = {
            (first, second, measure): _less(estimate, estimates[second][measure])
            for first, second in pairs
            for measure, estimate in estimates[first].items()
            if measure.family is family
        }
        for (first, second, measure), test in differences(members).items():
            tested[first, second][measure] = _for_readers_alone(test) if between_readers else test
    found: dict[str, dict[str, Measures[Difference]]] = {}
    for (first, second), tests in tested.items():
        found.setdefault(first, {})[second] = Measures.of(tests)
    return found


def _less(first: Estimate | Missing, second: Estimate | Missing) -> Estimate | Missing:
    if isinstance(first, Missing):
        return first
    return second if isinstance(second, Missing) else first - second


def _for_readers_alone(test: Difference) -> Difference:
    """Keep only what holds for readers in general. Any two sets of people differ a little, which says nothing about
    their kinds."""
    if isinstance(test.reader_p, Missing):
        return replace(test, grade=test.reader_p)
    return replace(test, grade=Grade.UNCLEAR) if test.grade is Grade.ANNOTATORS else test
