"""What came before these results: the practice, the earlier rounds, and what changed after each."""

from collections.abc import Iterator
from itertools import pairwise

from surprise_annotator.analysis.results import Agreement, Missing, Results
from surprise_annotator.report.cells import CI, Entry, columns, interval, number, tabulate
from surprise_annotator.report.description import Table
from surprise_annotator.report.topic import DETAIL, Evidence, Output, Part, Topic
from surprise_annotator.study.answers import Log
from surprise_annotator.study.changes import codebook_changes, material_changes
from surprise_annotator.study.model import Assignment, Study
from surprise_annotator.study.stems import Role
from surprise_annotator.tasks.ballot.answers import is_submitted
from surprise_annotator.text.words import counted, decimal, listed

NOT_ASKED = Missing("The round’s codebook did not have this criterion.")


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    results = evidence.results
    if output not in DETAIL | Output.BRIEF or isinstance(results.earlier_agreement, Missing):
        return
    by_round = dict(results.earlier_agreement)
    if not isinstance(results.agreement, Missing):
        by_round[str(results.decisions.round)] = results.agreement
        yield finding(by_round)
    yield rounds_table(evidence, by_round)


def caveats(results: Results) -> Iterator[str]:
    if results.decisions.round:
        yield f"These results are for round “{results.decisions.round}” alone."


def finding(by_round: dict[str, dict[str, Agreement]]) -> str | None:
    """It compares the last two rounds, on the criteria that both have."""
    (first, old), (second, new) = list(by_round.items())[-2:]
    pairs = []
    for key in old.keys() & new.keys():
        before, after = old[key].alpha_ordinal, new[key].alpha_ordinal
        if not isinstance(before, Missing) and not isinstance(after, Missing):
            pairs.append((before, after))
    if not pairs:
        return None
    before, after = (sum(values) / len(pairs) for values in zip(*sorted(pairs), strict=True))
    return (
        f"Averaged over the criteria that both rounds have, α was {decimal(before)} in round “{first}” and "
        f"{decimal(after)} in round “{second}”. Rounds can differ in their stems and annotators as well as their "
        "codebooks, so a change need not be due to the wording."
    )


def rounds_table(evidence: Evidence, by_round: dict[str, dict[str, Agreement]]) -> Table:
    ratings = evidence.dataset.ratings
    codebooks = [ratings.codebook, *(each.codebook for each in reversed(ratings.record.earlier.values()))]
    study = evidence.dataset.study
    not_asked_for = set(study.codebook.keys) - set(ratings.codebook.keys) if study else set()
    names: dict[str, str] = {}
    for codebook in codebooks:
        for criterion in codebook.criteria:
            if criterion.key not in not_asked_for:
                names.setdefault(criterion.key, criterion.name)
    heads = columns("Criterion")
    for name in by_round:
        heads += columns("α", CI, group=name)
    rows = [
        (name, *(cell for found in by_round.values() for cell in _alpha(found.get(key)))) for key, name in names.items()
    ]
    note = "α is Krippendorff’s, for ordinal ratings. Each round follows its own exclusions."
    return tabulate("Agreement by round", "Agreement on each criterion, round by round.", heads, rows, note)


def _alpha(agreement: Agreement | None) -> tuple[Entry, Entry]:
    if agreement is None:
        return NOT_ASKED, NOT_ASKED
    return number(agreement.alpha_ordinal), interval(agreement.alpha_ordinal_ci)


def methods(evidence: Evidence) -> Iterator[str]:
    study, log = evidence.dataset.study, evidence.dataset.log
    if study is None:
        return
    earlier = evidence.dataset.ratings.record.earlier
    for old, new in pairwise(study.rounds):
        table = earlier[old.round].table if old.round in earlier else None
        if table is not None and not table.empty:
            ballots = len(table.drop_duplicates(["stem_id", "annotator"]))
            yield (
                f"In an earlier round (“{old.round}”), {counted(table['annotator'].nunique(), 'annotator')} gave "
                f"{counted(ballots, 'ballot')} on {counted(table['stem_id'].nunique(), 'stem')}, which are not part "
                "of these results."
            )
        yield from _practice(old, log, f"In round “{old.round}”, ")
        if changes := codebook_changes(old.codebook, new.codebook):
            yield f"The codebook was revised for round “{new.round}”: {'; '.join(changes)}."
        else:
            yield f"The codebook was not changed for round “{new.round}”."
    if study.earlier:
        yield from material_changes(study)
    yield from _practice(study, log, "Before the rated stems, ")
    if any(_practised(each, log) for each in study.rounds):
        yield "Practice ballots were not analysed."


def _practised(study: Study, log: Log) -> list[Assignment]:
    practice = {stem.id for stem in study.stems if stem.role is Role.PRACTICE}
    return [given for given in study.assignments if given.stem_id in practice and is_submitted(log, given.task)]


def _practice(study: Study, log: Log, opening: str) -> Iterator[str]:
    done = _practised(study, log)
    if not done:
        return
    stems = [study.stem_by_id[stem_id] for stem_id in {given.stem_id for given in done}]
    people = counted(len({given.annotator for given in done}), "annotator")
    steps = [f"practised on {counted(len(stems), 'stem')}"]
    if taught := sum(any(ending.reference for ending in stem.endings) for stem in stems):
        every = "it" if len(stems) == 1 else "each"
        steps.append(f"saw reference ratings after {every if taught == len(stems) else f'{taught:,} of them'}")
    yield f"{opening}{people} {listed(steps)}."


TOPIC = Topic("Agreement by round", parts, page="Agreement")
# Apart from the table, so that the methods tell of it straight after the design.
HISTORY = Topic("Rounds", caveats=caveats, methods=methods)
