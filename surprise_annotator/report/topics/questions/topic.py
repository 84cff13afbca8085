"""Consent, skipped stories, the check of the blind, attention checks, and the lead's own questions."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from surprise_annotator.analysis.guesses import Guesses
from surprise_annotator.analysis.results import Missing, Results, significant
from surprise_annotator.report.cells import columns, count, percent, tabulate
from surprise_annotator.report.description import Table
from surprise_annotator.report.topic import Citation, Evidence, Output, Part, Topic
from surprise_annotator.report.topics.questions.summaries import SMALLEST_GROUP, summary_table, texts_table
from surprise_annotator.study.model import Assignment, Study
from surprise_annotator.study.questions import Form, Moment
from surprise_annotator.tasks.questions.answers import has_declined, last_consent
from surprise_annotator.tasks.questions.counting import counted_on_stems, people_who_count
from surprise_annotator.tasks.questions.presets import questionnaire_of
from surprise_annotator.tasks.questions.replies import (
    Person,
    Said,
    about_themselves,
    known_stories,
    people,
    sources_by_people,
)
from surprise_annotator.text.words import counted, listed, p_text
from surprise_annotator.text.words import percent as percent_text

SIMULATED = "Simulated answers are among these, and say nothing about real people."
CAMERON = Citation(
    "Cameron, A. C., Gelbach, J. B., & Miller, D. L. (2011). Robust inference with multiway clustering. "
    "Journal of Business & Economic Statistics, 29(2), 238–249."
)


@dataclass(frozen=True)
class _Heard:
    """What was said by those who count."""

    study: Study
    agreed: list[Person]
    declined: list[Person]
    known: list[Assignment]
    personal: list[Said]
    on_stems: list[Said]

    @property
    def checks(self) -> list[Said]:
        return [each for each in self.on_stems if each.item.right]

    @property
    def guesses(self) -> list[Said]:
        return [each for each in self.on_stems if each.item.form is Form.ENDING]

    @property
    def is_simulated(self) -> bool:
        answering = (said.person for said in (*self.personal, *self.on_stems))
        return any(person.simulated for person in (*self.agreed, *answering))

    @property
    def is_empty(self) -> bool:
        return not (self.agreed or self.declined or self.known or self.personal or self.on_stems)


def _heard(evidence: Evidence) -> _Heard | None:
    study, log, left_out = evidence.dataset.study, evidence.dataset.log, evidence.options.exclude
    if study is None:
        return None
    everybody = [person for person in people(study) if not person.withdrawn]
    consulted = [person for person in everybody if last_consent(log, person.owner)]
    declined = [person for person in consulted if has_declined(log, person.owner)]
    counting = [person for person in people_who_count(study, log) if person.name not in left_out]
    tasks = {given.task for given in study.assignments_that_count if given.annotator not in left_out}
    known = [given for given in known_stories(study, log) if given.task in tasks]
    order = {item: at for at, item in enumerate(questionnaire_of(study).items)}

    def in_order(said: list[Said]) -> list[Said]:
        return sorted(said, key=lambda each: (order.get(each.item, len(order)), each.item.text))

    return _Heard(
        study,
        [person for person in consulted if person not in declined],
        declined,
        known,
        in_order([each for person in counting for each in about_themselves(study, log, person)]),
        in_order([each for each in counted_on_stems(study, log) if each.person.name not in left_out]),
    )


def parts(evidence: Evidence, output: Output) -> Iterator[Part]:
    heard = evidence.once(_heard)
    if heard is None or heard.is_empty:
        if output is Output.DASHBOARD:
            yield "Nobody has answered yet. Consent and answers appear with the first returned packet."
        return
    if output is Output.SUPPLEMENT:
        yield from _details(evidence, heard)
        yield _free_text(evidence, heard)
        return
    if output is Output.BRIEF:
        return
    opening = [SIMULATED] if heard.is_simulated else []
    if heard.guesses:
        opening += _blind(heard, evidence.results.blind)
    yield " ".join(opening)
    yield " ".join(_counts(evidence, heard))
    if output is Output.DASHBOARD:
        yield from _advice(heard)
    yield _guesses_table(heard)
    if output is not Output.REPORT:
        yield from _details(evidence, heard)
    smallest = 1 if evidence.names_shown else SMALLEST_GROUP
    of_annotators = [each for each in heard.personal if not each.person.game_task]
    of_players = [each for each in heard.personal if each.person.game_task]
    yield summary_table("About annotators", "Annotators’ answers before and after the study.", of_annotators, smallest)
    yield summary_table("About players", "Players’ answers before and after the game.", of_players, smallest)
    others = [each for each in heard.on_stems if not each.item.right and each.item.form is not Form.ENDING]
    yield summary_table("Questions on stems", "Answers to the questions on each stem.", others, 1)
    if output is Output.DASHBOARD:
        yield _free_text(evidence, heard)


def _free_text(evidence: Evidence, heard: _Heard) -> Table | None:
    return texts_table([*heard.personal, *heard.on_stems]) if evidence.names_shown else None


def _details(evidence: Evidence, heard: _Heard) -> Iterator[Part]:
    yield _checks_table(evidence, heard)
    if heard.known:
        rows = [(stem_id, count(times)) for stem_id, times in Counter(g.stem_id for g in heard.known).most_common()]
        yield tabulate("Known stories", "Stems skipped as known stories.", columns("Stem", "Annotators"), rows)


def _counts(evidence: Evidence, heard: _Heard) -> Iterator[str]:
    if heard.agreed or heard.declined:
        agreed = counted(len(heard.agreed), "participant")
        yield f"Consent was given by {agreed} and declined by {len(heard.declined) or 'none'}."
    if heard.known:
        stems, who = ({given.stem_id for given in heard.known}, {given.annotator for given in heard.known})
        yield (
            f"Skipped as a known story: {counted(len(heard.known), 'ballot')}, "
            f"by {counted(len(who), 'annotator')} on {counted(len(stems), 'stem')}."
        )
    if failed := [each for each in heard.checks if each.reply != each.item.right]:
        names = listed(sorted({evidence.called(each.person.name) for each in failed}))
        yield (
            f"Of {counted(len(heard.checks), 'attention check')}, {len(failed):,} failed, by {names}; "
            "those ballots are not left out for it."
        )
    elif heard.checks:
        yield f"No attention check was failed, of {len(heard.checks):,}."


def _advice(heard: _Heard) -> Iterator[str]:
    if heard.declined:
        yield (
            f"Declined: {listed([person.name for person in heard.declined])}. Anything that they submitted earlier "
            "still counts, until you exclude or erase it."
        )


def _blind(heard: _Heard, found: Guesses | Missing) -> Iterator[str]:
    if isinstance(found, Missing):
        yield "The blind cannot be checked, as no stem has both an ending that counts as a person’s and another."
        return
    share = f"{percent_text(found.right)} of {found.guesses:,} {'guess' if found.guesses == 1 else 'guesses'}"
    opening = f"Asked which ending a person wrote, annotators picked the one from {_by_people(heard)} in {share}"
    chance = f"chance is {percent_text(found.chance)}"
    if isinstance(found.interval, Missing) or isinstance(found.p, Missing):
        yield f"{opening}; {chance}. {found.p.reason if isinstance(found.p, Missing) else ''}"
        return
    low, high = percent_text(found.interval.low), percent_text(found.interval.high)
    yield f"{opening} (95% CI {low} to {high}); {chance} ({p_text(found.p)})."
    if not significant(found.p):
        yield f"That is no clear sign that they could tell, but a rate of up to {high} is not ruled out."
    elif found.right > found.chance:
        yield "They could tell more often than by chance, so the blind held only in part."
    else:
        yield "That is less often than by chance: they told the sources apart, but took another for the person."


def summary(results: Results) -> Iterator[str]:
    """A blind that did not hold bears on every finding about sources."""
    found = results.blind
    if not isinstance(found, Missing) and not isinstance(found.p, Missing) and significant(found.p):
        yield (
            f"The blind held only in part: asked which ending a person wrote, annotators were right in "
            f"{percent_text(found.right)} of their guesses, against {percent_text(found.chance)} by chance "
            f"({p_text(found.p)})."
        )


def _by_people(heard: _Heard) -> str:
    sources = sorted({source for stem in heard.study.stems for source in sources_by_people(heard.study, stem)})
    return " or ".join(sources)


def _guesses_table(heard: _Heard) -> Table | None:
    if not heard.guesses:
        return None
    picked = Counter(str(each.reply) for each in heard.guesses)
    offered = Counter(source for each in heard.guesses if each.assignment for source in each.assignment.order)
    rows = [
        (source, count(offered[source]), count(picked[source]), percent(picked[source] / offered[source]))
        for source in sorted(offered)
    ]
    caption = "How often each source’s ending was taken for a person’s."
    return tabulate("Taken for a person", caption, columns("Source", "Offered", "Picked", "Share"), rows)


def _checks_table(evidence: Evidence, heard: _Heard) -> Table | None:
    taken = Counter(evidence.called(each.person.name) for each in heard.checks)
    failed: dict[str, list[str]] = defaultdict(list)
    for each in heard.checks:
        if each.reply != each.item.right:
            failed[evidence.called(each.person.name)].append(each.item.stem_id)
    if not failed:
        return None
    rows = [
        (name, count(taken[name]), count(len(failed[name])), listed(sorted(failed[name]))) for name in sorted(failed)
    ]
    heads = columns("Annotator", "Checks", "Failed", "On stems")
    return tabulate("Attention checks", "Annotators who failed an attention check.", heads, rows)


def methods(evidence: Evidence) -> Iterator[str | Citation]:
    heard = evidence.once(_heard)
    if heard is None:
        return
    if heard.agreed:
        yield f"A consent text was shown first, and {counted(len(heard.agreed), 'participant')} agreed to it."
    if heard.known:
        skipped = counted(len(heard.known), "ballot")
        yield f"Annotators could say that they already knew a story, which took out {skipped}."
    if heard.checks:
        yield "After reading a stem that had an attention check, annotators answered it with the stem out of sight."
    for moment, when in ((Moment.AFTER_READING, "Before seeing the endings"), (Moment.AFTER_VOTE, "After the vote")):
        texts = dict.fromkeys(
            f"“{s.item.text}”" for s in heard.on_stems if s.item.moment is moment and not s.item.right
        )
        if texts:
            yield f"{when}, the annotators were asked: {' '.join(texts)}"
    found = evidence.results.blind
    if not isinstance(found, Missing) and not isinstance(found.p, Missing):
        yield (
            "The share of right guesses at a person’s ending was tested against chance with a standard error clustered "
            "by both stem and annotator (Cameron et al., 2011), and never below that by either alone or that of blind "
            "guessing, with t on "
            f"{counted(min(found.stems, found.annotators) - 1, 'degree')} of freedom."
        )
        yield CAMERON


TOPIC = Topic("Consent and questions", parts, page="Answers", summary=summary, methods=methods, needs_ballots=False)
