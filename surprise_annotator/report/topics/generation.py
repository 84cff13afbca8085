"""How models wrote the endings of a generated source. This shows only in a report's methods."""

from collections.abc import Iterator

from surprise_annotator.analysis.fieldwork.results import Generated
from surprise_annotator.report.description import Block, Quotation
from surprise_annotator.report.topic import Evidence, Topic
from surprise_annotator.text.words import counted

NOT_SET = "left to the endpoint"


def methods(evidence: Evidence) -> Iterator[Block]:
    """For each source that a model wrote, the model, the settings, the dates and the prompt."""
    for source, generated in evidence.results.generated.items():
        yield _who_wrote(source, generated)
        yield settings_of(generated)
        if edited := generated.edited:
            yield f"Of these endings, {edited:,} {'was' if edited == 1 else 'were'} then cleaned up or edited."
        yield "The prompt, with braces for the parts that were filled in, read:"
        yield from map(Quotation, generated.templates)


def _who_wrote(source: str, generated: Generated) -> str:
    written = counted(generated.out_of, "ending")
    if generated.texts < generated.out_of:
        written = f"{generated.texts:,} of the {written}"
    models, when = " or ".join(generated.models), days_of(generated)
    examples = " or ".join(counted(number, "example") if number else "no examples" for number in generated.examples)
    return f"For the source {source}, {models} wrote {written} {when}, with {examples} in the prompt."


def days_of(generated: Generated) -> str:
    first, last = generated.first_day, generated.last_day
    return f"on {first}" if first == last else f"between {first} and {last}"


def settings_of(generated: Generated) -> str:
    temperatures = " or ".join(NOT_SET if value is None else f"{value:g}" for value in generated.temperatures)
    limits = " or ".join(NOT_SET if value is None else f"{value:,}" for value in generated.max_tokens)
    if temperatures == limits == NOT_SET:
        return f"The temperature and the limit on tokens were {NOT_SET}."
    return f"The temperature was {temperatures}, and the limit on tokens {limits}."


TOPIC = Topic("Generated endings", methods=methods)
