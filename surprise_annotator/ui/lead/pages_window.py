"""A window made of pages, with a menu of them down its side."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QListWidgetItem, QMainWindow, QMenu, QStackedWidget, QWidget

from surprise_annotator.ui.kit import dialogs, theme
from surprise_annotator.ui.kit.widgets import Banner, ElidedLabel, boxed, column, row
from surprise_annotator.ui.lead import guide
from surprise_annotator.ui.lead.side_menu import SideMenu
from surprise_annotator.ui.page.base import Page

FILES = "Studies, packets and ratings (*.study *.packet *.csv *.tsv *.txt *.xlsx *.xls *.ods *.json *.jsonl);;All (*)"


def choose_file(parent: QWidget) -> Path | None:
    return dialogs.choose_file(parent, "Open", FILES)


class PagesWindow(QMainWindow):
    file_chosen = Signal(Path)  # the lead wants this file opened in a window of its own

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setWindowTitle(f"{name} – {dialogs.APP_NAME}")
        self.resize(1340, 720)
        self.pages: list[Page] = []
        self.banner = Banner()
        self.menu = SideMenu()
        self.menu.currentItemChanged.connect(self._turn)
        self._items: list[tuple[QListWidgetItem, Page]] = []
        self._headings: dict[str, QListWidgetItem] = {}
        self._stack = QStackedWidget()
        self._dark = theme.is_dark()
        self.side = column(ElidedLabel(name, "heading"), self.menu, spacing=6)
        self._side = boxed(self.side)
        self._side.setFixedWidth(176)
        self.main = column(self.banner, self._stack, grow=self._stack)
        self.setCentralWidget(boxed(row(self._side, self.main, spacing=16, margin=12, grow=self.main)))
        self._add_menu_bar()

    def _add_menu_bar(self) -> None:
        bar, keys = self.menuBar(), QKeySequence.StandardKey
        self.file_menu, view, self._go, helping = map(bar.addMenu, ("&File", "&View", "&Go", "&Help"))
        self.add_action(self.file_menu, "&New study…", self._new_study, keys.New)
        self.add_action(self.file_menu, "&Open…", self._open_another, keys.Open)
        self._before_closing = self.file_menu.addSeparator()
        self.add_action(self.file_menu, "&Close", self.close, "Ctrl+W")
        self.add_action(view, "&Light or dark", theme.toggle, guide.THEME)
        self.add_action(view, "&Full screen", self.toggle_full_screen, guide.FULL_SCREEN)
        self.add_action(self._go, "&Next page", partial(self._step, 1), guide.NEXT_PAGE)
        self.add_action(self._go, "&Previous page", partial(self._step, -1), guide.PREVIOUS_PAGE)
        self._go.addSeparator()
        self._group_menus: dict[str, QMenu] = {}
        self._go_actions: dict[Page, QAction] = {}
        self.add_action(helping, "&Pages and keys", self._show_help, guide.HELP)
        self.add_action(helping, "&About", partial(guide.show_about, self))

    def add_action(
        self, menu: QMenu, text: str, act: Callable[[], object], keys: str | QKeySequence.StandardKey = ""
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: act())
        self.addAction(action)  # so that its keys work while the bar is hidden
        return action

    def add_file_action(self, text: str, act: Callable[[], object], keys: str = "") -> None:
        self.file_menu.insertAction(self._before_closing, self.add_action(self.file_menu, text, act, keys))

    def toggle_full_screen(self) -> None:
        """The page alone fills the screen, for a projector."""
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isFullScreen():
            self.toggle_full_screen()
        else:
            super().keyPressEvent(event)

    def _new_study(self) -> None:
        from surprise_annotator.ui.lead.new_study import ask_new_study

        self._open(ask_new_study(self))

    def _open_another(self) -> None:
        self._open(choose_file(self))

    def _open(self, path: Path | None) -> None:
        if path:
            self.file_chosen.emit(path)

    def _offered(self) -> list[str]:
        return [page.title for item, page in self._items if not item.isHidden()]

    def _step(self, by: int) -> None:
        titles = self._offered()
        current = self.menu.currentItem().text()
        self.go_to(titles[(titles.index(current) + by) % len(titles)] if current in titles else titles[0])

    def _show_help(self) -> None:
        guide.show_help(self, self._offered(), self.menu.currentItem().text())

    def add_page(self, page: Page) -> None:
        """Pages of one group are added one after another."""
        if page.group and page.group not in self._headings:
            self._headings[page.group] = self.menu.add_heading(page.group)
            self._group_menus[page.group] = self._go.addMenu(page.group)
        menu = self._group_menus.get(page.group, self._go)
        keys = "" if self.pages else guide.FIRST_PAGE
        self._go_actions[page] = self.add_action(menu, page.title, partial(self.go_to, page.title), keys)
        self.pages.append(page)
        self._items.append((self.menu.add_entry(page.title, guide.PURPOSES[page.title]), page))
        self._stack.addWidget(page)
        page.wanted_changed.connect(self._offer)
        self._offer()

    def go_to(self, title: str) -> Page:
        item, page = next(pair for pair in self._items if pair[1].title == title)
        self.menu.setCurrentItem(item)
        return page

    def _offer(self) -> None:
        for item, page in self._items:
            item.setHidden(not page.wanted())
            self._go_actions[page].setVisible(not item.isHidden())
        for group, heading in self._headings.items():
            heading.setHidden(all(item.isHidden() for item, page in self._items if page.group == group))
            self._group_menus[group].menuAction().setVisible(not heading.isHidden())
        self.menu.fit()

    def _turn(self, current: QListWidgetItem) -> None:
        for item, page in self._items:
            if item is current:
                self._stack.setCurrentWidget(page)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            QTimer.singleShot(0, self, self._follow_theme)
        if event.type() == QEvent.Type.WindowStateChange:
            self._side.setHidden(self.isFullScreen())
            self.menuBar().setHidden(self.isFullScreen())
        super().changeEvent(event)

    def _follow_theme(self) -> None:
        if self._dark != theme.is_dark():
            self._dark = theme.is_dark()
            for page in self.pages:
                page.outdate()

    def closeEvent(self, event: QCloseEvent) -> None:
        for page in self.pages:
            page.stop()
