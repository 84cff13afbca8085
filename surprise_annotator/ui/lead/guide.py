"""What each page is for, and the keys."""

from collections.abc import Mapping, Sequence

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from surprise_annotator import __version__
from surprise_annotator.files import data_folder
from surprise_annotator.ui.kit import dialogs, sizing
from surprise_annotator.ui.kit.widgets import STRETCH, button, column, escaped, named, row
from surprise_annotator.ui.lead.contents import tab_name

PURPOSES = {
    "Overview": "Where the study stands, what is wrong, and what to do next",
    "Plan": "How many stems and readers you need, and what that costs",
    "Stems": "The stories up to their cuts, their endings, and which are for practice",
    "Cut stories": "Mark where each whole story’s ending begins",
    "Generate endings": "Have a language model write rival endings",
    "Blind review": "Find what would tell annotators who wrote an ending",
    "Attributes": "Facts to compare results by, such as each story’s genre",
    "Codebook": "The criteria and their scale, as annotators read them",
    "Questions": "A consent text, your own questions and attention checks",
    "Annotators": "Who rates, and how many read each stem",
    "Hand out": "Write each person’s packet, or have them work at this computer",
    "Collect": "Take returned packets in, and export tables",
    "Rate by model": "Have a language model rate too, apart from the people",
    "Columns": "Say which column of the table is which",
    "Progress": "Who has done what, how practice went, and the hours to pay for",
    "Agreement": "Whether annotators agree beyond chance, and who stands apart",
    "Disagreements": "Go over disputed endings together, and record a consensus",
    "Sources": "Which source wins the votes, and how each is rated",
    "Regression": "Which criteria go with being voted most surprising",
    "Models": "How models’ ratings compare with people’s",
    "Endings": "Every ending with its results, clues and comments. Star those that the report should quote",
    "Clues": "How often annotators found clues to each source’s endings, and whether they found the same ones",
    "Answers": "Consent, attention checks and the answers to your questions",
    "Passages": "Have stems read passage by passage, with ratings of suspense",
    "Suspense curves": "Suspense and beliefs, passage by passage",
    "Card game": "Set up and hand out the card game",
    "Game results": "How suspense in the card game compares with the models",
}
NEXT_PAGE, PREVIOUS_PAGE, FIRST_PAGE = "Ctrl+PgDown", "Ctrl+PgUp", "Ctrl+1"
FULL_SCREEN, THEME, HELP = "F11", "Ctrl+Shift+L", "F1"
KEYS = {
    FIRST_PAGE: "The first page",
    NEXT_PAGE: "The next page",
    PREVIOUS_PAGE: "The previous page",
    FULL_SCREEN: "Full screen, and back",
    THEME: "Light or dark",
    "Ctrl+C": "Copy a table, or its selected rows",
}
MEETING_KEYS = {
    "Up, Down": "Choose a criterion",
    "A digit": "Record the consensus, or take it back",
    "N": "Write the note",
    "E": "The stem’s next ending",
    "Left, Right": "The previous or next disputed ending",
    "Esc": "Leave the note, or go back to the list",
}


def _table(heading: str, rows: Sequence[tuple[str, str]]) -> str:
    cells = "".join(
        f"<tr><td width=250><b>{escaped(name)}</b></td><td>{escaped(text)}</td></tr>" for name, text in rows
    )
    return f"<h3>{heading}</h3><table cellpadding=2>{cells}</table>"


def show_help(parent: QWidget, offered: Mapping[str, Sequence[str]], current: str) -> None:
    """`offered` has the titles of the pages on offer, by the menu's entry that holds them."""
    pages = [
        (entry if title == entry else f"{entry}: {tab_name(title)}", PURPOSES[title])
        for entry, titles in offered.items()
        for title in titles
    ]
    keys = [(QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText), does) for key, does in KEYS.items()]
    parts = [_table("This page", [(tab_name(current), PURPOSES[current])]), _table("Keys", keys)]
    if "Disagreements" in offered.get("Agreement", ()):
        parts.append(_table("Keys in a meeting, on Disagreements", list(MEETING_KEYS.items())))
    parts.append(_table("All pages", pages))
    dialog = QDialog(parent)
    dialog.setWindowTitle("Help")
    sizing.fit(dialog, 820, 600)
    text = named(QTextBrowser(), "Help")
    text.document().setDocumentMargin(14)
    text.setHtml("".join(parts))
    dialog.setLayout(column(text, row(STRETCH, button("Close", dialog.accept)), margin=12))
    dialog.exec()
    dialog.deleteLater()


def show_about(parent: QWidget) -> None:
    dialogs.tell(parent, f"{dialogs.APP_NAME} {__version__}\n\nBackups and settings are in {data_folder()}")
