"""Loading the statistics libraries in one go, for a program that is about to need them all."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module

FOR_ANALYSIS = (
    "surprise_annotator.analysis.run",
    # It imports these where it uses them.
    "lifelines",
    "pingouin",
    "statsmodels.genmod.generalized_linear_model",
    "statsmodels.stats.multitest",
    "statsmodels.stats.outliers_influence",
    "statsmodels.stats.proportion",
)
FOR_READING = ("surprise_annotator.operations.exchange.load_ratings",)
FOR_REPORTS = ("surprise_annotator.report.export",)
FOR_PLANNING = ("surprise_annotator.analysis.planning.plan",)
_LOADING = threading.Lock()  # two threads that import packages with circular imports can each see half of one
_FROZEN_FOR_GOOD = threading.Event()  # gc.get_freeze_count() would say too, but walks every frozen object


@cache
def load_for_good(modules: tuple[str, ...]) -> None:
    """Import the modules, and put all that exists by then beyond the garbage collector's reach.

    They make several hundred thousand objects that last as long as the program. A full collection stops every thread
    while it walks them, for long enough to be felt in a window, and in all for a quarter of a command's time.
    """
    with _LOADING:
        gc.disable()
        try:
            for module in modules:
                import_module(module)
        finally:
            _FROZEN_FOR_GOOD.set()
            gc.freeze()
            gc.enable()


@contextmanager
def heap_frozen() -> Iterator[None]:
    """Keep the garbage collector off what exists now, for a moment. A notebook's own objects are left as they were."""
    if not _FROZEN_FOR_GOOD.is_set():
        gc.freeze()
    try:
        yield
    finally:
        if not _FROZEN_FOR_GOOD.is_set():
            gc.unfreeze()
