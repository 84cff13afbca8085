"""Tags are analysed as ratings on a scale of 0 and 1. Checked against tests/reference/tags.R."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from surprise_annotator.analysis.agreement.criteria import coincidences, defined_alpha, tally
from surprise_annotator.analysis.options import Options
from surprise_annotator.analysis.plumbing.arrays import (
    NO_VOTES,
    NOT_SHARED,
    Design,
    arrange,
    distinct,
    recode,
    select,
    size_by,
    sum_by,
    total_by,
)
from surprise_annotator.analysis.plumbing.grading import differences
from surprise_annotator.analysis.plumbing.inference import MIN_STEMS, blank, mean_test
from surprise_annotator.analysis.plumbing.values import Difference, GradedCriterionTerm, Interval, Missing, Number
from surprise_annotator.analysis.regression.ballots import choice_model, guarded, refit
from surprise_annotator.analysis.regression.choices import most_votes
from surprise_annotator.analysis.regression.fitting import Predictors
from surprise_annotator.analysis.regression.predictors import controls
from surprise_annotator.analysis.regression.results import ChoiceModel
from surprise_annotator.analysis.sources.gaps import gap
from surprise_annotator.analysis.tags.results import Foresight, TagResult, TagShare
from surprise_annotator.ratings import Ratings
from surprise_annotator.study.codebook import FORESEEN, Tag, bare_codebook, fold

NO_TAGS = Missing("No ballot has an answer on tags or foresight.")
NO_FORESIGHT = Missing("No ballot says which endings the reader’s guess foresaw.")
NOT_ASKED = Missing("No ending of this source has an answer on this tag.")
IS_REFERENCE = Missing("This is the reference.")
FEW_TAGGED = Missing(f"The link with the votes needs tagged ballots on at least {MIN_STEMS} stems.")
NO_PREDICTABLE = Missing("The codebook has no criterion Predictable.")
FEW_MIXED = Missing(
    f"Comparing ratings needs a guess that foresaw some endings and not others, on at least {MIN_STEMS} stems."
)


def tag_results(ratings: Ratings, options: Options) -> dict[str, TagResult] | Missing:
    """Analyse the tags. Only a ballot with a guess answers on foresight, so that tag has a model and a correction of
    its own."""
    answered = _answered(ratings)
    found: dict[str, TagResult] = {}
    for family in ([tag for tag in answered if tag != FORESEEN], [tag for tag in answered if tag == FORESEEN]):
        if family:
            found |= _family(_arranged(ratings, options, family), family)
    return found or NO_TAGS


def foresight(ratings: Ratings, options: Options) -> Foresight | Missing:
    if FORESEEN not in _answered(ratings):
        return NO_FORESIGHT
    design = _arranged(ratings, options, [FORESEEN])
    foreseen = design.ratings[:, 0]
    foresaw_any = distinct(design.ballot[foreseen == 1]) / distinct(design.ballot[~np.isnan(foreseen)])
    return Foresight(foresaw_any, _predictable(arrange(ratings, options), design))


def _answered(ratings: Ratings) -> list[Tag]:
    return [tag for tag in ratings.tags if ratings.table[tag.column].notna().any()]


def _arranged(ratings: Ratings, options: Options, tags: Sequence[Tag]) -> Design:
    """The design in which these tags stand in the place of the criteria."""
    return arrange(replace(ratings, codebook=bare_codebook([tag.column for tag in tags], 0, 1)), options)


def _family(design: Design, tags: Sequence[Tag]) -> dict[str, TagResult]:
    first_answers, voted = design.rated_once(), select(design).rated
    reference, *others = design.sources
    gaps = differences(
        {
            (tag, source): gap(first_answers, ticks, source, reference)
            for tag, ticks in zip(tags, first_answers.ratings.T, strict=True)
            for source in others
        }
    )
    held_equal = controls(voted) if len(voted) else {}
    model = _vote_model(voted, tags, held_equal) if (design.most == 1).any() else NO_VOTES
    found = {}
    for column, tag in enumerate(tags):
        ticks, tagged = design.ratings[:, column], voted.ratings[:, column] == 1
        found[tag.key] = TagResult(
            name=tag.name,
            ballots=distinct(design.ballot[~np.isnan(ticks)]),
            times_given=int(np.nansum(ticks)),
            sources={
                source: TagShare(*_share(first_answers, column, number), gaps.get((tag, source), IS_REFERENCE))
                for number, source in enumerate(design.sources)
            },
            alpha=_alpha(design.shared(column), column),
            vote=blank(GradedCriterionTerm, model) if isinstance(model, Missing) else model.terms[tag.key],
            held_equal=tuple(held_equal),
            vote_ballots=voted.ballots,
            most=int(voted.most[tagged].sum()),
            most_expected=float((tagged / size_by(voted.ballot)).sum()),
        )
    return found


def _share(design: Design, column: int, source: int) -> tuple[Number, Interval | Missing]:
    own = (design.source == source) & ~np.isnan(design.ratings[:, column])
    if not own.any():
        return NOT_ASKED, NOT_ASKED
    stem = recode(design.stem[own])
    by_stem = sum_by(stem, design.ratings[own, column]) / np.bincount(stem)
    test = mean_test(by_stem)
    interval = test if isinstance(test, Missing) else Interval(max(test[0].low, 0), min(test[0].high, 1))
    return float(by_stem.mean()), interval


def _alpha(shared: Design, column: int) -> Number:
    """Krippendorff's alpha of a tag. With two values, the nominal distance and the interval distance are the same."""
    if not len(shared):
        return NOT_SHARED
    counts = tally(recode(shared.ending), shared.ratings[:, column].astype(np.intp), shared.points)
    return defined_alpha(coincidences(counts), ordinal=False)


def _vote_model(voted: Design, tags: Sequence[Tag], held_equal: Predictors) -> ChoiceModel | Missing:
    """Link the tags with the vote. A link must also hold with source, position and length held equal, as a criterion's
    must."""
    if voted.stems < MIN_STEMS:
        return FEW_TAGGED
    predictors = {tag.key: ticks for tag, ticks in zip(tags, voted.ratings.T, strict=True)}
    model = choice_model(most_votes(voted), predictors, voted.points)
    return guarded(model, refit(voted, predictors, voted.points, held_equal))


def _predictable(rated: Design, ticked: Design) -> Difference | Missing:
    """Compare foresight with the ratings of Predictable. The two designs have the same rows. Endings are compared
    within a ballot, so that leniency plays no part."""
    keys = [fold(key) for key in rated.codebook.keys]
    if "predictable" not in keys:
        return NO_PREDICTABLE
    ratings, foreseen = rated.ratings[:, keys.index("predictable")], ticked.ratings[:, 0]
    answered = ~np.isnan(ratings + foreseen)
    yes, no = (total_by(rated.ballot, answered & (foreseen == tick)) for tick in (1, 0))
    used = answered & (yes > 0) & (no > 0)
    if distinct(rated.stem[used]) < MIN_STEMS:
        return FEW_MIXED
    # The foreseen endings of a ballot count as one source and the rest as another, each with one mean rating.
    rows = replace(rated.where(used), sources=("unforeseen", "foreseen"), source=foreseen[used].astype(np.intp))
    side = 2 * rows.ballot + rows.source
    means = np.full(len(rows), np.nan)
    first_rows = np.unique(side, return_index=True)[1]
    means[first_rows] = (total_by(side, ratings[used]) / size_by(side))[first_rows]
    return differences({"predictable": gap(rows, means, "foreseen", "unforeseen")})["predictable"]
