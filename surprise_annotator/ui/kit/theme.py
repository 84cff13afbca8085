"""Light and dark. A widget asks for a look by its `kind` property, and painted ones ask `colours()`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from surprise_annotator.ui.kit import settings

SERIF = ["Charter", "Iowan Old Style", "Georgia", "Noto Serif", "Liberation Serif", "DejaVu Serif"]


@dataclass(frozen=True)
class Colours:
    window: str
    paper: str
    ink: str
    muted: str
    line: str
    accent: str
    on_accent: str
    tint: str
    alarm: str
    alarm_tint: str
    marker: str  # behind a clue


LIGHT = Colours(
    window="#f1eee8",
    paper="#fdfcf9",
    ink="#22201c",
    muted="#645f56",
    line="#d3cdc1",
    accent="#1f5f8b",
    on_accent="#ffffff",
    tint="#e0ebf2",
    alarm="#9c3410",
    alarm_tint="#fbe6d8",
    marker="#f7d774",
)
DARK = Colours(
    window="#1c1e22",
    paper="#25282d",
    ink="#e6e3dc",
    muted="#a6a39b",
    line="#444952",
    accent="#85bde6",
    on_accent="#10202c",
    tint="#2b3d4d",
    alarm="#ffb48c",
    alarm_tint="#492c1e",
    marker="#6b5512",
)

_STYLE = """
QPushButton {{ background: {paper}; border: 1px solid {line}; border-radius: 5px; padding: 5px 13px; }}
QPushButton:hover, QPushButton:focus {{ border-color: {accent}; background: {tint}; }}
QPushButton[kind="quiet"] {{ background: transparent; border-color: transparent; padding: 5px 8px; }}
QPushButton[kind="quiet"]:hover, QPushButton[kind="quiet"]:focus {{ background: {tint}; border-color: {accent}; }}
QPushButton[kind="link"] {{ background: transparent; border-color: transparent; color: {accent}; padding: 5px 8px; }}
QPushButton[kind="link"]:hover, QPushButton[kind="link"]:focus {{ background: {tint}; border-color: {accent}; }}
QPushButton[kind="done"] {{ background: {tint}; border-color: {tint}; }}
QPushButton[kind="done"]:hover, QPushButton[kind="done"]:focus {{ border-color: {accent}; }}
QPushButton[kind="current"] {{ border: 2px solid {accent}; }}
QPushButton[kind="fold"] {{
    background: transparent; border-color: transparent; padding: 6px 0; text-align: left; font-weight: bold; }}
QPushButton[kind="fold"]:hover, QPushButton[kind="fold"]:focus {{ color: {accent}; }}
QPushButton[kind="fold"]:focus {{ border-color: {accent}; }}
QPushButton[kind="point"] {{ padding: 0; }}
QPushButton[kind="pill"] {{
    background: {tint}; color: {accent}; border-color: {accent}; border-radius: 10px; padding: 2px 10px; }}
QPushButton[kind="agree"] {{ padding: 3px 4px; }}
QPushButton[kind="tab"] {{ padding: 4px 9px; }}
QPushButton[kind="step"] {{ padding: 5px 0; }}
QPushButton[kind="primary"], QPushButton:checked {{
    background: {accent}; color: {on_accent}; border-color: {accent}; font-weight: bold; }}
QPushButton[kind="primary"]:focus, QPushButton[kind="primary"]:hover {{ border-color: {ink}; }}
QPushButton:disabled {{ color: {muted}; background: {window}; border-color: {line}; }}
QPushButton[kind="quiet"]:disabled {{ color: {line}; border-color: transparent; }}
QLabel[kind="title"] {{ font-size: 20px; font-weight: bold; }}
QLabel[kind="heading"] {{ font-size: 15px; font-weight: bold; }}
QLabel[kind="strong"] {{ font-weight: bold; }}
QLabel[kind="mark"] {{ color: {accent}; font-weight: bold; }}
QLabel[kind="muted"] {{ color: {muted}; }}
QLabel[kind="alarm"] {{ color: {alarm}; font-weight: bold; }}
QFrame[kind="card"] {{ background: {paper}; border: 1px solid {line}; border-radius: 6px; }}
QFrame[kind="chosen"] {{ background: {paper}; border: 1px solid {accent}; border-radius: 6px; }}
QFrame[kind="news"] {{ background: {tint}; border-radius: 6px; }}
QFrame[kind="notice"] {{ background: {tint}; border: 1px solid {accent}; border-radius: 6px; }}
QFrame[kind="alarm"] {{ background: {alarm_tint}; border: 1px solid {alarm}; border-radius: 6px; }}
QLabel[kind="alarm"] {{ background: transparent; border: none; }}
QListWidget[kind="menu"] {{ background: transparent; border: none; outline: none; }}
QListWidget[kind="menu"]::item {{ padding: 4px 10px; border-radius: 5px; }}
QListWidget[kind="menu"]::item:hover:enabled {{ background: {tint}; }}
QListWidget[kind="menu"]::item:selected:enabled {{ background: {accent}; color: {on_accent}; }}
QTableView {{ border: 1px solid {line}; }}
QTableView::item {{ padding: 0 5px; border: none; }}
QTableView::item:selected {{ background: {accent}; color: {on_accent}; }}
QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked, QAbstractItemView::indicator:unchecked {{
    width: 12px; height: 12px; border: 1px solid {muted}; border-radius: 2px; background: {paper}; }}
