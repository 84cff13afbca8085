"""The answers to the lead's own questions, summed up so that an anonymised report shows nobody's."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, stdev

from surprise_annotator.report.cells import Entry, columns, count, percent, tabulate
from surprise_annotator.report.description import Table
from surprise_annotator.study.questions import Form, Item
from surprise_annotator.tasks.questions.replies import Said
from surprise_annotator.text.words import counted, decimal

SMALLEST_GROUP = 5
MAX_TEXTS = 2000
_RARE = "Other answers"
_WITHHELD = "Withheld"
_IN_WORDS = "In their own words"


def summary_table(name: str, caption: str, said: Sequence[Said], smallest: int) -> Table | str | None:
    """It describes no group of fewer than `smallest`. Where that leaves nothing, a sentence says so."""
    by_item: dict[Item, list[Said]] = defaultdict(list)
    for each in said:
        by_item[each.item].append(each)
    rows = []
    for item, answers in by_item.items():
        for number, row in enumerate(_rows(item, answers, smallest)):
            rows.append(["" if number else item.text, *row])
    answers_shown = {row[1] for row in rows} - {_IN_WORDS}
    if not answers_shown:
        return None
    if answers_shown == {_WITHHELD}:
        return f"{caption[:-1]} are withheld, as they would describe groups of fewer than {smallest} people."
    note = f"To keep people unrecognisable, answers given by fewer than {smallest} are pooled or withheld."
    heads = columns("Question", "Answer", "Number", "Share")
    return tabulate(name, caption, heads, rows, "Shares are of those who answered.", note if smallest > 1 else "")


def _rows(item: Item, answers: Sequence[Said], smallest: int) -> Iterator[list[Entry]]:
    total = len(answers)
    if item.form is Form.TEXT:
        yield [_IN_WORDS, count(total), ""]
    elif total < smallest:
        yield [_WITHHELD, count(total), ""]
    elif item.form is Form.NUMBER:
        numbers = [each.reply for each in answers if isinstance(each.reply, int | float)]
        spread = f", SD {decimal(stdev(numbers))}" if total > 1 else ""
        scale = f" (1 {item.options[0]}, {item.high} {item.options[1]})" if item.scale else ""
        yield [f"Mean {decimal(fmean(numbers))}{spread}{scale}", count(total), ""]
    else:
        for option, number in _groups(item, answers, smallest).items():
            yield [option, count(number), percent(number / total)]
        if item.form is Form.SEVERAL and smallest > 1:
            yield ["Answered; rare options are withheld", count(total), ""]


def _groups(item: Item, answers: Sequence[Said], smallest: int) -> dict[str, int]:
    """How many chose each option. Rare options are pooled with as many others as hide them from a subtraction."""
    chosen = Counter(one for each in answers for one in (each.reply if isinstance(each.reply, tuple) else [each.reply]))
    if smallest == 1:
        return {option: chosen[option] for option in item.options}
    shown = {option: chosen[option] for option in item.options if chosen[option] >= smallest}
    if item.form is Form.SEVERAL:
        return shown
    while 0 < len(answers) - sum(shown.values()) < smallest:
        del shown[min(shown, key=shown.__getitem__)]
    if rest := len(answers) - sum(shown.values()):
        return shown | {_RARE if shown else _WITHHELD: rest}
    return shown


def texts_table(said: Sequence[Said]) -> Table | None:
    """Free text, row by row and with names: for the lead alone."""
    texts = [each for each in said if each.item.form is Form.TEXT]
    if not texts:
        return None
    rows = [
        (each.item.key, each.person.name, each.assignment.stem_id if each.assignment else "", each.text)
        for each in texts[:MAX_TEXTS]
    ]
    more = f"The export has {counted(len(texts) - MAX_TEXTS, 'answer')} more." if len(texts) > MAX_TEXTS else ""
    return tabulate("Free text", "Answers in free text.", columns("Question", "Who", "Stem", "Answer"), rows, more)
