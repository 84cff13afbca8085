"""A small study with tags and foresight, and an annotator who answers both without a window."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from surprise_annotator.study.codebook import Tag, default_codebook
from surprise_annotator.tasks.questions.presets import PREDICTION
from tests.asking import asking_study, say
from tests.studies import read_stem

TAGS = (Tag("cliche", "Cliché", "It is worn <b>out</b>."), Tag("loose_ends", "Loose ends"), Tag("rosy", "Rosy & sweet"))
TAGGED = replace(default_codebook(), tags=TAGS)


def tagged_study(stems=2, **options):
    return asking_study([PREDICTION], consent="", stems=stems, codebook=TAGGED, **options)


def fill_with_tags(sitting, tags, foreseen=None):
    """Submit the current stem. `tags` has the tags' indexes by ending; without `foreseen`, no guess is written."""
    say(sitting.log, sitting.task.id, PREDICTION, None if foreseen is None else "The cat did it.")
    read_stem(sitting)
    sitting.go_to(0, 0)
    while not sitting.voting:
        while not sitting.ticking:
            sitting.rate(3)
        for index in tags.get(sitting.place.step, ()):
            sitting.toggle(index)
        sitting.finish_ticking()
    sitting.vote(0)
    sitting.vote(1)
    if foreseen is not None:
        for ending in foreseen:
            sitting.toggle(ending)
        sitting.finish_ticking()
    assert sitting.submit()


def tagged_table():
    """Simulated ratings with tags and foresight. tests/reference/tags.R says what is planted in them."""
    return pd.read_csv(Path(__file__).with_name("reference") / "tags.csv")
