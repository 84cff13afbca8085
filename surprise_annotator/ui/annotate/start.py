"""Opening a packet in the window that it needs, and the first window of the annotator's own program."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from surprise_annotator.storage.open_packet import OpenPacket
from surprise_annotator.ui.annotate.window import AnnotatorWindow
from surprise_annotator.ui.kit import app, dialogs, theme
from surprise_annotator.ui.kit.welcome import Way, WelcomeWindow
from surprise_annotator.ui.step.packet_window import PACKETS, PacketWindow


def packet_window(source: Path | OpenPacket, hand_back: Callable[[], object] | None = None) -> PacketWindow:
    """The window on a packet's file, or on a preview.

    `hand_back` is for work at the lead's computer, and is called when the window has closed.
    """
    file = OpenPacket(source) if isinstance(source, Path) else source
    window = _window_on(file, at_leads_computer=hand_back is not None)
    window.outdated.connect(lambda: app.show(packet_window(file.path, hand_back)))
    if hand_back:
        window.closed.connect(hand_back)
    window.greet()
    return window


def _window_on(file: OpenPacket, *, at_leads_computer: bool) -> PacketWindow:
    if file.packet.card_game is not None:
        # Imported only now, so that the game does not slow an annotator's start.
        from surprise_annotator.ui.annotate.player_window import PlayerWindow

        return PlayerWindow(file, file.packet.card_game, at_leads_computer=at_leads_computer)
    with theme.styled_afterwards():
        return AnnotatorWindow(file, at_leads_computer=at_leads_computer)


def welcome() -> WelcomeWindow:
    def choose(parent: QWidget) -> Path | None:
        return dialogs.choose_file(parent, "Open a packet", PACKETS)

    ways = [Way("Open a packet…", "The file that the study's lead sent you.", choose)]
    return app.show(WelcomeWindow(packet_window, ways, "You can also drop a packet on this window."))
