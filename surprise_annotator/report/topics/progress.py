"""Who has read what."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from surprise_annotator.report import marks
from surprise_annotator.report.cells import (
    columns,
    count,
    number,
    percent,
    tabulate,
)
from surprise_annotator.report.dataset import Dataset
from surprise_annotator.report.description import Chart, Table
from surprise_annotator.report.palette import Palette
from surprise_annotator.report.topic import Evidence, Output, Part, Topic
from surprise_annotator.tasks.ballot.answers import Status
from surprise_annotator.tasks.ballot.progress import Work, ballot_work
from surprise_annotator.tasks.ballot.standing import unsubmitted_revisions
from surprise_annotator.text.words import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure


NAMED_ANNOTATORS = 30
MARKED_STEMS = 60  # up to which a cell has room for a mark, and for its stem's id below
MARKS = {Status.SUBMITTED: "✓", Status.DRAFT: "…", Status.CONFLICT: "!", Status.UNSTARTED: ""}


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    if output is not Output.DASHBOARD:
        return
    work = work_done(evidence.dataset, evidence.options.exclude)
    yield finding(work, planned=evidence.dataset.study is not None)
    if work:
        yield progress_chart(work)
        study, log = evidence.dataset.study, evidence.dataset.log
        revising = Counter(given.annotator for given in unsubmitted_revisions(study, log)) if study else Counter[str]()
        yield progress_table(work, revising)


def work_done(dataset: Dataset, exclude: Collection[str]) -> list[Work]:
    """A study's work as the Collect page counts it, or the ballots of a ratings table."""
    if dataset.study is not None:
        return [each for each in ballot_work(dataset.study, dataset.log) if each.annotator not in exclude]
    ballots = dataset.rows(exclude).drop_duplicates(["stem_id", "annotator"])
    given = zip(ballots["annotator"], ballots["stem_id"], ballots["seconds"].fillna(0), strict=True)
    return [Work(annotator, stem_id, Status.SUBMITTED, seconds) for annotator, stem_id, seconds in given]


def finding(work: Sequence[Work], planned: bool) -> str:
    """`planned` is false for a ratings table, which does not say what is still to come."""
    if not work:
        return "There is no work to show yet. A study needs annotators, and stems with two or more endings."
    states = Counter(each.status for each in work)
    done = states[Status.SUBMITTED]
    if done == len(work):
        start = "All the work is in:" if planned else "The table holds"
        return f"{start} {counted(done, 'ballot')} from {counted(len(_by_annotator(work)), 'annotator')}."
    if not done and not states[Status.DRAFT] and not states[Status.CONFLICT]:
        return (
            f"None of {counted(len(work), 'ballot')} is in yet. Hand out the packets, and collect them as they return."
        )
    text = f"{done:,} of {counted(len(work), 'ballot')} {'is' if done == 1 else 'are'} in."
    left = {name: own[Status.UNSTARTED] + own[Status.DRAFT] for name, own in _by_annotator(work).items()}
    if most := max(left.values()):
        behind = [name for name, stems in left.items() if stems == most]
        who = behind[0] if len(behind) == 1 else f"each of {len(behind):,} annotators"
        text += f" The most left to do is {counted(most, 'stem')}, for {who}."
    if states[Status.CONFLICT]:
        text += f" {counted(states[Status.CONFLICT], 'ballot')} in conflict will count once you choose a form."
    return text


def _by_annotator(work: Sequence[Work]) -> dict[str, Counter[Status]]:
    states: dict[str, Counter[Status]] = defaultdict(Counter)
    for each in work:
        states[each.annotator][each.status] += 1
    return dict(sorted(states.items()))


def progress_table(work: Sequence[Work], revising: Counter[str]) -> Table:
    hours: dict[str, float] = defaultdict(float)
    for each in work:
        hours[each.annotator] += each.seconds / 3600
    heads = columns("Annotator", "Stems", "Done", *(state.value.capitalize() for state in MARKS), "Hours on these")
    note = ""
    if revising:
        heads += columns("Being revised")
        note = "A ballot that is being revised was changed but not submitted again, so its earlier form counts."
    return tabulate(
        "Progress",
        "Stems by annotator.",
        heads,
        (
            (
                name,
                count(own.total()),
                percent(own[Status.SUBMITTED] / own.total()),
                *(count(own[state]) for state in MARKS),
                number(hours[name], 1) if hours[name] else "",
                *([count(revising[name])] if revising else []),
            )
            for name, own in _by_annotator(work).items()
        ),
        note,
    )


def progress_chart(work: Sequence[Work]) -> Chart:
    names = {name: row for row, name in enumerate(_by_annotator(work))}
    stems = {stem_id: column for column, stem_id in enumerate(dict.fromkeys(each.stem_id for each in work))}
    roomy = len(stems) <= MARKED_STEMS and len(names) <= NAMED_ANNOTATORS

    def draw(figure: Figure, palette: Palette) -> None:
        from matplotlib.colors import ListedColormap
        from matplotlib.patches import Patch

        colours = (palette.series[0], palette.series[4], palette.ink, palette.grid)
        states = list(MARKS)
        grid = [[math.nan] * len(stems) for _ in names]
        for each in work:
            grid[names[each.annotator]][stems[each.stem_id]] = states.index(each.status)
        axes = figure.subplots()
        style = {"cmap": ListedColormap(colours), "vmin": -0.5, "vmax": len(states) - 0.5}
        axes.imshow(grid, aspect="auto", interpolation="nearest", **style)  # type: ignore[arg-type]
        if len(names) <= NAMED_ANNOTATORS:
            marks.name_rows(axes, list(names))
            axes.hlines([row + 0.5 for row in names.values()], -0.5, len(stems) - 0.5, colors=palette.paper, lw=2)
        else:
            axes.set(yticks=[], ylabel=f"{len(names):,} annotators")
        if roomy:
            axes.vlines([at + 0.5 for at in stems.values()], -0.5, len(names) - 0.5, colors=palette.paper, lw=2)
            ids = [stem_id if len(stem_id) <= 16 else f"{stem_id[:10]}…{stem_id[-5:]}" for stem_id in stems]
            crowded = max(map(len, ids)) * len(ids) > 100
            axes.set_xticks(range(len(stems)), ids, rotation=90 if crowded else 0, size=7)
            for each in work:
                if mark := MARKS[each.status]:
                    x, y = stems[each.stem_id], names[each.annotator]
                    axes.text(x, y, mark, ha="center", va="center", color=palette.paper, size=7, in_layout=False)
        else:
            axes.set(xticks=[], xlabel=f"{len(stems):,} stems")
        axes.set_xlim(-0.5, len(stems) - 0.5)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        present = {each.status for each in work}
        keys = [
            Patch(color=colour, label=f"{MARKS[state]} {state.value}".strip() if roomy else state.value)
            for state, colour in zip(states, colours, strict=True)
            if state in present
        ]
        figure.legend(handles=keys, loc="outside upper right", ncols=len(keys), handlelength=1)

    rows = marks.rows_height(list(names), 0.22) if len(names) <= NAMED_ANNOTATORS else 4
    ids_height = 0.06 * min(max(map(len, stems)), 12) if roomy else 0
    caption = "Each annotator’s stems. A gap is a stem that they were not given, or skipped as a known story."
    return Chart("Progress", caption, draw, 0.6 + rows + ids_height)


TOPIC = Topic("Ballots", parts, page="Progress", needs_ballots=False)
