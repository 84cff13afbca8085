"""Following the decisions that come with a study's ratings, and showing what they change."""

from dataclasses import replace

from surprise_annotator.analysis.agreement import criteria
from surprise_annotator.analysis.agreement.flags import flags, hurried
from surprise_annotator.analysis.comparing.choices import compared_by, source_order
from surprise_annotator.analysis.options import Options
from surprise_annotator.analysis.plumbing.arrays import arrange, count, require, select
from surprise_annotator.analysis.plumbing.resampling import Resampler
from surprise_annotator.analysis.plumbing.values import Missing
from surprise_annotator.analysis.regression.ballots import ballot_model
from surprise_annotator.analysis.results import Agreement, WithExcluded
from surprise_annotator.analysis.winners.choice import source_choice_model
from surprise_annotator.analysis.winners.rivals import sets_of_rivals
from surprise_annotator.errors import Refused
from surprise_annotator.ratings import Ratings

NOTHING_EXCLUDED = Missing("No ballot is excluded.")
ONE_ROUND = Missing("There is no earlier round to compare with.")


def as_decided(ratings: Ratings, options: Options) -> tuple[Ratings, Options]:
    """The ratings without the annotators whom this run leaves out, and the run's options with the stored decisions
    added.

    This is the only place where `options.exclude` takes effect.
    """
    rating = set(ratings.table["annotator"])
    out_already = {gone.annotator for gone in ratings.record.exclusions} - rating
    models = ratings.models.annotators if ratings.models else frozenset()
    people = tuple(name for name in options.exclude if name not in out_already | models)
    require("annotator", people, rating)
    if rating and rating <= set(people):
        raise Refused("That would leave out every annotator. Keep at least one.")
    ratings = ratings.without(options.exclude)
    return ratings, following(ratings, replace(options, exclude=people))


def following(ratings: Ratings, options: Options) -> Options:
    """The stored decisions, with the options of this run added. Where the two differ, the run's options are used."""
    record, table = ratings.record, ratings.table
    sources = set(table["source"])
    regrouped = {source for members in options.groups.values() for source in members} | {options.reference}
    groups = {}
    for name, members in record.groups.items():
        # A stored group may name a source that has no ballots yet.
        present = tuple(
            member for member in members if member in sources and (member == name or member not in regrouped)
        )
        if present:
            groups[name] = present
    for name, members in options.groups.items():
        groups[name] = tuple(dict.fromkeys((*groups.get(name, ()), *members)))
    reference = options.reference
    if reference is None and record.reference in sources | groups.keys():
        reference = next((name for name, members in groups.items() if record.reference in members), record.reference)
    by, order = compared_by(ratings, options.by), source_order(ratings, options.order, groups)
    return replace(options, groups=groups, reference=reference, by=by, order=order)


def with_excluded(ratings: Ratings, options: Options, reference: str | None) -> WithExcluded | Missing:
    """The main results as they would be if nothing were excluded, whether by decision or for this run."""
    if ratings.record.excluded is None:
        return NOTHING_EXCLUDED
    everything = ratings.with_excluded()
    whole = following(everything, replace(options, reference=reference))
    design = arrange(everything, whole)
    selection = select(design)
    first_ratings, words = design.rated_once(), ratings.stems["words_to_read"].dropna()
    found = flags(first_ratings, hurried(first_ratings, dict(zip(words.index, words, strict=True))))
    singled_out = {*options.exclude, *(gone.annotator for gone in ratings.record.exclusions)}
    return WithExcluded(
        count(design),
        _agreement(everything, Options(bootstrap=0)),
        source_choice_model(selection, sets_of_rivals(selection)),
        ballot_model(selection),
        flags={name: own for name, own in zip(design.annotators, found, strict=True) if own and name in singled_out},
    )


def earlier_agreement(ratings: Ratings, options: Options) -> dict[str, dict[str, Agreement]] | Missing:
    """The agreement in earlier rounds, by round and criterion. Each person is counted or left out as in this round, so
    that the rounds can be compared."""
    left_out, counted = _excluded_people(ratings), set(ratings.table["annotator"])
    found = {}
    for name, earlier in ratings.record.earlier.items():
        alike = _with_people(earlier, _excluded_people(earlier) & counted).without(left_out)
        if not alike.table.empty:
            found[name] = _agreement(alike, Options(bootstrap=options.bootstrap, seed=options.seed))
    return found or ONE_ROUND


def _excluded_people(ratings: Ratings) -> set[str]:
    return {gone.annotator for gone in ratings.record.exclusions if not gone.stem_id}


def _with_people(ratings: Ratings, names: set[str]) -> Ratings:
    """The ratings with these excluded people put back. Excluded stems and single ballots stay out."""
    if not names:
        return ratings
    table = ratings.with_excluded().table
    stays_out = table["annotator"].isin(_excluded_people(ratings) - names)
    for gone in ratings.record.exclusions:
        stays_out |= (table["stem_id"] == gone.stem_id) & (
            (table["annotator"] == gone.annotator) | (not gone.annotator)
        )
    return replace(ratings, table=table[~stays_out])


def _agreement(ratings: Ratings, options: Options) -> dict[str, Agreement]:
    design = arrange(ratings, options)
    return {
        key: criteria.agreement(design, j, Resampler(options.bootstrap, options.seed, 2 + j, lambda _: None))
        for j, key in enumerate(ratings.codebook.keys)
    }
