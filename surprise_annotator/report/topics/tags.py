"""Which tags each source's endings get, which endings readers foresaw, and how both go with the vote."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from surprise_annotator.analysis.plumbing.values import Difference
from surprise_annotator.analysis.results import Grade, Interval, Missing, Results, Step, known
from surprise_annotator.analysis.tags.results import TagResult, TagShare
from surprise_annotator.report import marks
from surprise_annotator.report.cells import (
    CI,
    Entry,
    coefficient,
    columns,
    count,
    holds_for,
    interval,
    number,
    p_value,
    percent,
    ratio,
    ratio_interval,
    tabulate,
)
from surprise_annotator.report.description import MISSING, PAGE_HEIGHT, Chart, Table
from surprise_annotator.report.palette import Palette
from surprise_annotator.report.phrases import (
    HOLDS,
    NO_PROOF,
    by_grade,
    for_whom,
    if_only_these,
    interval_phrase,
    number_word,
)
from surprise_annotator.report.terms import ONE_INTERVAL, odds_phrase
from surprise_annotator.report.topic import DETAIL, MAIN, Evidence, Finding, Output, Part, Topic
from surprise_annotator.study.codebook import FORESEEN
from surprise_annotator.text.words import bounded, counted, decimal, listed, rounded

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Tags = Mapping[str, TagResult]  # by key

MAX_DRAWN_SOURCES = 12
FEW_VOTES = 3  # Where chance would give a tag fewer, its count of votes is not worth a sentence.
ARROWS = {Grade.READERS: ("▲", "▼"), Grade.ANNOTATORS: ("△", "▽")}


class TagGap(NamedTuple):
    key: str
    name: str
    source: str
    difference: float
    interval: Interval | Missing
    grade: Grade | Missing


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    results = evidence.results
    if isinstance(results.tags, Missing):
        return
    if output in MAIN:
        if chosen := _from_the_codebook(results.tags):
            yield _finding(results, chosen)
        if FORESEEN.key in results.tags:
            yield " ".join(_foresight(results, results.tags[FORESEEN.key]))
        yield shares_chart(results, results.tags)
    if output in DETAIL:
        yield votes_table(results.tags)
        yield shares_table(results, results.tags)


def summary(results: Results) -> Iterator[Finding]:
    """The summary's lines on tags. The summary is short, so it takes only the widest clear gap in the codebook's
    tags."""
    if not isinstance(results.tags, Missing) and (gaps := _clear_gaps(_from_the_codebook(results.tags))):
        yield Finding(f"{_gap_claim(results, gaps[0])}{if_only_these(gaps[0].grade)}.")


def _finding(results: Results, tags: Tags) -> str:
    if not any(tag.times_given for tag in tags.values()):
        return "No ending was given a tag."
    return " ".join([*_by_source(results, tags), *_votes(results, tags), *_agreement(tags)])


def _from_the_codebook(tags: Tags) -> Tags:
    return {key: tag for key, tag in tags.items() if key != FORESEEN.key}


def _gaps(tags: Tags) -> list[TagGap]:
    """The gaps from the reference that have a size, with the widest first."""
    gaps = [
        TagGap(key, tag.name, source, share.gap.difference, share.gap.interval, share.gap.grade)
        for key, tag in tags.items()
        for source, share in tag.sources.items()
        if not isinstance(share.gap, Missing) and not isinstance(share.gap.difference, Missing)
    ]
    return sorted(gaps, key=lambda gap: -abs(gap.difference))


def _clear_gaps(tags: Tags) -> list[TagGap]:
    return [gap for gap in _gaps(tags) if gap.grade in HOLDS]


def _gap_claim(results: Results, gap: TagGap) -> str:
    what = "foreseen" if gap.key == FORESEEN.key else f"tagged “{gap.name}”"
    return (
        f"Endings by {gap.source} were {what} {'more' if gap.difference > 0 else 'less'} often than those by "
        f"{results.reference}, by {_points(gap.difference)} percentage points"
    )


def _gap_sentence(results: Results, gap: TagGap) -> str:
    verdict = "but this could not be tested" if isinstance(gap.grade, Missing) else f"which {HOLDS[gap.grade]}"
    sentence = _gap_claim(results, gap)
    if isinstance(gap.interval, Interval):  # A clear gap's interval lies on one side of 0.
        near, far = sorted([gap.interval.low, gap.interval.high], key=abs)
        sentence += f" (95% CI [{_points(near)}, {_points(far)}])"
    return f"{sentence}, {verdict}."


def _points(share: float) -> str:
    return rounded(100 * abs(share), ".0f")


def _by_source(results: Results, tags: Tags) -> Iterator[str]:
    gaps, clear = _gaps(tags), _clear_gaps(tags)
    if clear:
        yield _gap_sentence(results, clear[0])
    if clear[1:]:
        yield f"That is the widest of {number_word(len(clear))} clear gaps."
    # A gap that is the same on every stem has no test, however wide it is.
    if untested := [gap for gap in gaps if isinstance(gap.grade, Missing) and gap.difference]:
        yield _gap_sentence(results, untested[0])
    elif gaps and not clear:
        what = "how often its endings were foreseen" if FORESEEN.key in tags else "its tags"
        yield f"No source showed a clear gap from {results.reference} in {what}, {NO_PROOF}."
    elif not gaps and len(results.sources) > 1:
        yield "Too few stems have answers for the sources to be compared."


def _votes(results: Results, tags: Tags) -> Iterator[str]:
    for grade, linked in by_grade(list(tags.values()), lambda tag: tag.vote.grade):
        sides: dict[str, list[str]] = {}
        for tag in linked:
            evidence = odds_phrase(known(tag.vote.odds_ratio), tag.vote.interval)
            sides.setdefault("more" if known(tag.vote.coef) > 0 else "less", []).append(f"“{tag.name}” ({evidence})")
        for side, names in sides.items():
            yield f"Endings tagged {' or '.join(names)} were {side} often voted most surprising."
        yield for_whom(grade, results.counts.annotators)
    grades = [tag.vote.grade for tag in tags.values()]
    if Grade.UNCLEAR in grades and not any(grade in HOLDS for grade in grades):
        yield "No tag that could be tested showed a clear link with the votes."
    for tag in tags.values():
        if _is_lost(tag):
            yield f"The link of “{tag.name}” with the votes {_lowered(tag)}."
        elif isinstance(tag.vote.p, Missing) and tag.most_expected >= FEW_VOTES:
            yield f"Endings tagged “{tag.name}” {_won(tag)}, but this could not be tested."


def _is_lost(tag: TagResult) -> bool:
    """Whether a tag's link with the votes is clear only until source, position and length are held equal."""
    return tag.vote.grade is Grade.UNCLEAR and tag.vote.lowered_by is Step.ADJUSTMENT


