"""What was studied: the criteria, the texts, the amount of data, and what was left out."""

from collections.abc import Iterator

from surprise_annotator.analysis.fieldwork.results import Procedure, Seats
from surprise_annotator.analysis.results import Missing, Results
from surprise_annotator.report.cells import columns, count, number, tabulate
from surprise_annotator.report.description import Bullets, Table
from surprise_annotator.report.topic import TERMINAL, Citation, Evidence, Output, Part, Topic
from surprise_annotator.study.codebook import Codebook, default_codebook
from surprise_annotator.text.words import counted, listed

FEW_STEMS = 10
PAPER_CITATION = "Bissell et al., 2025"
PAPER = Citation(
    "Bissell, A., Paulin, E., & Piper, A. (2025). A theoretical framework for evaluating narrative surprise in "
    "large language models. In Proceedings of the 7th Workshop on Narrative Understanding (pp. 26–35). Association "
    "for Computational Linguistics."
)


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    results = evidence.results
    omissions = Bullets(tuple(left_out(results)))
    if output in TERMINAL:
        yield finding(results)
        if omissions.items:
            yield omissions
    if not results.counts.rows:
        return
    if output is Output.REPORT:
        yield finding(results)
        yield omissions if omissions.items else "No ballot or rating was left out for being incomplete."
        yield criteria_table(results.codebook)
        yield lengths_table(results)
    if output is Output.SUPPLEMENT:
        yield counts_table(results)


def finding(results: Results) -> str:
    counts = results.counts
    if not counts.rows:
        return "No ballot has been submitted yet. Results appear as soon as one is."
    who = "language model" if results.only_models else "annotator"
    sentences = [
        f"{counted(counts.annotators, who)} gave {counted(counts.ballots, 'ballot')} on "
        f"{counted(counts.stems, 'stem')}, with {counted(counts.endings, 'ending')} from "
        f"{_sources(results)}."
    ]
    if counts.annotators > 1 and counts.complete:
        sentences.append("Everybody read every ending.")
    elif counts.shared_stems == counts.stems:
        sentences.append("Every stem had two or more readers.")
    elif counts.annotators > 1:
        sentences.append(f"Stems with two or more readers: {counts.shared_stems:,}.")
    sentences += groups(results)
    if counts.stems < FEW_STEMS:
        sentences.append("With so few stems, all findings are provisional.")
    return " ".join(sentences)


def _sources(results: Results) -> str:
    """Sources are counted as every table lists them, with a group as one."""
    shown, own = len(results.sources), results.counts.sources
    return counted(shown, "source") + (f" ({own:,} before pooling)" if own != shown else "")


def groups(results: Results) -> list[str]:
    return [f"The group {name} pools {listed(pooled)}." for name, pooled in results.options.groups.items()]


def caveats(results: Results) -> list[str]:
    notes = []
    if results.only_models:
        notes.append(
            f"All these ratings are model-labelled, by {listed(results.only_models)}, and none is a person’s. Where a "
            "finding speaks of annotators or readers, it means language models, and is no evidence about people."
        )
    if len(results.simulated) == results.counts.annotators > 0:
        others = "" if isinstance(results.models, Missing) else ", apart from the model-labelled ones"
        notes.append(
            f"All these ratings are simulated{others}. They show how the tool works, and are no evidence about readers."
        )
    elif results.simulated:
        notes.append(f"These results include simulated ratings, from {listed(results.simulated)}.")
    return notes


def left_out(results: Results) -> list[str]:
    """A sentence for each set of results that lacks something."""
    lacking: dict[str, list[str]] = {}
    for gone in results.left_out:
        lacking.setdefault(gone.of, []).append(f"{counted(gone.count, gone.unit)} ({gone.reason})")
    return [f"Left out of {which}: {'; '.join(parts)}." for which, parts in lacking.items()]


def methods(evidence: Evidence) -> Iterator[str | Citation]:
    results = evidence.results
    counts, procedure = results.counts, results.procedure
    if isinstance(procedure, Missing):
        return
    yield _who_rated_what(results)
    yield PAPER
    if procedure.votes:
        yield f"For each stem they voted for the {' and the '.join(procedure.votes)} surprising ending."
    if counts.annotators > 1 and counts.complete:
        yield "Every annotator read every ending."
    elif counts.annotators > 1:
        yield _readers_per_stem(procedure)
    if not results.simulated and not results.only_models and procedure.as_dealt:
        yield (
            "Annotators saw no source, the positions of the endings were counterbalanced by Latin squares, and the "
            "order of the stems was drawn for each annotator."
        )
    if not isinstance(results.seats, Missing):
        yield from _seats(results.seats)
    if cuts := procedure.cut_stems:
        which = "Each stem" if cuts == counts.stems else f"Each of {cuts:,} of the stems"
        sources = " or ".join(procedure.cut_sources)
        yield f"{which} was cut from a whole story, whose own ending has the source {sources}."
    for name, members in results.options.groups.items():
        yield f"The sources {listed(members)} were pooled as {name}."


