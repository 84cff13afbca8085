"""What would give a source away, with each clean-up shown before it is made."""

import re
from difflib import SequenceMatcher
from itertools import accumulate

from surprise_annotator.operations.review.blind import Giveaway, accept, review
from surprise_annotator.study.stems import Ending, story_name
from surprise_annotator.text.sentences import UNSPACED
from surprise_annotator.text.words import counted
from surprise_annotator.ui.kit import theme
from surprise_annotator.ui.kit.dialogs import confirm
from surprise_annotator.ui.kit.grid import Grid
from surprise_annotator.ui.kit.marked_prose import MarkedProse, look
from surprise_annotator.ui.kit.widgets import boxed, button, column, label, row
from surprise_annotator.ui.kit.work import Worker
from surprise_annotator.ui.lead.stories import forms
from surprise_annotator.ui.page.base import StudyPage
from surprise_annotator.ui.page.workspace import Workspace

Span = tuple[int, int]


class ReviewPage(StudyPage):
    title = "Blind review"
    group = "Set up"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._worker = Worker(self)
        self._found: list[Giveaway] = []
        self._row = 0
        self._all = button("Accept all…", self._accept_all)
        self.tools.addWidget(self._all)
        self.summary = label(wrap=True)
        self.table = Grid("Giveaways")
        self.table.chosen.connect(self._show)
        self._detail = label(wrap=True)
        self._accept = button("Accept this clean-up", self._accept_selected, "primary")
        self._edit = button("Edit the ending…", lambda: forms.edit_ending(self, self._current.stem_id, self._ending))
        self._remove = button(
            "Remove the ending…", lambda: forms.confirm_removal(self, self._current.stem_id, self._current.source)
        )
        self.before, self.after = MarkedProse("The ending now", 15), MarkedProse("The ending after the clean-up", 15)
        self._now = boxed(column(label("Now", "muted"), self.before))
        self._cleaned = boxed(column(label("Cleaned up", "muted"), self.after))
        actions = row(self._detail, self._remove, self._edit, self._accept, grow=self._detail)
        content = column(self.table, actions, boxed(row(self._now, self._cleaned, spacing=12)))
        content.setStretch(0, 2)
        content.setStretch(2, 3)
        self._content = boxed(content)
        self.body.addWidget(self.summary)
        self.body.addWidget(self._content, 1)
        self.body.addStretch()

    @property
    def _current(self) -> Giveaway:
        return self._found[self._row]

    @property
    def _ending(self) -> Ending:
        return self.workspace.study.stem_by_id[self._current.stem_id].ending(self._current.source)

    def refresh(self) -> None:
        study, log = self.workspace.study, self.workspace.log
        self.summary.setText("Reading the endings…")
        for each in (self._all, self._accept, self._edit, self._remove):
            each.setEnabled(False)
        self._worker.cancel()
        self._worker.start(lambda progress: review(study, log, progress), self._list, self.workspace.refused.emit)

    def stop(self) -> None:
        self._worker.stop()

    def _list(self, found: list[Giveaway]) -> None:
        stems = self.workspace.study.stem_by_id
        if self._stale:  # the study changed while the page was out of view
            return
        self._found = found
        mendable = sum(bool(giveaway.cleaned) for giveaway in found)
        here = f", of which {mendable:,} can be cleaned up here, keeping the raw text" if mendable else ""
        self.summary.setText(
            f"{counted(len(found), 'finding')}{here}. Now is the time: a stem that is handed out can no longer change."
            if found
            else "No giveaways were found in the stems that have yet to be handed out. "
            "A writer's style can still show, so read a few endings side by side."
        )
        rows = [
            (
                story_name(stems[each.stem_id]) if each.stem_id else "All",
                each.source,
                each.kind.value,
                each.detail,
            )
            for each in found
        ]
        self.table.show_rows(("Story", "Source", "Giveaway", "Detail"), rows)
        self._content.setVisible(bool(found))
        self._all.setEnabled(bool(mendable))
        if found:
            self.table.choose(min(self._row, len(found) - 1))

    def _show(self, number: int) -> None:
        self._row = number
        giveaway, colours, ready = self._current, theme.colours(), not self._worker.busy
        self._detail.setText(giveaway.kind.value if giveaway.cleaned else giveaway.detail)
        self._accept.setEnabled(ready and bool(giveaway.cleaned))
        editable = ready and bool(giveaway.text) and not giveaway.fixed
        self._edit.setEnabled(editable)
        self._remove.setEnabled(editable)
        self._now.setVisible(bool(giveaway.text))
        self._cleaned.setVisible(bool(giveaway.cleaned))
        gone, new = _differences(giveaway.text, giveaway.cleaned) if giveaway.cleaned else ([], [])
        for prose, text, spans, style in (
            (self.before, giveaway.text, gone, look(colours.alarm_tint, strike=True)),
            (self.after, giveaway.cleaned, new, look(colours.tint, underline=True)),
        ):
            prose.set_text(text)
            prose.mark((*span, style) for span in spans)
            if gone:
                prose.scroll_to(min(gone[0][0], len(text)))

    def _accept_selected(self) -> None:
        chosen = [self._found[number] for number in self.table.selected() or [self._row]]
        self.workspace.edit(accept, chosen)

    def _accept_all(self) -> None:
        chosen = [giveaway for giveaway in self._found if giveaway.cleaned]
        if confirm(self, f"Make {counted(len(chosen), 'clean-up')}? The raw texts are kept.", "Accept all"):
            self.workspace.edit(accept, chosen)


def _differences(before: str, after: str) -> tuple[list[Span], list[Span]]:
    """What goes from `before`, and what is new in `after`, by words and single marks."""
    old, new = (re.findall(rf"[^\W{UNSPACED}]+\s*|(?s:.)\s*", text) for text in (before, after))
    old_at, new_at = (list(accumulate(map(len, tokens), initial=0)) for tokens in (old, new))
    matcher = SequenceMatcher(None, list(map(str.strip, old)), list(map(str.strip, new)), autojunk=len(old) > 3000)
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    return (
        [(old_at[start], len(before[: old_at[end]].rstrip())) for _, start, end, _, _ in changes if end > start],
        [(new_at[start], len(after[: new_at[end]].rstrip())) for _, _, _, start, end in changes if end > start],
    )
