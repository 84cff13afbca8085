from surprise_annotator.study.model import new_id
from tests.conftest import seeded


def test_the_products_own_draws_repeat_in_tests(pytestconfig):
    def drawn(name):
        with seeded(pytestconfig, name):
            return [new_id(), new_id()]

    assert drawn("one test") == drawn("one test")
    assert len({*drawn("one test"), *drawn("another")}) == 4
