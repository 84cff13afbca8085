import re
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

import surprise_annotator.ui
from surprise_annotator.study.codebook import bare_codebook
from surprise_annotator.ui.lead.practice import ReferenceDialog
from tests.hands import answering, pick, press, type_keys
from tests.studies import make_stems


@pytest.fixture
def dialog():
    parent = QWidget()
    dialog = ReferenceDialog(parent, make_stems(1)[0], bare_codebook(["fun"]))
    dialog.show()
    yield dialog
    dialog.reject()


def test_esc_closes_a_dialog_in_which_nothing_was_entered(dialog):
    press(dialog, Qt.Key.Key_Escape)
    assert not dialog.isVisible()


@pytest.mark.parametrize("entry", ["typed", "chosen"])
@pytest.mark.parametrize(
    "leave", [lambda dialog: press(dialog, Qt.Key.Key_Escape), QWidget.close], ids=["esc", "close"]
)
def test_leaving_asks_before_an_entry_is_lost(dialog, entry, leave):
    form = dialog.forms["human"]
    if entry == "typed":
        form.reason.setFocus()
        type_keys(dialog, "Because")
    else:
        pick(form.points[0], form.points[0].itemText(2))
    entered = form.reference
    with answering("Cancel"):
        leave(dialog)
    assert (dialog.isVisible(), form.reference) == (True, entered)
    with answering("Discard it"):
        leave(dialog)
    assert not dialog.isVisible()


def test_every_dialog_with_a_place_to_type_guards_it():
    files = Path(surprise_annotator.ui.__file__).parent.rglob("*.py")
    classes = [text for file in files for text in re.split(r"\n(?=class )", file.read_text("utf-8"))]
    plain = [text for text in classes if "(QDialog):" in text and "def reject" not in text]
    typed_in = [text for text in plain if re.search(r"QLineEdit|QPlainTextEdit|line_edit|TextBox", text)]
    assert [text.splitlines()[0] for text in typed_in] == ["class FormDialog(QDialog):"]
