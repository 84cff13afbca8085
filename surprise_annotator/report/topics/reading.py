"""Whether the stems were read before their endings were seen, and how long the reading took."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from surprise_annotator.analysis.results import Missing
from surprise_annotator.report.cells import Entry, columns, count, number, tabulate
from surprise_annotator.report.description import Table
from surprise_annotator.report.topic import DETAIL, Evidence, Output, Part, Topic
from surprise_annotator.tasks.ballot.reading import Reading, readings
from surprise_annotator.text.words import counted, rounded

UNTIMED = Missing("No ballot of theirs has its reading timed apart.")


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    found = evidence.once(_readings)
    if output in DETAIL and any(each.read_first for each in found):
        if output is not Output.SUPPLEMENT:  # a report has said it in its methods
            yield " ".join(methods(evidence))
        yield reading_table(evidence, found)


def methods(evidence: Evidence) -> Iterator[str]:
    if evidence.dataset.study is None:
        yield "Whether each stem was read before its endings were seen is not known from a ratings table."
        return
    found = evidence.once(_readings)
    in_browser = [each for each in found if each.in_browser]
    read = sum(each.read_first and not each.in_browser for each in found)
    if read:
        ballots = _share(read, len(found)) + (", given in the desktop program" if in_browser else "")
        yield f"For {ballots}, the stem was read first: no ending was shown until its last line had been in view."
    if in_browser:
        yield from _in_browser(in_browser, len(found))
    if imported := sum(each.imported for each in found):
        yield f"For {counted(imported, 'imported ballot')}, it is not known whether the stem was read first."
    if again := sum(each.seen_before for each in found):
        yield f"For {counted(again, 'ballot')}, the annotator had seen the stem’s endings in an earlier round."
    if beside := len(found) - read - imported - again - len(in_browser):
        yield (
            f"For {counted(beside, 'ballot')} begun in an earlier version of the program, the first ending stood "
            "beside the stem from the start, so the stem is not known to have been read first."
        )
    reading, rating = _minutes(found)
    if not isinstance(reading, Missing) and not isinstance(rating, Missing):
        yield (
            f"Where they were timed apart, reading a stem took a median of {rounded(reading, '.1f')} minutes, and "
            f"rating its endings {rounded(rating, '.1f')}."
        )


def _share(some: int, ballots: int) -> str:
    return "every ballot" if some == ballots else f"{some:,} of the {counted(ballots, 'ballot')}"


def _in_browser(found: list[Reading], ballots: int) -> Iterator[str]:
    yield (
        f"For {_share(len(found), ballots)}, the annotator worked in a web browser, on pages served by Potato that "
        "offered no way back. The stem came first, on a page of its own, and its endings then stood together on one "
        "page. No time was recorded there."
    )
    if unconfirmed := sum(not each.read_first for each in found):
        yield f"For {unconfirmed:,} of those, it is not known whether the stem was read first."
    else:
        yield "Before any ending was shown there, the annotator had to confirm having read the stem."


def reading_table(evidence: Evidence, found: list[Reading]) -> Table:
    by_annotator: dict[str, list[Reading]] = defaultdict(list)
    for each in found:
        by_annotator[evidence.called(each.annotator)].append(each)
    rows: list[list[Entry]] = []
    for name, own in sorted(by_annotator.items()):
        read = sum(each.read_first for each in own)
        rows.append([name, count(read), count(len(own) - read), *(number(minutes, 1) for minutes in _minutes(own))])
    heads = (
        *columns("Annotator"),
        *columns("Read first", "Others", group="Ballots"),
        *columns("Reading", "Rating", group="Median minutes"),
    )
    note = "In a browser, a stem counts as read first once the annotator confirmed having read it."
    notes = [note] if any(each.in_browser for each in found) else []
    return tabulate("Reading", "Stems read before their endings, and active time.", heads, rows, *notes)


def _minutes(found: list[Reading]) -> tuple[float | Missing, float | Missing]:
    """The medians of reading and of rating."""
    timed = [each.times for each in found if each.times]
    if not timed:
        return UNTIMED, UNTIMED
    return median(times.reading for times in timed) / 60, median(times.rating for times in timed) / 60


def _readings(evidence: Evidence) -> list[Reading]:
    study = evidence.dataset.study
    if study is None:
        return []
    return [each for each in readings(study, evidence.dataset.log) if each.annotator not in evidence.options.exclude]


TOPIC = Topic("Reading and rating", parts, page="Progress", methods=methods)
