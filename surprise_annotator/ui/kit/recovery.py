"""Opening a file in a window, with a way on when that is refused."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from surprise_annotator.errors import Cancelled, Damaged, Refused
from surprise_annotator.operations.opening import Backup, restore_backup
from surprise_annotator.storage.recent import note_recent
from surprise_annotator.ui.kit import app, dialogs


def show_file(path: Path, make_window: Callable[[Path], QWidget], parent: QWidget | None = None) -> QWidget | None:
    """Show the file's window. If it cannot open, tell the user why and return None."""
    try:
        try:
            window = make_window(path)
        except Damaged as damage:
            if not offer_restore(parent, path, damage):
                return None
            window = make_window(path)
    except Cancelled:
        return None
    except Refused as refusal:
        dialogs.tell(parent, refusal)
        return None
    note_recent(path)
    return app.show(window)


def offer_restore(parent: QWidget | None, path: Path, cause: Refused) -> bool:
    """Offer to restore the file from a backup, and return whether that was done."""

    def agree(backup: Backup) -> bool:
        if backup.is_packet:
            after = "Your later answers come back from this computer's second copy."
        else:
            after = "Merge the returned packets again afterwards, to bring back later answers."
        kept = "Any file now in its place is kept beside it."
        of = f", of the file that was then {backup.former_place}" if backup.former_place else ""
        question = f"{cause}\n\nThere is a backup from {backup.made:%d %B %Y, %H:%M}{of}. {after} {kept}"
        return dialogs.confirm(parent, question, "Restore the backup")

    return restore_backup(path, cause, agree)
