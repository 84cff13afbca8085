"""Consent, skipped stories, the check of the blind, attention checks, and the lead's own questions."""

from collections.abc import Iterator

from surprise_annotator.analysis.fieldwork.results import Questions
from surprise_annotator.analysis.results import Guesses, Missing, Results, significant
from surprise_annotator.report.cells import columns, count, percent, tabulate
from surprise_annotator.report.description import Table
from surprise_annotator.report.terms import CAMERON_MILLER
from surprise_annotator.report.topic import SUPPLEMENTS, Citation, Evidence, Finding, Output, Part, Topic
from surprise_annotator.report.topics.questions.summaries import summary_table, texts_table
from surprise_annotator.study.attributes import SMALLEST_GROUP
from surprise_annotator.study.questions import Form, Moment
from surprise_annotator.text.words import counted, listed, p_text
from surprise_annotator.text.words import percent as percent_text

SIMULATED = "Simulated answers are among these, and say nothing about real people."


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    if output is Output.FOLDED:
        return
    results = evidence.results
    heard = results.questions
    if isinstance(heard, Missing):
        if output is Output.DASHBOARD:
            yield heard.with_advice
        return
    if output in SUPPLEMENTS:
        yield from _tables(heard, results, evidence.names_shown)
        yield texts_table(results.own_words)
        return
    opening = [SIMULATED] if heard.simulated else []
    if heard.taken_for_a_person:
        opening += _blind(heard, results.blind)
    yield " ".join(opening)
    yield " ".join(_counts(heard))
    if output is Output.DASHBOARD and heard.declined:
        yield (
            f"Declined: {listed(heard.declined)}. Anything that they answered earlier is out of all results and "
            "exports. To delete it from the study too, erase them."
        )
    yield _about_annotators(heard, evidence.names_shown)
    if output is Output.DASHBOARD:
        yield from _tables(heard, results, evidence.names_shown)
        yield texts_table(results.own_words)


def _about_annotators(heard: Questions, names_shown: bool) -> Part:
    caption = "Annotators’ answers before and after the study."
    return summary_table("About annotators", caption, heard.about_annotators, 1 if names_shown else SMALLEST_GROUP)


def _tables(heard: Questions, results: Results, names_shown: bool) -> Iterator[Part]:
    """All the tables except the one about the annotators, which a report has in its main part."""
    yield _guesses_table(heard, results)
    yield from _details(heard)
    caption = "Players’ answers before and after the game."
    yield summary_table("About players", caption, heard.about_players, 1 if names_shown else SMALLEST_GROUP)
    others = [tally for tally in heard.on_stems if tally.item.form is not Form.ENDING]
    yield summary_table("Questions on stems", "Answers to the questions on each stem.", others, 1)


def _details(heard: Questions) -> Iterator[Part]:
    yield _checks_table(heard)
    if heard.known_stories:
        rows = [(stem_id, count(times)) for stem_id, times in heard.known_stories.items()]
        yield tabulate("Known stories", "Stems skipped as known stories.", columns("Stem", "Annotators"), rows)


def _counts(heard: Questions) -> Iterator[str]:
    if heard.agreed or heard.declined:
        agreed = counted(heard.agreed, "participant")
        yield f"Consent was given by {agreed} and declined by {len(heard.declined) or 'none'}."
    if known := heard.known_stories:
        yield (
            f"Skipped as a known story: {counted(sum(known.values()), 'ballot')}, "
            f"by {counted(heard.annotators_who_knew, 'annotator')} on {counted(len(known), 'stem')}."
        )
    taken = sum(own.taken for own in heard.checks.values())
    if failed := {name: len(own.failed_on) for name, own in heard.checks.items() if own.failed_on}:
        yield (
            f"Of {counted(taken, 'attention check')}, {sum(failed.values()):,} failed, by {listed(list(failed))}; "
            "those ballots are not left out for it."
        )
    elif taken:
        yield f"No attention check was failed, of {taken:,}."


