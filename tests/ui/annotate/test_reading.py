from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QTextEdit

from surprise_annotator.operations.setup.stems import put_stems
from surprise_annotator.storage.packet_file import read_packet
from surprise_annotator.tasks.ballot.reading import was_read_first
from surprise_annotator.ui.ballot.book import Book
from surprise_annotator.ui.opening import open_file
from tests.hands import click, press, read_to_the_end, seen, type_keys
from tests.studies import handed_out, make_study
from tests.suspense_studies import reading_study

LONG = "\n\n".join(f"Paragraph {n} 🕯 " + "and the keeper came down the stairs " * 9 for n in range(30))


def opened(packet, qtbot):
    window = open_file(packet)
    qtbot.waitUntil(window.isActiveWindow)
    return window


@pytest.fixture
def window(tmp_path, qtbot):
    study = make_study(1)
    study = put_stems(study, [replace(study.stems[0], text=LONG)])
    window = opened(handed_out(tmp_path, study, as_is=True)[1], qtbot)
    type_keys(window, "\n")
    QApplication.processEvents()
    return window


def logged(window):
    answers = sorted(read_packet(window.file.path).answers, key=lambda answer: answer.step)
    return [(answer.field, answer.value) for answer in answers if answer.field != "place"]


def test_no_ending_shows_and_nothing_is_rated_until_the_last_line_has_been_in_view(window):
    book, pages = window.findChild(Book), 1
    while not book.shows_the_end:
        type_keys(window, "3\n")
        pages += 1
        assert "Ending 0" not in " ".join(edit.toPlainText() for edit in window.findChildren(QTextEdit))
    assert (pages > 4, logged(window)) == (True, [])
    type_keys(window, "\n")
    assert "Ending 0" in seen(window)
    assert logged(window) == [("read", "true"), ("reveal", "true")]


def test_holding_enter_neither_turns_pages_nor_reveals(window):
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier, "\r", True)
    for _ in range(30):
        QApplication.sendEvent(window.focusWidget(), held)
    assert (window.findChild(Book).line, logged(window)) == (0, [])


def test_turning_back_after_the_last_page_does_not_ask_for_it_again(window):
    press(window, Qt.Key.Key_End)
    press(window, Qt.Key.Key_Home)
    type_keys(window, "\n")
    assert "Ending 0" in seen(window)


def test_reopening_and_a_larger_text_return_to_the_line_being_read(window, qtbot):
    type_keys(window, "\n\n")
    book = window.findChild(Book)
    line, scrolled = book.line, book.verticalScrollBar().value()
    assert line > 2000
    window.close()
    window = opened(window.file.path, qtbot)
    book = window.findChild(Book)
    assert (book.line, book.verticalScrollBar().value()) == (line, scrolled)
    for _ in range(6):
        click(window, "Larger text")
    click(window, "Light or dark")
    QApplication.processEvents()
    assert book.cursorRect(book.cursor_over(line, line + 1)).top() == 0
    read_to_the_end(window)
    assert was_read_first(window.file.log, window.sitting.task.id)


def test_a_stem_rated_passage_by_passage_has_been_read(tmp_path, qtbot):
    window = opened(handed_out(tmp_path, reading_study(1, question=None), as_is=True)[1], qtbot)
    type_keys(window, "\n" + "3\n" * 3)
    assert "Ending A" in seen(window)
    assert logged(window)[-2:] == [("read", "true"), ("reveal", "true")]
