"""Whether the regression's finding holds up: other models, the bootstrap, collinearity and position bias."""

from collections.abc import Iterator

from surprise_annotator.analysis.results import ChoiceModel, Missing, Model, Results, significant
from surprise_annotator.report.cells import (
    Entry,
    coefficient,
    columns,
    criterion_names,
    interval,
    number,
    ratio_interval,
    tabulate,
)
from surprise_annotator.report.description import Block, Number, Section, Table
from surprise_annotator.report.terms import TERM_COLUMNS, TERM_NOTE, departures, graded_table, term_cells
from surprise_annotator.report.topic import DETAIL, Evidence, Output, Part, Topic
from surprise_annotator.report.topics.preferences import VOTE_COLUMNS, vote_rows
from surprise_annotator.report.topics.rival_models import model_comparison, models
from surprise_annotator.report.topics.shapes import shapes_table
from surprise_annotator.text.words import bounded, listed, p_text

HIGH_VIF = 5
BEST_WORST = "a model that also uses the least votes"
MIXED = "a mixed model"


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    """The section on the checks. A report puts their finding at the end of its section on the regression."""
    results = evidence.results
    if isinstance(results.votes, Missing):
        return
    if not results.codebook.keys:
        yield from _without_criteria(results, output)
        return
    if output is Output.FOLDED:
        yield finding(results)
    if output in DETAIL:
        yield from model_tables(results)
        yield from guard_tables(results)
        yield bootstrap_table(results, with_intervals=output is Output.WORKBOOK)
        yield collinearity_table(results)
        yield position_table(results)


def _without_criteria(results: Results, output: Output) -> Iterator[Part]:
    """The checks for a table of votes alone, which allows only the one on position."""
    if isinstance(results.position_bias, Missing):
        return
    blocks: list[Block] = []
    if output in Output.REPORT | Output.FOLDED:
        blocks.append(" ".join(_position_bias(results)))
    if output in DETAIL and isinstance(table := position_table(results), Table):
        blocks.append(table)
    if any(blocks):
        yield Section("Position of the endings", tuple(filter(None, blocks)))


def finding(results: Results) -> str:
    """A sentence on each check that has something to say, and one on all the others together."""
    ballot = results.ballot_model
    if isinstance(ballot, Missing):
        if isinstance(results.best_worst_model, Missing):
            return model_comparison(results)
        return f"{BEST_WORST.capitalize()} could be fitted where the ballot model could not."
    best_worst, mixed = results.best_worst_model, results.mixed_model
    checks = (
        ("the stem model", results.stem_model, model_comparison(results)),
        (BEST_WORST, best_worst, _rival(results, ballot, best_worst, BEST_WORST)),
        (MIXED, mixed, _rival(results, ballot, mixed, MIXED)),
        ("a bootstrap", results.bootstrap, _bootstrap(results)),
        ("a check for collinearity", results.collinearity, _collinearity(results)),
        ("a test of the endings’ positions", results.position_bias, " ".join(_position_bias(results))),
    )
    sentences = [remark for _, _, remark in checks if remark]
    if quiet := [name for name, found, remark in checks if not remark and not isinstance(found, Missing)]:
        which = f"{'Other' if sentences else 'Further'} checks" if quiet[1:] else "One further check"
        sentences.append(f"{which} changed no conclusion: {listed(quiet)}.")
    return " ".join(sentences)


def _rival(results: Results, ballot: Model, model: Model | Missing, name: str) -> str:
    ways = "" if isinstance(model, Missing) else departures(ballot, model, criterion_names(results))
    return f"Unlike the ballot model, {name} {ways}." if ways else ""


def _bootstrap(results: Results) -> str:
    found = results.bootstrap
    if isinstance(found, Missing) or not found.failed:
        return ""
    return (
        f"In a bootstrap, {found.failed:,} of {found.resamples:,} resamples could not be fitted, so it understates "
        "the uncertainty."
    )


def _collinearity(results: Results) -> str:
    names = criterion_names(results)
    vifs = {} if isinstance(results.collinearity, Missing) else results.collinearity.vif
    if high := [names[key] for key, vif in vifs.items() if not isinstance(vif, Missing) and vif >= HIGH_VIF]:
        return f"Collinearity blurs the odds ratios of {listed(high)} (VIF of {HIGH_VIF} or more)."
    return ""


