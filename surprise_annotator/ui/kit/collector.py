"""Keeping Python's garbage collector from stalling a window."""

import gc
import time

SLOW = 0.02  # seconds


def keep_collections_short() -> None:
    """Keep garbage collections short. A full one stops every thread while it walks every object, and a large study has
    millions.

    So what survives a slow one is frozen, and never walked again. It is still freed when its last reference goes;
    only a cycle that was alive at that moment stays. A small study makes no slow collection.
    """
    began = 0.0

    def note(phase: str, collection: dict[str, int]) -> None:
        nonlocal began
        if collection["generation"] < 2:
            return
        if phase == "start":
            began = time.thread_time()
        elif time.thread_time() - began > SLOW:
            gc.freeze()

    gc.callbacks.append(note)
