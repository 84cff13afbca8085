"""The tables and the figure about models."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from surprise_annotator.analysis.models.results import Difference, ModelAnnotator, StandIn, VoteShare
from surprise_annotator.analysis.models.stand_in import MAX_SHORTFALL, PASS_MARK
from surprise_annotator.analysis.plumbing.values import Missing
from surprise_annotator.report import marks
from surprise_annotator.report.cells import (
    CI,
    Entry,
    columns,
    count,
    interval,
    number,
    p_value,
    percent,
    ratio,
    ratio_interval,
    tabulate,
)
from surprise_annotator.report.description import PAGE_HEIGHT, Chart, Table
from surprise_annotator.report.palette import Palette

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Models = Mapping[str, ModelAnnotator]
Names = Mapping[str, str]  # of the criteria, by key
LABELLED = "The models’ answers are model-labelled."
_PAIRED = "Paired by stem. Each p has Holm’s correction over the criteria, and the intervals have none."
_PANELS_ACROSS, _MAX_PANELS = 3, 9


def overall_table(models: Models, epsilon: float) -> Table | None:
    tests = []
    for name, model in models.items():
        tests += [(name, "All ratings", model), (name, "Most vote", model.vote)]
    caption = "Whether each language model can stand in for a person."
    return _tests_table("Models as annotators", caption, tests, epsilon)


def criteria_table(models: Models, names: Names, epsilon: float) -> Table | None:
    tests = [(name, names[key], test) for name, model in models.items() for key, test in model.criteria.items()]
    caption = "Whether each language model can stand in for a person, by criterion."
    return _tests_table("Models by criterion", caption, tests, epsilon)


def _tests_table(name: str, caption: str, tests: list[tuple[str, str, StandIn]], epsilon: float) -> Table | None:
    rows = [
        (
            model,
            answers,
            count(test.people),
            number(test.advantage),
            number(test.winning_rate),
            number(test.winning_rate_by_stem),
            number(test.r),
            number(test.people_r),
            test.passes if isinstance(test.passes, Missing) else "Yes" if test.passes else "No",
        )
        for model, answers, test in tests
        if test.people
    ]
    heads = (
        *columns("Model", "Answers", "People", "Advantage"),
        *columns("By answer", "By stem", group="Winning rate"),
        *columns("Model", "Person", group="r with the others"),
        *columns("Passes"),
    )
    note = (
        "Advantage is how often the model is at least as near to the other people as the person left out. The winning "
        f"rate is the share of people whose lead over it is shown to be below ε = {epsilon:g}. It passes from "
        f"{PASS_MARK} by stem, if its correlation with the other people is also shown to be above 0, and less than "
        f"{MAX_SHORTFALL} below a person’s. {LABELLED}"
    )
    return tabulate(name, caption, heads, rows, note) if rows else None


def leniency_table(models: Models, names: Names) -> Table | None:
    rows = [
        (name, names[key], *_cells(difference))
        for name, model in models.items()
        for key, difference in model.leniency.items()
        if difference.stems
    ]
    heads = columns("Model", "Criterion", "Stems", "Difference", CI, "p")
    caption = "Leniency: each model’s rating minus the people’s mean, in scale points."
    return tabulate("Model leniency", caption, heads, rows, f"{_PAIRED} {LABELLED}") if rows else None


def leniency_chart(models: Models, names: Names) -> Chart | None:
    shown = {
        name: model for name, model in models.items() if any(difference.stems for difference in model.leniency.values())
    }
    if not 0 < len(shown) <= _MAX_PANELS:
        return None
    across = min(len(shown), _PANELS_ACROSS)
    down = -(-len(shown) // across)

    def draw(figure: Figure, palette: Palette) -> None:
        panels = list(figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).flat)
        for axes, (name, model) in zip(panels, shown.items(), strict=False):
            estimates = [
                marks.PlottedEstimate(difference.difference, difference.ci) for difference in model.leniency.values()
            ]
            marks.dots(axes, {name: estimates}, palette)
            marks.reference_line(axes, 0, palette)
            marks.name_rows(axes, list(names.values()))
            axes.set_title(marks.label(name, lines=1))
        for axes in panels[len(shown) :]:
            axes.set_visible(False)
        figure.supxlabel("Model less people, in scale points", size="medium")

    height = 0.5 + down * (0.4 + marks.rows_height(list(names.values()), 0.22))
    caption = f"How much higher each model rates than the people, with 95% intervals. {LABELLED}"
    return Chart("Model leniency", caption, draw, min(PAGE_HEIGHT, height))


def favour_table(models: Models, names: Names) -> Table | None:
    rows: list[tuple[Entry, ...]] = []
    for name, model in models.items():
        for endings, favour in (("Longest", model.longest), ("Its own", model.own)):
            if isinstance(favour, Missing):
                continue
            if isinstance(favour.vote, VoteShare):
                rows.append((name, endings, "Share of most votes", *_cells(favour.vote)))
            rows += [
                (name, endings, names[key], *_cells(difference))
                for key, difference in favour.criteria.items()
                if difference.stems
            ]
    heads = columns("Model", "Endings", "Measure", "Stems", "Difference", CI, "p")
    caption = "How much more than the people each model favours the longest ending, and its own."
    note = (
        f"For a criterion, the measure is how far those endings are rated above the stem’s others. {_PAIRED} {LABELLED}"
    )
    return tabulate("Model biases", caption, heads, rows, note) if rows else None


def position_table(models: Models) -> Table | None:
    leans = {name: model.position for name, model in models.items() if not isinstance(model.position, Missing)}
    rows = [
        (
            name,
            count(lean.position),
            percent(lean.votes / lean.ballots),
            percent(lean.expected / lean.ballots),
            p_value(lean.p),
        )
        for name, lean in leans.items()
    ]
    heads = columns("Model", "Position", "Most votes", "By chance", "p")
    note = f"The test is exact, with Bonferroni’s correction over the positions. {LABELLED}"
    return (
        tabulate("Model positions", "The position that each model favours most.", heads, rows, note) if rows else None
    )


def regression_table(models: Models, names: Names) -> Table | None:
    rows = [
        (
            name,
            names[key],
            ratio(weight.odds_ratio),
            ratio_interval(weight.ci),
            ratio(weight.people_odds_ratio),
            ratio_interval(weight.people_ci),
            p_value(weight.p_difference),
        )
        for name, model in models.items()
        if not isinstance(model.regression, Missing)
        for key, weight in model.regression.items()
    ]
    heads = (
        *columns("Model", "Criterion"),
        *columns("OR", CI, group="Model"),
        *columns("OR", CI, group="People"),
        *columns("p"),
    )
    caption = "The ballot model, fitted to each language model’s ballots and to the people’s."
    note = f"Odds ratios are per point. Each p is of their difference, with Holm’s correction. {LABELLED}"
    return tabulate("Model regressions", caption, heads, rows, note) if rows else None


def _cells(difference: Difference) -> tuple[Entry, ...]:
    return count(difference.stems), number(difference.difference), interval(difference.ci), p_value(difference.p)