def _position_bias(results: Results) -> Iterator[str]:
    bias = results.position_bias
    if isinstance(bias, Missing):
        return
    for vote, test in (("most", bias.most), ("least", bias.least)):
        if not isinstance(test, Missing) and significant(test.p):
            yield f"The votes for the {vote} surprising ending depended on where it was shown ({p_text(test.p)})."


def bootstrap_table(results: Results, with_intervals: bool) -> Table | Missing:
    """The bootstrap's table. Only a workbook has it, as its intervals would be a second set for the same odds
    ratios."""
    found = results.bootstrap
    if isinstance(found, Missing):
        return found
    names, chi2 = criterion_names(results), found.lr_chi2
    heads = columns("Criterion", "Bias", "SE", "Percentile interval", "Percentile interval of OR")
    rows: list[tuple[Entry, ...]] = [
        (names[key], number(term.bias, 3), number(term.se, 3), interval(term.ci, 3), ratio_interval(term.odds_ratio_ci))
        for key, term in found.terms.items()
    ]
    rows.append(("Likelihood ratio χ²", number(chi2.bias), number(chi2.se), interval(chi2.ci), ""))
    width = len(heads) if with_intervals else 3
    return tabulate(
        "Bootstrap",
        f"Bootstrap of the stem model’s coefficients, from {found.resamples:,} resamples of stems.",
        heads[:width],
        (row[:width] for row in rows),
        f"Resamples that could not be fitted: {found.failed:,}. The C-index is {bounded(found.c_index_corrected, 3)} "
        f"after a correction for optimism of {bounded(found.c_index_optimism, 3)}.",
    )


def collinearity_table(results: Results) -> Table | Missing:
    found = results.collinearity
    if isinstance(found, Missing):
        return found
    names = criterion_names(results)
    keys = list(found.vif)
    return tabulate(
        "Collinearity",
        "Variance inflation factors (VIF) and correlations among the criteria, within ballots.",
        (*columns("Criterion", "VIF"), *columns(*map(str, range(1, len(keys))), group="Correlation with criterion")),
        (
            (
                f"{row + 1}. {names[key]}",
                number(found.vif[key]),
                *(
                    coefficient(found.correlations[key][other]) if at < row else ""
                    for at, other in enumerate(keys[:-1])
                ),
            )
            for row, key in enumerate(keys)
        ),
    )


def position_table(results: Results) -> Table | Missing:
    found = results.position_bias
    if isinstance(found, Missing):
        return Missing(f"Position bias was not tested. {found.reason}")
    return tabulate(
        "Position",
        "Votes by the position in which an ending was shown.",
        (*columns("Position"), *VOTE_COLUMNS),
        vote_rows({str(position): votes for position, votes in found.positions.items()}),
        *(
            f"{vote} votes against an even spread: χ²({test.df}) = {Number(test.chi2)}, {p_text(test.p)}."
            for vote, test in (("Most", found.most), ("Least", found.least))
            if not isinstance(test, Missing)
        ),
    )


def model_tables(results: Results) -> Iterator[Table | Missing]:
    """A table of each model in full. Where none could be fitted, the finding has said why."""
    fitted = models(results)
    if all(isinstance(model, Missing) for model in fitted.values()):
        return
    names = criterion_names(results)
    for name, model in fitted.items():
        if isinstance(model, Missing):
            yield Missing(f"The {name.lower()} is left out. {model.reason}")
        elif isinstance(model, ChoiceModel):
            yield graded_table(name, f"The {name.lower()} in full.", names, model.terms)
        else:
            heads = columns("Criterion") + TERM_COLUMNS
            rows = [(names[key], *term_cells(term)) for key, term in model.terms.items()]
            yield tabulate(name, f"The {name.lower()} in full.", heads, rows, TERM_NOTE)


def guard_tables(results: Results) -> Iterator[Table | None]:
    """The refits that guard the findings. One that changed a finding has been named in it."""
    names, adjusted, others = criterion_names(results), results.adjusted_model, results.others_model
    if not isinstance(adjusted, Missing) and adjusted.controls:
        caption = f"The ballot model, allowing for {listed(adjusted.controls)}."
        yield graded_table("Adjusted model", caption, names, adjusted.terms)
    yield shapes_table(results)
    if not isinstance(others, Missing):
        caption = "The ballot model, with the other annotators’ mean rating in place of each person’s own."
        yield graded_table("Others’ ratings", caption, names, others.terms)


TOPIC = Topic("Checks on the regression", parts, page="Regression")