QRadioButton::indicator:unchecked {{ border-radius: 7px; }}
QRadioButton::indicator:checked {{
    width: 12px; height: 12px; border: 1px solid {accent}; border-radius: 7px;
    background: qradialgradient(cx: 0.5, cy: 0.5, fx: 0.5, fy: 0.5, radius: 0.5,
        stop: 0.6 {accent}, stop: 0.7 {paper}); }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QTabWidget::pane {{ background: {paper}; border: 1px solid {line}; top: -1px; }}
QTabBar::tab {{ background: {window}; border: 1px solid {line}; padding: 5px 12px; margin-right: 2px; }}
QTabBar::tab:selected {{ background: {paper}; border-bottom-color: {paper}; }}
QTabBar::tab:hover, QTabBar::tab:selected:focus {{ background: {tint}; }}
QTabBar[kind="pages"] {{ font-size: 16px; font-weight: bold; outline: none; }}
QTabBar[kind="pages"]::tab {{
    background: transparent; color: {muted}; border: none; border-bottom: 3px solid transparent;
    padding: 5px 0 4px 0; margin-right: 20px; }}
QTabBar[kind="pages"]::tab:hover {{ color: {ink}; border-bottom-color: {line}; }}
QTabBar[kind="pages"]::tab:selected {{ color: {ink}; border-bottom-color: {accent}; }}
QTabBar[kind="pages"]::tab:selected:focus {{ background: {tint}; }}
QTabBar[kind="pages"]::tab:only-one {{ border-bottom-color: transparent; }}
QLineEdit, QPlainTextEdit {{ background: {paper}; border: 1px solid {line}; border-radius: 3px; }}
QLineEdit {{ padding: 3px; }}
QLineEdit:disabled {{ background: {window}; color: {muted}; }}
QComboBox QLineEdit {{ padding: 0; border: none; }}
QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {accent}; }}
QHeaderView::section {{
    background: {window}; border: none; border-bottom: 1px solid {line}; padding: 4px 8px; font-weight: bold; }}
QHeaderView::up-arrow, QHeaderView::down-arrow {{
    subcontrol-origin: padding; subcontrol-position: top center; width: 12px; height: 8px; }}
QProgressBar {{ background: {line}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QScrollBar {{ background: transparent; width: 12px; height: 12px; }}
QScrollBar::handle {{ background: {line}; border-radius: 4px; margin: 2px; min-height: 28px; min-width: 8px; }}
QScrollBar::handle:hover {{ background: {muted}; }}
QScrollBar::handle:disabled {{ background: transparent; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
QToolTip {{ background: {paper}; color: {ink}; border: 1px solid {line}; padding: 3px; }}
"""


def is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def colours() -> Colours:
    return DARK if is_dark() else LIGHT


def serif(pixels: int) -> QFont:
    font = QFont(SERIF)
    font.setStyleHint(QFont.StyleHint.Serif)
    font.setPixelSize(pixels)
    return font


def start() -> None:
    """Apply the theme that the user last chose, or else the desktop's."""
    QApplication.setStyle("Fusion")
    font = QApplication.font()
    font.setPixelSize(13)
    QApplication.setFont(font)
    chosen = settings.recall("theme")
    apply(chosen == "dark" if chosen else QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark)


@contextmanager
def styled_afterwards() -> Iterator[None]:
    """Build a first window without the style sheet, which Qt would apply anew each time that a widget is nested."""
    app = QApplication.instance()
    if not isinstance(app, QApplication) or app.topLevelWidgets():
        yield
        return
    sheet = app.styleSheet()
    app.setStyleSheet("")
    try:
        yield
    finally:
        app.setStyleSheet(sheet)


def toggle() -> None:
    apply(not is_dark())
    settings.remember("theme", "dark" if is_dark() else "light")


def apply(dark: bool) -> None:
    c, role = DARK if dark else LIGHT, QPalette.ColorRole
    palette = QPalette(QColor(c.paper), QColor(c.window))
    for colour, roles in (
        (c.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (c.paper, (role.Base, role.ToolTipBase)),
        (c.muted, (role.PlaceholderText,)),
        (c.line, (role.Mid,)),
        (c.accent, (role.Highlight, role.Link, role.Accent)),
        (c.on_accent, (role.HighlightedText,)),
    ):
        for colour_role in roles:
            palette.setColor(colour_role, QColor(colour))
    palette.setColor(role.AlternateBase, QColor(c.paper).lighter(114) if dark else QColor(c.paper).darker(103))
    for colour_role in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, colour_role, QColor(c.muted))
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.setPalette(palette)
    app.setStyleSheet(_STYLE.format(**asdict(c)))
