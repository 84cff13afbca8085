"""How the sources are rated, at a glance. It stands in where their votes cannot be compared."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from surprise_annotator.analysis.comparing.results import Family
from surprise_annotator.analysis.results import Grade, Missing, Results, SourceRatings, known
from surprise_annotator.report.cells import criterion_names
from surprise_annotator.report.description import Chart
from surprise_annotator.report.phrases import FOR_WHOM, HOLDS, number_word
from surprise_annotator.report.topic import Part
from surprise_annotator.report.topics import source_ratings
from surprise_annotator.report.topics.glance import groups
from surprise_annotator.report.topics.glance.figure import Dot, Row, Scale, Words, glance_chart
from surprise_annotator.text.words import listed, rounded

MAX_PANELS, MAX_NAMED = 6, 2
Ratings = Mapping[str, Mapping[str, SourceRatings]]  # per source, and then per criterion


@dataclass(frozen=True)
class ClearGap:
    """A source's mean rating on one criterion clearly differs from the reference's."""

    source: str
    criterion: str
    side: str  # "higher" or "lower"
    grade: Grade


def parts(results: Results, no_votes: Missing) -> Iterator[Part]:
    found = results.source_ratings
    if isinstance(found, Missing) or len(found) < 2:
        yield "The sources cannot be compared."
        yield no_votes
        return
    gaps = _clear_gaps(results)
    yield _answer(results, gaps)
    notes = [f"This rests on the ratings alone. {no_votes.reason}", *source_ratings.uneven_blanks(results)]
    yield " ".join([*notes, *groups.notes(results, Family.RATINGS)])
    yield chart(results, found, gaps)


def _tested(results: Results) -> set[str]:
    """The sources that were tested against the reference."""
    contrasts = () if isinstance(results.contrasts, Missing) else results.contrasts
    return {one.second for one in contrasts if one.first == results.reference and not isinstance(one.grade, Missing)}


def _clear_gaps(results: Results) -> list[ClearGap]:
    gaps = []
    for one in () if isinstance(results.contrasts, Missing) else results.contrasts:
        if one.first == results.reference and isinstance(one.grade, Grade) and one.grade in HOLDS:
            side = "lower" if known(one.difference) > 0 else "higher"
            gaps.append(ClearGap(one.second, one.criterion, side, one.grade))
    return gaps


def _answer(results: Results, gaps: Sequence[ClearGap]) -> str:
    if not _tested(results):
        return "These are the sources’ mean ratings. Their differences could not be tested."
    if not gaps:
        return f"No source is rated clearly higher or lower than {results.reference}."
    sources = list(dict.fromkeys(gap.source for gap in gaps))
    if len(sources) == 1:
        claim = f"{sources[0]} is rated {_sides(results, gaps, f' than {results.reference}')}"
    else:
        which = listed(sources) if len(sources) <= MAX_NAMED else f"{number_word(len(sources))} sources"
        if len(sources) == len(results.sources) - 1 > MAX_NAMED:
            which = "all the other sources"
        sides = " or ".join(sorted({gap.side for gap in gaps}))
        is_on_all = len(gaps) == len(sources) * len(results.codebook.keys) and len(results.codebook.keys) > 1
        where = "every criterion" if is_on_all else "at least one criterion"
        claim = f"{which} are rated {sides} than {results.reference} on {where}"
    return f"{FOR_WHOM[_weakest(gaps)]}, {claim}."


def _weakest(gaps: Sequence[ClearGap]) -> Grade:
    return Grade.READERS if all(gap.grade is Grade.READERS for gap in gaps) else Grade.ANNOTATORS


def _sides(results: Results, gaps: Sequence[ClearGap], than: str = "", named: int = MAX_NAMED) -> str:
    """The sides on which a source differs, as in “higher on Valence, and lower on four criteria”."""
    names = criterion_names(results)
    phrases: list[str] = []
    for side in ("higher", "lower"):
        criteria = [names[gap.criterion] for gap in gaps if gap.side == side]
        if not criteria:
            continue
        which = f"{number_word(len(criteria))} {'criteria' if criteria[1:] else 'criterion'}"
        if len(criteria) == len(names) > 1:
            which = "every criterion"
        elif len(criteria) <= named:
            which = listed(criteria)
        phrases.append(f"{side}{'' if phrases else than} on {which}")
    return ", and ".join(phrases)


def chart(results: Results, found: Ratings, gaps: Sequence[ClearGap]) -> Chart:
    names, points = criterion_names(results), results.codebook.scale
    most_gaps = sorted(names, key=lambda key: -sum(gap.criterion == key for gap in gaps))[:MAX_PANELS]
    keys = [key for key in names if key in most_gaps]
    scales = []
    for key in keys:
        mean = found[results.sources[0]][key].mean
        title = names[key] if keys[1:] else f"Mean rating on {names[key]}"
        scales.append(Scale(title, points[0], points[-1], None if isinstance(mean, Missing) else mean))

    def total(source: str) -> float:
        return sum(one.mean for one in found[source].values() if not isinstance(one.mean, Missing))

    sources = list(found) if results.options.order else sorted(found, key=total, reverse=True)
    rows = [_row(results, source, found[source], keys, gaps) for source in sources]
    caption = (
        f"A dot is a source’s mean rating, with its 95% interval, and the dashed line is that of {results.reference}. "
        "A grey dot does not clearly differ from it."
    )
    if len(keys) < len(names):
        caption += f" These are the {len(keys)} of {len(names)} criteria on which most sources differ."
    return glance_chart("Mean ratings", caption, scales, rows)


def _row(
    results: Results, source: str, found: Mapping[str, SourceRatings], keys: Sequence[str], gaps: Sequence[ClearGap]
) -> Row:
    gaps = [gap for gap in gaps if gap.source == source]
    grades = {gap.criterion: gap.grade for gap in gaps}
    dots = []
    for key in keys:
        mean = found[key].mean
        number = "" if isinstance(mean, Missing) else rounded(mean, ".1f")
        dots.append(Dot(mean, found[key].mean_ci, grades.get(key, Grade.UNCLEAR), number=number))
    if source == results.reference:
        verdict, sentence = Words("The reference"), f"The other sources are set against {source}."
    elif source not in _tested(results):
        verdict, sentence = Words("Not tested"), f"{source} could not be tested against {results.reference}."
    elif not gaps:
        verdict = Words("No clear gap")
        sentence = f"Endings by {source} are not rated clearly higher or lower than those by {results.reference}."
    else:
        sides = _sides(results, gaps, named=0)
        verdict = Words(sides.capitalize().replace(" criteria,", ","), groups.FOR[_weakest(gaps)], stands_out=True)
        in_full = _sides(results, gaps, f" than those by {results.reference}", MAX_PANELS)
        sentence = f"Endings by {source} are rated {in_full}, which {HOLDS[_weakest(gaps)]}."
    return Row(source, tuple(dots), {"Verdict": verdict}, sentence, source)
