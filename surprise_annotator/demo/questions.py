"""The sample study's consent and questions. Every answer is simulated, and the user is asked nothing."""

from dataclasses import replace
from random import Random

from surprise_annotator.demo.suspense import ORIGINAL
from surprise_annotator.study.answers import Log
from surprise_annotator.study.model import Annotator, Assignment, Study
from surprise_annotator.study.questions import Form, Item, Moment, Questionnaire
from surprise_annotator.tasks.ballot.answers import last_submission
from surprise_annotator.tasks.ballot.known import KNOWN
from surprise_annotator.tasks.questions.answers import Reply, consent_field
from surprise_annotator.tasks.questions.presets import (
    ABOUT_THE_GAME,
    BACKGROUND,
    BY_A_PERSON,
    PREDICTION,
    attention_check,
)
from surprise_annotator.tasks.questions.sitting import QuestionsSitting, is_asked

CONSENT = (
    "This is a sample consent text, in a demo. A real one says who runs the study, what is kept, and how to withdraw."
    "\n\nEvery story here is model-written, so one source only stands in for a person's endings."
)
_CHECKS = (
    ("01-the-lamp-room", "Who rang Ishbel in October?", "The coastguard", "The doctor", "Her brother"),
    ("03-any-other-business", "What has vanished?", "A marrow", "A cup", "The minutes"),
    ("10-what-i-did-about-gerald", "What is Gerald?", "A tortoise", "A rabbit", "A neighbour"),
)
ITEMS = (
    *BACKGROUND,
    *(attention_check(stem_id, text, tuple(options), options[0]) for stem_id, text, *options in _CHECKS),
    PREDICTION,
    BY_A_PERSON,
    *ABOUT_THE_GAME,
)


def add_questions(study: Study, log: Log, seed: int) -> Study:
    """Record the simulated people's answers in `log`. One further person declines consent, and another knows the only
    story that they are given."""
    rng = Random(seed)
    real = [person.name for person in study.annotators if not person.simulated]
    rating = [person.name for person in study.annotators if person.simulated]
    declines, knows = (Annotator(f"Simulated {len(rating) + n}", simulated=True, active=False) for n in (1, 2))
    log.record(study.owner(declines.name), consent_field(CONSENT), False)
    log.record(study.owner(knows.name), consent_field(CONSENT), True)
    skipped = Assignment(knows.name, study.stems[0].id, study.stems[0].sources, withdrawn=True, passed_on=True)
    log.record(skipped.task, KNOWN, True)

    games = {player.name: player.session for player in study.players}
    for name in (*rating, *games):
        log.record(study.owner(name), consent_field(CONSENT), True)
        for moment in (Moment.BEFORE_STUDY, Moment.AFTER_STUDY):
            items = [item for item in ITEMS if item.moment is moment and is_asked(item, games.get(name))]
            replies = {item: _about_themselves(item, rng) for item in items}
            _answer(log, study.owner(name), moment, replies)
    for assignment in study.assignments:
        if assignment.annotator in rating:
            _answer_on_stem(log, assignment, rng, attentive=assignment.annotator != rating[-1])
    return replace(
        study,
        annotators=(*study.annotators, declines, knows),
        assignments=(*study.assignments, skipped),
        questionnaire=Questionnaire(CONSENT, ITEMS, (ORIGINAL,), tuple(map(study.owner, real))),
    )


def _about_themselves(item: Item, rng: Random) -> Reply | None:
    if item.form is Form.TEXT:
        return "A simulated remark." if rng.random() < 0.03 else None
    if item.scale:
        return rng.choices(item.scale, item.scale)[0]
    return rng.choices(item.options, [0.5**place for place in range(len(item.options))])[0]


def _answer_on_stem(log: Log, assignment: Assignment, rng: Random, attentive: bool) -> None:
    stem_number = int(assignment.stem_id[:2])
    ballot = last_submission(log, assignment.task)
    before: dict[Item, Reply | None] = {PREDICTION: "A simulated prediction." if ballot and ballot.foreseen else None}
    for check in ITEMS:
        if check.stem_id == assignment.stem_id:
            before[check] = check.right if attentive or stem_number > 1 else check.options[-1]
    _answer(log, assignment.task, Moment.AFTER_READING, before)
    (guess,) = rng.choices(
        range(len(assignment.order)), [1.5 if source == ORIGINAL else 1 for source in assignment.order]
    )
    _answer(log, assignment.task, Moment.AFTER_VOTE, {BY_A_PERSON: guess})


def _answer(log: Log, task: str, moment: Moment, replies: dict[Item, Reply | None]) -> None:
    if replies:
        sitting = QuestionsSitting(log, task, moment, list(replies))
        for item, reply in replies.items():
            sitting.answer(item, reply)
        sitting.go_on()
