"""False claims about a model as an annotator, about clues, and about suspense."""

from functools import partial

from benchmarks.calibration.lines import Line
from tests.simulated_tasks import clues_agree, model_passes, suspense_follows


def _model_line(model, description):
    false, power = partial(model_passes, model=model), partial(model_passes, model="person")
    return Line(f"A model that {description} can stand in for a person", "30 × 4", false, power)


def _clues_line(design, **settings):
    false, power = partial(clues_agree, **settings), partial(clues_agree, pull=2, **settings)
    return Line("Readers who mark clues blindly agree above chance", design, false, power)


def _suspense_line(design, **settings):
    false, power = partial(suspense_follows, **settings), partial(suspense_follows, link=0.25, **settings)
    return Line("Suspense follows a belief, when both merely drift", design, false, power)


LINES = [
    _model_line("constant", "gives one answer to everything"),
    _model_line("blind", "answers near the middle at random"),
    _clues_line("30 × 4"),
    _clues_line("30 × 4, with three times the marks for one source", amounts=(6, 2, 2, 2)),
    _suspense_line("12 × 4, with 8 passages"),
    _suspense_line("5 × 4, with 8 passages", stems=5),
    _suspense_line("30 × 4, with 4 to 14 passages", stems=30, lengths=(4, 14)),
]
