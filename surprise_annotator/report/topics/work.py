"""For the lead alone: how each person did in practice, and the hours to pay them for."""

from collections.abc import Iterator

from surprise_annotator.operations.collect.hours import hours_worked
from surprise_annotator.report.cells import columns, count, number, percent, tabulate
from surprise_annotator.report.topic import Evidence, Output, Part, Topic
from surprise_annotator.tasks.ballot.standing import practice_comparisons
from surprise_annotator.text.words import decimal


def practice_parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    study = evidence.dataset.study
    if output is not Output.DASHBOARD or study is None:
        return
    practised = practice_comparisons(study, evidence.dataset.log)
    rows = []
    for name, compared in sorted(practised.items()):
        if not compared:
            continue
        missed = [each.criterion for each in compared if each.is_miss]
        worst = study.codebook.criteria[max(missed, key=missed.count)].name if missed else ""
        same = sum(each.own == each.leads for each in compared)
        shares = percent(same / len(compared)), percent(1 - len(missed) / len(compared))
        rows.append((name, count(len(compared)), *shares, count(len(missed)), worst))
    if rows:
        heads = columns("Annotator", "Ratings compared", "The same", "Within a point", "Misses", "Most missed")
        note = "A miss is more than a point away. Each first submission counts, as your ratings show after it."
        yield tabulate("Practice", "Practice ratings beside your reference ratings.", heads, rows, note)
    elif practised:
        yield "The practice stems have no reference ratings, so there is nothing to compare with."


def hours_parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    study = evidence.dataset.whole_study
    if output is not Output.DASHBOARD or study is None:
        return
    people = hours_worked(study, evidence.dataset.log)
    if not any(own.total for own in people):
        return
    everywhere = ", in all rounds" if study.earlier else ""
    yield f"Active work comes to {decimal(sum(own.total for own in people))} hours{everywhere}, practice included."
    heads = columns("Name", "Stems submitted") + columns("Practice", "Rating", "Other", "Total", group="Hours")
    rows = [
        (own.name, count(own.submitted), *map(number, (own.practice, own.rating, own.other, own.total)))
        for own in people
    ]
    note = (
        "Unfinished and excluded work counts. Other is consent, questions and the card game. "
        "Long pauses and meetings are not counted, nor is work that has not been sent back."
    )
    yield tabulate("Hours", "Each person’s active time, to pay from.", heads, rows, note)


PRACTICE = Topic("Practice", practice_parts, page="Progress", needs_ballots=False)
HOURS = Topic("Hours", hours_parts, page="Progress", needs_ballots=False)