def _blind(heard: Questions, found: Guesses | Missing) -> Iterator[str]:
    if isinstance(found, Missing):
        yield "The blind cannot be checked, as no stem has both an ending that counts as a person’s and another."
        return
    share = f"{percent_text(found.right)} of {found.guesses:,} {'guess' if found.guesses == 1 else 'guesses'}"
    by_people = " or ".join(heard.by_people)
    opening = f"Asked which ending a person wrote, annotators picked the one from {by_people} in {share}"
    chance = f"chance is {percent_text(found.chance)}"
    if isinstance(found.interval, Missing) or isinstance(found.p, Missing):
        yield f"{opening}; {chance}. {found.p.reason if isinstance(found.p, Missing) else ''}"
        return
    low, high = percent_text(found.interval.low), percent_text(found.interval.high)
    yield f"{opening} (95% CI [{low}, {high}]); {chance} ({p_text(found.p)})."
    if not significant(found.p):
        yield f"That is no clear sign that they could tell, but a rate of up to {high} is not ruled out."
    elif found.right > found.chance:
        yield "They could tell more often than by chance, so the blind held only in part."
    else:
        yield "That is less often than by chance: they told the sources apart, but took another for the person."


def summary(results: Results) -> Iterator[Finding]:
    """The summary's line on the blind. If the blind did not hold, that affects every finding about sources."""
    found = results.blind
    if not isinstance(found, Missing) and not isinstance(found.p, Missing) and significant(found.p):
        yield Finding(
            f"The blind held only in part: asked which ending a person wrote, annotators were right in "
            f"{percent_text(found.right)} of their guesses, against {percent_text(found.chance)} by chance "
            f"({p_text(found.p)})."
        )


def _guesses_table(heard: Questions, results: Results) -> Table | None:
    rows = [
        (source, count(own.offered), count(own.picked), percent(own.picked / own.offered))
        for source, own in sorted(heard.taken_for_a_person.items(), key=lambda pair: results.place_of(pair[0]))
    ]
    if not rows:
        return None
    caption = "How often each source’s ending was taken for a person’s."
    return tabulate("Taken for a person", caption, columns("Source", "Offered", "Picked", "Share"), rows)


def _checks_table(heard: Questions) -> Table | None:
    rows = [
        (name, count(own.taken), count(len(own.failed_on)), listed(own.failed_on))
        for name, own in heard.checks.items()
        if own.failed_on
    ]
    if not rows:
        return None
    heads = columns("Annotator", "Checks", "Failed", "On stems")
    return tabulate("Attention checks", "Annotators who failed an attention check.", heads, rows)


def methods(evidence: Evidence) -> Iterator[str | Citation]:
    heard = evidence.results.questions
    if isinstance(heard, Missing):
        return
    if heard.agreed:
        yield "Participants were first asked for their consent."
    if heard.known_stories:
        yield "Annotators could skip a story that they already knew."
    if heard.checks:
        yield "After reading a stem that had an attention check, annotators answered it with the stem out of sight."
    for moment, when in ((Moment.AFTER_READING, "Before seeing the endings"), (Moment.AFTER_VOTE, "After the vote")):
        if texts := dict.fromkeys(f"“{tally.item.text}”" for tally in heard.on_stems if tally.item.moment is moment):
            yield f"{when}, the annotators were asked: {' '.join(texts)}"
    found = evidence.results.blind
    if not isinstance(found, Missing) and not isinstance(found.p, Missing):
        yield (
            "The share of right guesses at a person’s ending was tested against chance by a jackknife over both stems "
            "and annotators (Cameron & Miller, 2015), with a standard error never below that of blind guessing."
        )
        yield CAMERON_MILLER


TOPIC = Topic("Consent and questions", parts, page="Answers", summary=summary, methods=methods, needs_ballots=False)
