"""Whether a window can open here. Qt aborts the process when it cannot, so ask before starting it."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from surprise_annotator.errors import Refused


def _platform() -> str | None:
    """The Qt platform plugin that Linux would use, or None without a display."""
    chosen = os.environ.get("QT_QPA_PLATFORM", "").split(";")[0].split(":")[0]
    if chosen not in ("", "xcb"):
        return chosen
    if os.environ.get("WAYLAND_DISPLAY") and not chosen:
        return "wayland"
    return "xcb" if os.environ.get("DISPLAY") and _x_server_answers() else None


def _x_server_answers() -> bool:
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError:
        return True  # `require_windows` goes on to name the library
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    # It is left open: a server such as Xvfb resets when its last client leaves, and would turn Qt away meanwhile.
    return not xcb.xcb_connection_has_error(connection)


def has_display() -> bool:
    return sys.platform != "linux" or _platform() is not None


def require_windows() -> None:
    """Refuse, naming the cause, if there is no display or Qt lacks a system library."""
    if sys.platform != "linux":
        return
    platform = _platform()
    if platform is None:
        raise Refused("There is no display to open a window on. Commands such as `analyze` and `report` need none.")
    spec = find_spec("PySide6")
    qt = Path(spec.origin).parent / "Qt" if spec and spec.origin else Path()
    for library in (*qt.glob("lib/libQt6Widgets.so.6"), *qt.glob(f"plugins/platforms/libq{platform}.so")):
        try:
            ctypes.CDLL(str(library))
        except OSError as error:
            raise Refused(
                f"The windows need a system library that cannot be loaded: {error}.\n"
                "Install the package that holds it. In a checkout, `python3 run.py` installs all that Qt needs."
            ) from error
