import os
import random
from pathlib import Path
from unittest import mock

import pytest
from click.testing import CliRunner
from hypothesis import settings

from surprise_annotator.cli import main
from surprise_annotator.errors import Refused

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # where offscreen Qt finds no font by itself
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=30)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--seed", default="0", help="the seed of the ids and orders that the product draws in tests")


def seeded(config, name):
    """Seed what the product draws from the system, such as ids and the order of endings. Each name has its own draws.

    Both `secrets` and `SystemRandom` take their bytes from the function that this replaces.
    """
    return mock.patch("random._urandom", random.Random(f"{config.getoption('seed')} {name}").randbytes)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    with seeded(item.config, item.nodeid):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(fixturedef, request):
    """A fixture that tests share draws the same, whichever of them asks for it first."""
    if fixturedef.scope == "function":
        return (yield)
    with seeded(request.config, f"{fixturedef.baseid} {fixturedef.argname} {request.param_index}"):
        return (yield)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """The user's data folder: a new one for each test."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SURPRISE_ANNOTATOR_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def public_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return folder


@pytest.fixture
def cli():
    """Run a command, and check its exit status."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def saved(tmp_path):
    """Write a user's file."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def faults():
    """The (row, column) of each problem for which a call is refused."""

    def of(function, *arguments, **options):
        with pytest.raises(Refused) as refusal:
            function(*arguments, **options)
        return [(problem.row, problem.column) for problem in refusal.value.problems]

    return of
