"""The tags that a ratings table has, which its headings tell even where no codebook lists them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from surprise_annotator.study.codebook import FORESEEN, TAG_PREFIX, Codebook, Tag, fold, offered_tags
from surprise_annotator.tables.input_table import is_blank
from surprise_annotator.tables.ratings.headings import side_by_side
from surprise_annotator.tables.ratings.layout import is_yes_or_no
from surprise_annotator.tables.reader import Cells


def with_tags_headed(codebook: Codebook, tables: Iterable[Cells]) -> Codebook:
    """The codebook, with a further tag for each column `tag_KEY` of ones and zeros that it does not list."""
    taken = {fold(name) for name in (*codebook.keys, FORESEEN.column, *(tag.column for tag in codebook.tags))}
    tags = list(codebook.tags)
    for cells in tables:
        for key in _keys(cells):
            if fold(key) and fold(TAG_PREFIX + key) not in taken:
                taken.add(fold(TAG_PREFIX + key))
                offered = {fold(tag.key): tag for tag in offered_tags()}
                tags.append(offered.get(fold(key), Tag(key, key)))
    return replace(codebook, tags=tuple(tags))


def _keys(cells: Cells) -> Iterator[str]:
    without_slot = {place: shared for shared, by in side_by_side(cells.headings).items() for place in by.values()}
    for place, heading in enumerate(cells.headings):
        if heading.lower().startswith(TAG_PREFIX) and _holds_ticks(cells.columns[place]):
            # With one column of sources, a row is one ending, and `tag_plot_1` is a tag by itself.
            has_slots = not any(fold(other) == "source" for other in cells.headings)
            whole = without_slot.get(place, heading) if has_slots else heading
            yield whole[len(TAG_PREFIX) :].strip() or heading[len(TAG_PREFIX) :].strip()


def _holds_ticks(column: Iterable[str]) -> bool:
    """Whether most of what is filled in is a yes or a no. The rest are then slips, which are pointed out."""
    filled = Counter(text for text in column if not is_blank(text))
    return 2 * sum(count for text, count in filled.items() if is_yes_or_no(text)) > filled.total()