def _readers_per_stem(procedure: Procedure) -> str:
    fewest, most, alone = procedure.fewest_readers, procedure.most_readers, procedure.stems_read_by_one
    span = counted(most, "reader") if fewest == most else f"{fewest:,} to {most:,} readers"
    rest = f", and {alone:,} of the stems had only one" if alone and most > 1 else ""
    return f"Not every annotator read every ending: a stem had {span}{rest}."


def _seats(seats: Seats) -> Iterator[str]:
    yield (
        f"Walk-in readers were offered {counted(seats.offered, 'seat')}, whose stems and orders had been drawn "
        f"beforehand. Of those seats, {seats.gave_all:,} gave all their ballots, {seats.gave_some:,} some, and "
        f"{seats.gave_none:,} none."
    )
    if not seats.all_in:
        yield "The balance of positions is that of the seats as drawn, and so is not exact in the ballots given."


def _who_rated_what(results: Results) -> str:
    counts, codebook = results.counts, results.codebook
    if results.only_models:
        who = counted(counts.annotators, "language model")
    elif len(results.simulated) == counts.annotators:
        who = counted(counts.annotators, "simulated annotator")
    elif results.simulated:
        who = f"{counted(counts.annotators, 'annotator')} ({len(results.simulated):,} of them simulated)"
    else:
        who = counted(counts.annotators, "annotator")
    endings = f"{counted(counts.endings, 'ending')} of {counted(counts.stems, 'story stem')}, from {_sources(results)}"
    if not codebook.criteria:
        return f"{who} compared {endings}."
    criteria = listed([criterion.name for criterion in codebook.criteria])
    papers_criteria = {(criterion.key, criterion.name) for criterion in default_codebook().criteria}
    if all((criterion.key, criterion.name) in papers_criteria for criterion in codebook.criteria):
        criteria += f" ({PAPER_CITATION})"
    return f"{who} rated {endings}, on a scale of {codebook.scale[0]} to {codebook.scale[-1]} for {criteria}."


def counts_table(results: Results) -> Table:
    counts = results.counts
    by_heading = {
        "Stems": counts.stems,
        "Read by two or more": counts.shared_stems,
        "Sources": len(results.sources),
        "Endings": counts.endings,
        "Annotators": counts.annotators,
        "Ballots": counts.ballots,
        "Rows": counts.rows,
    }
    row = [count(value) for value in by_heading.values()]
    note = "A ballot is one annotator’s answers on one set of a stem’s endings, and a row their answers on one ending."
    return tabulate("Counts", "The data analysed.", columns(*by_heading), [row], note)


def criteria_table(codebook: Codebook) -> Table | None:
    """Criteria that came without any wording have no table."""
    low, high = str(codebook.scale[0]), str(codebook.scale[-1])
    if all(not c.question and not c.definition and c.points[0] == low for c in codebook.criteria):
        return None
    return tabulate(
        "Criteria",
        "The criteria, and the ends of their scales.",
        columns("Criterion", "Question", f"{low} means", f"{high} means"),
        ((c.name, c.question or c.definition, c.points[0], c.points[-1]) for c in codebook.criteria),
    )


def lengths_table(results: Results) -> Table | Missing:
    if isinstance(results.lengths, Missing):
        return results.lengths
    lengths = sorted(results.lengths, key=lambda own: -1 if own.source is None else results.place_of(own.source))
    return tabulate(
        "Lengths",
        "Lengths of the stems and endings, in words.",
        columns("Part of the story", "Texts", "Mean", "SD", "Shortest", "Longest"),
        (
            (
                "Stem" if length.source is None else f"Ending: {length.source}",
                count(length.texts),
                number(length.mean, 1),
                number(length.sd, 1),
                count(length.shortest),
                count(length.longest),
            )
            for length in lengths
        ),
    )


TOPIC = Topic(
    "Design", parts, summary=lambda results: [finding(results)], caveats=caveats, methods=methods, needs_ballots=False
)
