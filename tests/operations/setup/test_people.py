import pytest

from surprise_annotator.errors import Refused
from surprise_annotator.operations.setup.people import add_annotators, drop_out
from surprise_annotator.study.answers import Log
from surprise_annotator.study.assignment import plan
from surprise_annotator.tasks.kinds import deal
from tests.studies import make_study


def test_names_that_would_share_a_file_are_refused():
    with pytest.raises(Refused, match="“ANN”"):
        add_annotators(make_study(), ["ANN"])


def test_a_drop_out_who_comes_back_has_the_same_tasks():
    study = deal(make_study())
    back = add_annotators(drop_out(study, "ann", Log()), ["ann"])
    assert len(plan(back)) == 3
    assert deal(back) == study
