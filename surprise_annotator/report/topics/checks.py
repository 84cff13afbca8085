"""Whether the regression's finding holds up: other models, the bootstrap, collinearity and position bias."""

from collections.abc import Iterator

from surprise_annotator.analysis.results import ChoiceModel, Missing, Model, Results, significant
from surprise_annotator.report.cells import (
    CI,
    columns,
    criterion_names,
    interval,
    number,
    ratio_interval,
    tabulate,
)
from surprise_annotator.report.description import Block, Number, Section, Table
from surprise_annotator.report.terms import TERM_COLUMNS, TERM_NOTE, differences, graded_table, term_cells
from surprise_annotator.report.topic import DETAIL, MAIN, Evidence, Output, Part, Topic
from surprise_annotator.report.topics import links, regression
from surprise_annotator.report.topics.preferences import VOTE_COLUMNS, vote_rows
from surprise_annotator.report.topics.shapes import shapes_table
from surprise_annotator.text.words import decimal, listed, p_text

HIGH_VIF = 5


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    results = evidence.results
    if isinstance(results.votes, Missing):
        return
    if not results.codebook.keys:
        yield from _without_criteria(results, output)
        return
    if output in MAIN:
        yield finding(results)
    if output in DETAIL:
        yield bootstrap_table(results)
        yield collinearity_table(results)
        yield position_table(results)
        yield from model_tables(results)
        yield from guard_tables(results)


def _without_criteria(results: Results, output: Output) -> Iterator[Part]:
    """Of these checks, votes alone allow only the one on position."""
    if isinstance(results.position_bias, Missing):
        return
    blocks: list[Block] = []
    if output in MAIN:
        blocks.append(" ".join(_position_bias(results)))
    if output in DETAIL and isinstance(table := position_table(results), Table):
        blocks.append(table)
    if any(blocks):
        yield Section("Position of the endings", tuple(filter(None, blocks)))


def finding(results: Results) -> str:
    ballot = results.ballot_model
    if not isinstance(ballot, Missing):
        return " ".join(
            [*_other_models(results, ballot), *_bootstrap(results), *_collinearity(results), *_position_bias(results)]
        )
    if isinstance(results.best_worst_model, Missing):
        return links.finding(results)
    return "The best–worst model, which also uses the least votes, could be fitted where the ballot model could not."


def _other_models(results: Results, ballot: Model) -> Iterator[str]:
    names = criterion_names(results)
    for name, model in (("best–worst", results.best_worst_model), ("mixed", results.mixed_model)):
        if isinstance(model, Missing):
            yield f"The {name} model could not be fitted. {model.reason}"
        elif different := differences(ballot, model):
            ways = [f"{how} on {listed([names[key] for key in keys])}" for how, keys in different.items()]
            yield f"For these annotators, the {name} model differs from the ballot model {'; and '.join(ways)}."
        else:
            yield f"For these annotators, the {name} model reaches the same conclusions as the ballot model."


def _bootstrap(results: Results) -> Iterator[str]:
    found = results.bootstrap
    if isinstance(found, Missing):
        return
    yield f"Corrected for optimism, the stem model’s C-index is {decimal(found.c_index_corrected)}."
    if found.failed:
        yield (
            f"{found.failed:,} of {found.resamples:,} resamples could not be fitted, "
            "so the bootstrap understates the uncertainty."
        )


def _collinearity(results: Results) -> Iterator[str]:
    names = criterion_names(results)
    if isinstance(results.collinearity, Missing) or len(names) == 1:
        return
    vifs = {key: vif for key, vif in results.collinearity.vif.items() if not isinstance(vif, Missing)}
    if high := [names[key] for key, vif in vifs.items() if vif >= HIGH_VIF]:
        yield f"Collinearity blurs the odds ratios of {listed(high)} (VIF of {HIGH_VIF} or more)."
    elif len(vifs) == len(names):
        yield f"Collinearity is no concern (the largest VIF is {decimal(max(vifs.values()))})."


def _position_bias(results: Results) -> Iterator[str]:
    bias = results.position_bias
    if isinstance(bias, Missing):
        return
    for vote, test in (("most", bias.most), ("least", bias.least)):
        if not isinstance(test, Missing):
            link = "depend on" if significant(test.p) else "show no clear link with"
            yield f"These annotators’ {vote} votes {link} where an ending was shown ({p_text(test.p)})."


def methods(evidence: Evidence) -> Iterator[str]:
    results = evidence.results
    checks = (
        (results.best_worst_model, "a best–worst model that adds the least votes"),
        (results.mixed_model, "a logistic model with a random intercept per annotator"),
        (results.bootstrap, "a bootstrap of the stem model"),
        (results.collinearity, "variance inflation factors"),
        (results.position_bias, "a test of position bias"),
    )
    if made := [name for found, name in checks if not isinstance(found, Missing)]:
        yield f"Further checks were {listed(made)}."


def bootstrap_table(results: Results) -> Table | Missing:
    found = results.bootstrap
    if isinstance(found, Missing):
        return found
    names, chi2 = criterion_names(results), found.lr_chi2
    rows = [
        (names[key], number(term.bias, 3), number(term.se, 3), interval(term.ci, 3), ratio_interval(term.odds_ratio_ci))
        for key, term in found.terms.items()
    ]
    return tabulate(
        "Bootstrap",
        f"Bootstrap of the stem model’s coefficients, from {found.resamples:,} resamples of stems.",
        columns("Criterion", "Bias", "SE", CI, f"{CI} of OR"),
        [*rows, ("Likelihood ratio χ²", number(chi2.bias), number(chi2.se), interval(chi2.ci), "")],
        f"Intervals are percentiles. Resamples that could not be fitted: {found.failed:,}. The C-index is "
        f"{Number(found.c_index_corrected, 3)} after a correction for optimism of {Number(found.c_index_optimism, 3)}.",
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
                *(number(found.correlations[key][other]) if at < row else "" for at, other in enumerate(keys[:-1])),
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
    models = regression.models(results)
    if all(isinstance(model, Missing) for model in models.values()):
        return
    names = criterion_names(results)
    for name, model in models.items():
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


TOPIC = Topic("Checks on the regression", parts, page="Regression", methods=methods)
