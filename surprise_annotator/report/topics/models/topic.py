"""Whether a language model could have done the rating."""

from collections.abc import Iterator

from surprise_annotator.analysis.models.stand_in import MAX_SHORTFALL, MIN_ANSWERS, PASS_MARK
from surprise_annotator.analysis.results import Missing, Results
from surprise_annotator.report.cells import criterion_names
from surprise_annotator.report.description import Block, Bullets, Quotation
from surprise_annotator.report.topic import (
    DETAIL,
    MAIN,
    SUPPLEMENTS,
    Citation,
    Evidence,
    Finding,
    Output,
    Part,
    Topic,
    Weight,
)
from surprise_annotator.report.topics import generation
from surprise_annotator.report.topics.models import findings, tables
from surprise_annotator.text.words import counted

CALDERON = Citation(
    "Calderon, N., Reichart, R., & Dror, R. (2025). The alternative annotator test for LLM-as-a-judge: How to "
    "statistically justify replacing human annotators with LLMs. In Proceedings of the 63rd Annual Meeting of the "
    "Association for Computational Linguistics (Volume 1: Long Papers) (pp. 16051–16081)."
)


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    results = evidence.results
    models, names, epsilon = results.models, criterion_names(results), results.options.epsilon
    if isinstance(models, Missing):
        if output is Output.DASHBOARD:
            yield models
        return
    if output in MAIN:
        yield findings.verdicts(models, epsilon)
        yield tables.overall_table(models, epsilon)
    if output in SUPPLEMENTS | Output.DASHBOARD:
        for name, model in models.items():
            yield f"The model {name} gave {counted(model.ballots, 'ballot')}."
            yield Bullets(findings.checks(model, names))
    if output in DETAIL:
        yield tables.criteria_table(models, names, epsilon)
        yield tables.leniency_chart(models, names)
        yield tables.leniency_table(models, names)
        yield tables.position_table(models)
        yield tables.favour_table(models, names)
        yield tables.regression_table(models, names)


def summary(results: Results) -> Iterator[Finding]:
    if not isinstance(results.models, Missing):
        yield Finding(findings.verdicts(results.models, results.options.epsilon), Weight.FURTHER)


def methods(evidence: Evidence) -> Iterator[Block | Citation]:
    results = evidence.results
    judged = () if isinstance(results.models, Missing) else tuple(results.models)
    if judged:
        yield (
            "Each language model was compared with the people by the alternative annotator test (Calderon et al., "
            "2025). One person was left out at a time, and on each rating whichever of that person and the model was "
            "nearer to the other people’s mean scored 1, as did both on a tie. On a vote, the score went to whichever "
            f"matched more of the other people. People with fewer than {MIN_ANSWERS} such answers were skipped. A "
            "one-sided t test on the stems’ mean differences asked whether a person’s lead was below "
            f"ε = {results.options.epsilon:g}, and a model passed if that held for at least {PASS_MARK:.0%} of the "
            "people after Benjamini and Yekutieli’s correction. As one answer to everything can win that test, the "
            "model’s correlation with the other people’s mean also had to be above 0, and less than "
            f"{MAX_SHORTFALL} below the left-out person’s (each criterion centred; one-sided 95% jackknife over "
            "stems). Leniency, and favour for long or own endings, were differences "
            "from the people, paired by stem."
        )
        yield CALDERON
    prompts: dict[str, None] = {}
    for name in (*judged, *results.only_models):
        if asked := results.models_asked.get(name):
            yield (
                f"As the annotator {name}, {' or '.join(asked.models)} gave {counted(asked.texts, 'ballot')} "
                f"{generation.days_of(asked)}. It got the codebook, the stem, and the endings by letter in a "
                "balanced order with no source, and gave a reason for each ending. An invalid reply was asked for "
                "once more."
            )
            yield generation.settings_of(asked)
            prompts[asked.templates[0]] = None
    if prompts:
        yield "The prompt read as follows. Braces mark what was filled in, and the form of the reply is left out."
        yield from map(Quotation, prompts)


TOPIC = Topic("Language models as annotators", parts, page="Models", summary=summary, methods=methods)
