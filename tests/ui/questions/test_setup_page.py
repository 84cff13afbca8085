from PySide6.QtWidgets import QComboBox, QWidget

from surprise_annotator.operations.collect.merge import merge
from surprise_annotator.storage.study_file import create_study, read_study
from surprise_annotator.study.questions import Form, Item, Moment
from surprise_annotator.tasks.kinds import build_packets, deal
from surprise_annotator.ui.kit.checklist import Checklist
from surprise_annotator.ui.opening import open_file
from surprise_annotator.ui.questions.setup_page import QuestionsTrial
from tests.asking import asking_study, decide
from tests.hands import answering, click, click_row, pick, seen, shown_window, turn_to, type_keys, wait_for
from tests.studies import handed_out, make_study


def field(dialog, name):
    return next(child for child in dialog.findChildren(QWidget) if child.accessibleName() == name)


def fill(dialog, **values):
    for name, value in values.items():
        widget = field(dialog, name.replace("_", " "))
        if isinstance(widget, QComboBox):
            pick(widget, value)
        else:
            widget.setFocus()
            type_keys(dialog, value)
    click(dialog, "Save")


def test_the_lead_writes_questions_and_a_check_and_tries_them(tmp_path):
    path = tmp_path / "trial.study"
    create_study(path, make_study())
    page = turn_to(open_file(path), "Questions")

    def write_question(dialog):
        fill(dialog, Question="Do you like twists?", When="After the study", Options="Yes\n")
        assert "A choice needs 2 to 20 options" in seen(dialog)
        fill(dialog, Options="No")

    def write_consent(dialog):
        click(dialog, "Save")
        assert "gaps to fill in" in seen(dialog)
        field(dialog, "Consent text").selectAll()
        fill(dialog, Consent_text="Take part?")

    with answering(
        write_question, write_consent, lambda d: fill(d, Question="Who?", Right_answer="A", Wrong_answers="B")
    ):
        for name in ("Add a question…", "Start from a template…", "Add an attention check…"):
            click(page, name)
    questionnaire = read_study(path)[0].questionnaire
    question, check = questionnaire.items
    assert question == Item("do_you_like_twists", "Do you like twists?", Moment.AFTER_STUDY, Form.ONE, ("Yes", "No"))
    assert (questionnaire.consent, check.stem_id, check.right) == ("Take part?", "by-saki-0", "A")

    click(page, "Try it")
    trial = shown_window(QuestionsTrial)
    click(trial, "I agree to take part")
    type_keys(trial, "1\n")
    assert "Do you like twists?" in seen(trial)
    click(trial, "Close")
    click_row(page.table, 0)
    click(page, "Remove")
    assert read_study(path)[0].questionnaire.items == (question,)


def test_the_lead_names_the_sources_by_people_and_spares_an_annotator(tmp_path):
    path = tmp_path / "trial.study"
    create_study(path, asking_study())
    page = turn_to(open_file(path), "Questions")

    def tick_the_first(dialog):
        click_row(dialog.findChild(Checklist), 0)
        click(dialog, "Save")

    with answering(tick_the_first, tick_the_first):
        click(page, "Written by people…")
        click(page, "Who is not asked…")
    assert "Counted as written by a person: gpt4_few and human." in seen(page)
    packets = [parcel.packet for parcel in build_packets(deal(read_study(path)[0]))]
    assert [(packet.annotator, bool(packet.questionnaire.consent)) for packet in packets] == [
        ("ann", False),
        ("bo", True),
    ]


def test_the_lead_learns_who_declined_and_passes_their_stems_on(tmp_path):
    path, ann, _ = handed_out(tmp_path, asking_study(per_stem=1))
    decide(ann, False)
    merge(path, [ann])
    window = open_file(path)
    assert "Declined consent: ann." in seen(turn_to(window, "Collect"))
    answers = turn_to(window, "Answers")
    wait_for(lambda: "Declined: ann." in seen(answers))
    click(turn_to(window, "Questions"), "Pass the stems on")
    assert read_study(path)[0].assignments_of("ann") == []