def _lowered(tag: TagResult) -> str:
    return f"is not clear once {listed(tag.held_equal)} {'are' if tag.held_equal[1:] else 'is'} allowed for"


def _won(tag: TagResult) -> str:
    return (
        f"were voted most surprising on {tag.most:,} of {counted(tag.vote_ballots, 'ballot')}, "
        f"where chance would give {rounded(tag.most_expected, '.0f')}"
    )


def _agreement(tags: Tags) -> Iterator[str]:
    alphas = sorted(tag.alpha for tag in tags.values() if not isinstance(tag.alpha, Missing))
    if alphas:
        span = " to ".join(dict.fromkeys([bounded(alphas[0]), bounded(alphas[-1])]))
        yield f"Agreement on the tags was α = {span}, where 0 is chance."


def _foresight(results: Results, foreseen: TagResult) -> Iterator[str]:
    found = results.foresight
    assert not isinstance(found, Missing)
    guesses = counted(foreseen.ballots, "ballot") + " with a written guess"
    if not foreseen.times_given:
        yield f"By the readers’ own account, no ending was foreseen on the {guesses}."
        return
    share = percent(found.foresaw_any)
    yield f"By the readers’ own account, some ending was foreseen on {share} of the {guesses}."
    yield from _by_source(results, {FORESEEN.key: foreseen})
    yield from _predictable(found.predictable)
    yield from _foreseen_votes(foreseen, results.counts.annotators)


def _predictable(gap: Difference | Missing) -> Iterator[str]:
    if not isinstance(gap, Missing) and not isinstance(gap.difference, Missing):
        evidence = f"difference {decimal(gap.difference)} points{interval_phrase(gap.interval)}"
        if isinstance(gap.grade, Missing):
            yield f"Foreseen endings’ ratings on Predictable could not be tested against the others’ ({evidence})."
        elif gap.grade is Grade.UNCLEAR:
            yield f"Foreseen endings were not rated clearly higher or lower on Predictable ({evidence})."
        else:
            side = "higher" if gap.difference > 0 else "lower"
            yield f"Foreseen endings were rated {side} on Predictable ({evidence}), which {HOLDS[gap.grade]}."


def _foreseen_votes(foreseen: TagResult, annotators: int) -> Iterator[str]:
    vote = foreseen.vote
    if isinstance(vote.odds_ratio, Missing):
        if foreseen.most_expected >= FEW_VOTES:
            yield f"Foreseen endings {_won(foreseen)}, but this could not be tested."
        return
    evidence = odds_phrase(vote.odds_ratio, vote.interval)
    if isinstance(vote.grade, Grade) and vote.is_clear:
        side = "more" if vote.odds_ratio > 1 else "less"
        yield f"Foreseen endings were {side} often voted most surprising ({evidence})."
        yield for_whom(vote.grade, annotators)
    elif _is_lost(foreseen):
        yield f"The link of being foreseen with the votes ({evidence}) {_lowered(foreseen)}."
    else:
        yield f"Being foreseen showed no clear link with the votes ({evidence})."


