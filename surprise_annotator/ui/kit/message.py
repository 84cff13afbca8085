"""A page with nothing on it but a short message and the ways on."""

from PySide6.QtWidgets import QLabel, QWidget

from surprise_annotator.ui.kit.widgets import STRETCH, boxed, column, label, row


def message_page(title: str | QLabel, text: str, *ways_on: QWidget) -> QWidget:
    """A page with a message. To change its title later, pass the title as a label."""
    heading = label(title, "title", wrap=True) if isinstance(title, str) else title
    card = boxed(column(heading, label(text, wrap=True), row(*ways_on, STRETCH), spacing=18, margin=32), "card")
    card.setFixedWidth(640)
    return boxed(column(STRETCH, row(STRETCH, card, STRETCH), STRETCH, STRETCH))
