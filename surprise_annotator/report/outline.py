"""The one outline of the results. The terminal, the dashboards and a report each show their share of it."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from surprise_annotator.analysis.results import NO_RESAMPLING, Missing, Results
from surprise_annotator.report.description import Block, Section
from surprise_annotator.report.topic import Citation, Evidence, Output, Topic
from surprise_annotator.report.topics import (
    agreement,
    annotators,
    checks,
    clues,
    correlation,
    decisions,
    design,
    disputes,
    examples,
    generation,
    giveaways,
    head_to_head,
    meetings,
    pairs,
    preferences,
    progress,
    provenance,
    reading,
    regression,
    rounds,
    source_ratings,
    tags,
    timing,
    vote_agreement,
    work,
)
from surprise_annotator.report.topics.card_game import topic as card_game
from surprise_annotator.report.topics.comparing import closing
from surprise_annotator.report.topics.comparing import topic as comparing
from surprise_annotator.report.topics.glance import topic as glance
from surprise_annotator.report.topics.models import topic as models
from surprise_annotator.report.topics.passages import topic as passages
from surprise_annotator.report.topics.questions import topic as questions

# From Design to Regression, the order gives a report's tables and figures their numbers in Bissell et al. (2025).
TOPICS = (
    *glance.TOPICS,
    *comparing.ON_PAGES,
    closing.ON_PAGE,
    design.TOPIC,
    rounds.HISTORY,
    progress.TOPIC,
    work.PRACTICE,
    work.HOURS,
    reading.TOPIC,
    timing.TOPIC,
    agreement.TOPIC,
    rounds.TOPIC,
    vote_agreement.TOPIC,
    preferences.TOPIC,
    correlation.TOPIC,
    source_ratings.TOPIC,
    regression.TOPIC,
    decisions.TOPIC,
    checks.TOPIC,
    tags.TOPIC,
    head_to_head.TOPIC,
    closing.TOPIC,
    comparing.TOPIC,
    annotators.TOPIC,
    pairs.TOPIC,
    disputes.TOPIC,
    meetings.TOPIC,
    clues.TOPIC,
    examples.TOPIC,
    examples.OWN_TAGS,
    models.TOPIC,
    passages.TOPIC,
    card_game.TOPIC,
    questions.TOPIC,
    provenance.TOPIC,
    generation.TOPIC,
    giveaways.TOPIC,
)
# The methods tell of the texts, the people and what they did before they come to any analysis.
PROCEDURE = (
    design.TOPIC,
    generation.TOPIC,
    giveaways.TOPIC,
    rounds.HISTORY,
    meetings.TOPIC,
    reading.TOPIC,
    questions.TOPIC,
    decisions.TOPIC,
)


def caveats(results: Results) -> list[str]:
    """What every output must say before any result."""
    return [caveat for topic in TOPICS for caveat in topic.caveats(results)]


def summary(results: Results) -> list[str]:
    """The main findings, each once."""
    return list(dict.fromkeys(finding for topic in _topics(results) for finding in topic.summary(results)))


def findings_by_page(results: Results) -> dict[str, list[str]]:
    """What the study found, under the title of the dashboard that shows it or else under that of its topic."""
    findings: dict[str, list[str]] = {}
    for topic in _topics(results):
        if topic not in (design.TOPIC, annotators.TOPIC):
            findings.setdefault(topic.page or topic.title, []).extend(topic.summary(results))
    return {page: list(dict.fromkeys(own)) for page, own in findings.items() if own}


def sections(evidence: Evidence, output: Output) -> list[Section]:
    """All that the terminal or one half of a report shows."""
    return list(_sections(_topics(evidence.results), evidence, output))


def dashboard(evidence: Evidence, page: str) -> list[Section]:
    """The sections of the dashboard with that title. Those with a table or a figure come first."""
    topics = [topic for topic in _topics(evidence.results) if topic.page == page]
    questions = {topic.title for topic in glance.TOPICS}
    found = _sections(topics, evidence, Output.DASHBOARD)
    return sorted(found, key=lambda section: section.is_only_text and section.title not in questions)


def methods(evidence: Evidence) -> tuple[list[Block], list[str]]:
    """A report's methods, with one paragraph for the topics of one dashboard, and its references."""
    blocks: list[Block] = []
    references: set[str] = set()
    shown = _topics(evidence.results)
    in_turn = [topic for topic in PROCEDURE if topic in shown] + [topic for topic in shown if topic not in PROCEDURE]
    for _, topics in groupby(in_turn, key=lambda topic: topic.page or topic.title):
        stated = [each for topic in topics for each in topic.methods(evidence)]
        references.update(each.text for each in stated if isinstance(each, Citation))
        blocks += _as_paragraphs(each for each in stated if not isinstance(each, Citation))
    return blocks, sorted(references)


def _topics(results: Results) -> list[Topic]:
    return [topic for topic in TOPICS if results.counts.rows or not topic.needs_ballots]


def _sections(topics: Iterable[Topic], evidence: Evidence, output: Output) -> Iterator[Section]:
    """A section for each topic that has something new to say. Thin data gives many the same reason."""
    said: list[str] = []
    for topic in topics:
        blocks: list[Block] = []
        whole_sections: list[Section] = []
        for part in topic.parts(evidence, output):
            if isinstance(part, Section):
                whole_sections.append(part)
                continue
            for block in _shown(part, output):
                if isinstance(block, str):
                    if any(block in earlier for earlier in said):
                        continue
                    said.append(block)
                blocks.append(block)
        if blocks:
            yield Section(topic.title, tuple(blocks))
        yield from whole_sections


def _shown(part: Block | Missing | None, output: Output) -> list[Block]:
    if not part or part == NO_RESAMPLING:  # The methods say so once, and on a dashboard it is only not done yet.
        return []
    if not isinstance(part, Missing):
        return [part]
    return [part.reason, part.advice] if part.advice and output is Output.DASHBOARD else [part.reason]


def _as_paragraphs(blocks: Iterable[Block]) -> list[Block]:
    """Join each run of sentences."""
    joined: list[Block] = []
    for block in blocks:
        if isinstance(block, str) and joined and isinstance(joined[-1], str):
            joined[-1] = f"{joined[-1]} {block}"
        else:
            joined.append(block)
    return joined
