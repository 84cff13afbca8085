"""A user's hands and eyes, for tests of windows."""

import time
from contextlib import contextmanager

from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QTextEdit


def find_button(parent, name):
    """The one visible button with this text or accessible name."""
    shown = [button for button in parent.findChildren(QAbstractButton) if button.isVisible()]
    found = [button for button in shown if name in (button.text().replace("&", ""), button.accessibleName())]
    assert len(found) == 1, f"{len(found)} of “{name}” among {[button.text() for button in shown]}"
    return found[0]


def click(parent, name):
    QApplication.processEvents()
    button = find_button(parent, name)
    assert button.isEnabled(), f"“{name}” is disabled"
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def click_row(view, row):
    index = view.model().index(row, 0)
    view.scrollTo(index)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(index).center())


def turn_to(window, title):
    """Click the entry of a lead's menu that holds this page, and then the page's tab. Return the page."""
    tabs, page = window.tabs_of(title), next(page for page in window.pages if page.title == title)
    item = window.menu.items_by_name[tabs.entry.name]
    assert not item.isHidden()
    click_row(window.menu, window.menu.row(item))
    if page in tabs.waiting:
        QTest.mouseClick(tabs.more, Qt.MouseButton.LeftButton)
    if tabs.more_menu.isVisible():
        place = tabs.more_menu.actionGeometry(tabs.more_menu.actions()[tabs.waiting.index(page)])
        QTest.mouseClick(tabs.more_menu, Qt.MouseButton.LeftButton, pos=place.center())
    elif window.current is not page:
        QTest.mouseClick(tabs.bar, Qt.MouseButton.LeftButton, pos=tabs.bar.tabRect(tabs.shown.index(page)).center())
    assert page.isVisible()
    return page


def tabs_in(window):
    """The titles of the pages that have a tab, in the order of the menu."""
    return [page.title for tabs in window.tabs.values() for page in tabs.shown]


def press(window, key, modifiers=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(window.focusWidget() or window, key, modifiers)


def type_keys(window, keys):
    """Each key goes wherever the focus then is. A line break is Enter."""
    for key in keys:
        press(window, Qt.Key.Key_Return if key == "\n" else key)


def read_to_the_end(window):
    """Turn the pages of a stem of any length, and go on from the last. For a stem of one page, Enter does the same."""
    QApplication.processEvents()
    while "Next page (Enter)" in [child.text() for child in window.findChildren(QAbstractButton) if child.isVisible()]:
        type_keys(window, "\n")
    click(window, "I have read it (Enter)")


def seen(parent):
    """All the text in view."""
    labels = [label.text() for label in parent.findChildren(QLabel) if label.isVisible()]
    return "\n".join(labels + [edit.toPlainText() for edit in parent.findChildren(QTextEdit) if edit.isVisible()])


@contextmanager
def answering(*answers):
    """Answer the modal dialogs that open in this block, in turn, and yield what each one said.

    An answer is the text of a button, a path to type into a file dialog, or a function of the dialog.
    """
    waiting, messages, failures = list(answers), [], []

    def answer():
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog.property("being answered"):
            return
        dialog.setProperty("being answered", True)
        messages.append(seen(dialog))
        # From a timer of its own, so that an answer may open a further dialog.
        QTimer.singleShot(0, lambda: reply(dialog))

    def reply(dialog):
        try:
            assert waiting, f"an unexpected dialog said: {messages[-1]}"
            next_answer = waiting.pop(0)
            if callable(next_answer):
                next_answer(dialog)
            elif isinstance(next_answer, str):
                click(dialog, next_answer)
            else:
                name = dialog.findChild(QLineEdit, "fileNameEdit")
                name.setText(str(next_answer))
                QTest.keyClick(name, Qt.Key.Key_Return)
        except BaseException as failure:
            failures.append(failure)
            dialog.reject()

    timer = QTimer(interval=5)
    timer.timeout.connect(answer)
    timer.start()
    try:
        yield messages
    finally:
        timer.stop()
        if failures:
            raise failures[0]
    assert not waiting, "a dialog did not open"


def pick(box, text):
    """Choose an entry of a drop-down list with the arrow keys."""
    wanted = box.findText(text)
    assert wanted >= 0, f"no “{text}”"
    while box.currentIndex() != wanted:
        QTest.keyClick(box, Qt.Key.Key_Down if wanted > box.currentIndex() else Qt.Key.Key_Up)


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(9, 9), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(9, 9), *how))


def shown_window(kind):
    return next((w for w in QApplication.topLevelWidgets() if isinstance(w, kind) and w.isVisible()), None)


def wait_for(condition, seconds=90):
    """Run the event loop until `condition()` gives something, and return that."""
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "it never happened"
        QApplication.processEvents()
        time.sleep(0.005)  # lets other threads have the interpreter
    return result
