"""How models wrote the endings of a generated source. This shows only in a report's methods."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from surprise_annotator.report.description import Block, Quotation
from surprise_annotator.report.topic import Evidence, Topic
from surprise_annotator.study.stems import Ending, Generation
from surprise_annotator.text.words import counted

NOT_SET = "left to the endpoint"


def methods(evidence: Evidence) -> Iterator[Block]:
    """For each source that a model wrote, the model, the settings, the dates and the prompt."""
    by_source: dict[str, list[Ending]] = defaultdict(list)
    for stem in evidence.rated_stems:
        for ending in stem.endings:
            by_source[ending.source].append(ending)
    for source, endings in sorted(by_source.items()):
        records = [ending.generation for ending in endings if ending.generation]
        if not records:
            continue
        yield _who_wrote(source, records, len(endings))
        yield settings_of(records)
        if edited := sum(1 for ending in endings if ending.generation and ending.raw):
            yield f"Of these endings, {edited:,} {'was' if edited == 1 else 'were'} then cleaned up or edited."
        yield "The prompt, with braces for the parts that were filled in, read:"
        for template in dict.fromkeys(record.template for record in records):
            yield Quotation(template)


def _who_wrote(source: str, records: Sequence[Generation], endings: int) -> str:
    written = counted(endings, "ending")
    if len(records) < endings:
        written = f"{len(records):,} of the {written}"
    models, when = models_of(records), days_of(records)
    examples = _either(counted(len(each.examples), "example") if each.examples else "no examples" for each in records)
    return f"For the source {source}, {models} wrote {written} {when}, with {examples} in the prompt."


def models_of(records: Sequence[Generation]) -> str:
    return _either(_model(record) for record in records)


def days_of(records: Sequence[Generation]) -> str:
    days = sorted({record.date[:10] for record in records})
    return f"on {days[0]}" if len(days) == 1 else f"between {days[0]} and {days[-1]}"


def _model(record: Generation) -> str:
    if record.served_model in ("", record.model):
        return record.model
    return f"{record.model} (served as {record.served_model})"


def settings_of(records: Sequence[Generation]) -> str:
    temperatures = _either(NOT_SET if each.temperature is None else f"{each.temperature:g}" for each in records)
    limits = _either(NOT_SET if each.max_tokens is None else f"{each.max_tokens:,}" for each in records)
    if temperatures == limits == NOT_SET:
        return f"The temperature and the limit on tokens were {NOT_SET}."
    return f"The temperature was {temperatures}, and the limit on tokens {limits}."


def _either(values: Iterable[str]) -> str:
    return " or ".join(dict.fromkeys(values))


TOPIC = Topic("Generated endings", methods=methods)