def shares_chart(results: Results, tags: Tags) -> Chart | Missing:
    sources, names = results.sources, [tag.name for tag in tags.values()]
    if len(sources) > MAX_DRAWN_SOURCES:
        return marks.CROWDED
    cells = [[tag.sources[source] for source in sources] for tag in tags.values()]

    def draw(figure: Figure, palette: Palette) -> None:
        from matplotlib.colors import LinearSegmentedColormap

        axes = figure.subplots()
        colours = LinearSegmentedColormap.from_list("shares", palette.scale[2:]).with_extremes(bad=palette.paper)
        shares = [[math.nan if isinstance(cell.share, Missing) else cell.share for cell in row] for row in cells]
        across, down = ([at - 0.5 for at in range(len(labels) + 1)] for labels in (sources, names))
        axes.pcolormesh(across, down, shares, cmap=colours, vmin=0, vmax=1, edgecolors=palette.paper, linewidth=1.5)
        size = 8.5 if len(sources) <= 8 else 6.5
        for y, row in enumerate(cells):
            for x, cell in enumerate(row):
                text = MISSING if isinstance(cell.share, Missing) else f"{percent(cell.share)} {_arrow(cell)}".strip()
                ink = marks.ink_on(colours(shares[y][x]))
                axes.text(x, y, text, color=ink, size=size, ha="center", va="center", in_layout=False)
        marks.name_rows(axes, names)
        marks.name_columns(axes, sources, names)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)

    caption = "The share of each source’s endings that got each tag."
    if list(tags) == [FORESEEN.key]:
        caption = "The share of each source’s endings that readers foresaw."
    for grade, _ in by_grade(_clear_gaps(tags), lambda gap: gap.grade):
        triangle = "A filled triangle" if grade is Grade.READERS else "An open triangle"
        caption += f" {triangle} marks a gap from {results.reference} that {HOLDS[grade]}."
    height = 0.5 + marks.rows_height(names, 0.26) + marks.slant_height(sources, names)
    return Chart("Tags by source", caption, draw, min(height, PAGE_HEIGHT))


def _arrow(share: TagShare) -> str:
    gap = share.gap
    if isinstance(gap, Missing) or isinstance(gap.grade, Missing) or gap.grade not in ARROWS:
        return ""
    up, down = ARROWS[gap.grade]
    return up if known(gap.difference) > 0 else down


def votes_table(tags: Tags) -> Table:
    return tabulate(
        "Tags and votes",
        "Agreement on each tag, and its link with the vote for the most surprising ending.",
        (
            *columns("Tag", "Times given", "α"),
            *columns("Ballots", "Won", "By chance", "OR", CI, "Corrected p", "Holds for", group="Most surprising"),
        ),
        (
            (
                tag.name,
                *(count(tag.times_given), coefficient(tag.alpha)),
                *(count(tag.vote_ballots), count(tag.most), number(tag.most_expected, 1)),
                *(ratio(tag.vote.odds_ratio), ratio_interval(tag.vote.interval)),
                p_value(tag.vote.reader_p_fdr if tag.vote.grade is Grade.READERS else tag.vote.p_fdr),
                holds_for(tag.vote.grade, "not when adjusted" if _is_lost(tag) else Grade.UNCLEAR.value),
            )
            for tag in tags.values()
        ),
        "OR compares endings with and without the tag on one ballot. A ballot that lacks the vote or an answer on a "
        "tag is left out. A link must also hold when adjusted for source, position and length, where they are known.",
        ONE_INTERVAL,
    )


def shares_table(results: Results, tags: Tags) -> Table:
    return tabulate(
        "Tag shares",
        "The share of each source’s endings that got each tag.",
        (
            *columns("Tag", "Source", "Share", CI),
            *columns("Gap", CI, "Corrected p", "Holds for", group=f"Against {results.reference}"),
        ),
        (
            (tag.name, source, number(share.share), interval(share.share_ci), *_gap_cells(share))
            for tag in tags.values()
            for source, share in ((source, tag.sources[source]) for source in results.sources)
        ),
        "Each stem weighs the same in a share, and a gap is paired by stem.",
        ONE_INTERVAL,
    )


def _gap_cells(share: TagShare) -> tuple[Entry, ...]:
    gap = share.gap
    if isinstance(gap, Missing):
        return "", "", "", ""
    p = gap.reader_p_fdr if gap.grade is Grade.READERS else gap.p_fdr
    return number(gap.difference), interval(gap.interval), p_value(p), holds_for(gap.grade, "no clear gap")


def methods(evidence: Evidence) -> Iterator[str]:
    tags = evidence.results.tags
    if isinstance(tags, Missing):
        return
    every = counted(evidence.results.counts.ballots, "ballot")
    if chosen := _from_the_codebook(tags):
        ballots = max(tag.ballots for tag in chosen.values())
        yield f"In {ballots:,} of {every}, annotators said which of {counted(len(chosen), 'tag')} fitted each ending."
    if FORESEEN.key in tags:
        yield (
            f"In {tags[FORESEEN.key].ballots:,} of {every}, the annotator wrote a guess before seeing the endings, and "
            "said after rating and voting which endings it had foreseen. That answer was analysed as a tag by itself."
        )
    yield (
        "Each source’s share of a tag was compared with the reference’s, paired by stem, and tags were related to the "
        "vote by conditional logistic regression within ballots. Both sets of tests were corrected by Benjamini and "
        "Hochberg’s method."
    )


TOPIC = Topic("Tags and foresight", parts, page="Sources", summary=summary, methods=methods)
