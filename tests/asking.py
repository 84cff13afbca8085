"""A small study with consent and questions, and a person who answers them without a window."""

from contextlib import closing

from surprise_annotator.operations.setup.questions import set_questionnaire
from surprise_annotator.storage.open_packet import OpenPacket
from surprise_annotator.study.questions import Form, Item, Moment, Questionnaire
from surprise_annotator.tasks.questions.answers import consent_field
from surprise_annotator.tasks.questions.presets import BY_A_PERSON, PREDICTION, attention_check
from surprise_annotator.tasks.questions.sitting import QuestionsSitting
from tests.studies import make_study

CONSENT = "Taking part is <b>voluntary</b>."
HOME = Item("home", "Where do you live?", Moment.BEFORE_STUDY, Form.ONE, ("Town", "Country & coast"), required=True)
GENRES = Item("genres", "What do you read?", Moment.BEFORE_STUDY, Form.SEVERAL, ("Crime", "Horror", "Verse"))
BOOKS = Item("books", "Books a year?", Moment.AFTER_STUDY, Form.NUMBER, low=0, high=500)
CHECK = attention_check("by-saki-0", "Who spoke?", ("The cook", "The maid", "Nobody"), "The maid")
ITEMS = (HOME, GENRES, PREDICTION, BY_A_PERSON, BOOKS)


def asking_study(items=ITEMS, consent=CONSENT, stems=2, **options):
    return set_questionnaire(make_study(stems, **options), Questionnaire(consent, tuple(items)))


def decide(path, agrees):
    with closing(OpenPacket(path)) as file:
        file.log.record(file.packet.owner, consent_field(file.packet.questionnaire.consent), agrees)
        file.save()


def say(log, task, item, reply):
    sitting = QuestionsSitting(log, task, item.moment, [item])
    sitting.answer(item, reply)
    assert sitting.go_on()
