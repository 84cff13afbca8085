from dataclasses import dataclass, replace

import pytest

from surprise_annotator.analysis.frames import frames
from surprise_annotator.analysis.options import Options
from surprise_annotator.analysis.results import Interval, Missing, Results
from surprise_annotator.operations.exchange.dataset import Dataset
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.report import outline
from surprise_annotator.report.as_json import as_dict
from surprise_annotator.report.cells import columns, tabulate
from surprise_annotator.report.compose import compose
from surprise_annotator.report.topic import DETAIL, MAIN, Citation, Evidence, Finding, Output, Topic
from tests.rated import PAPER_SHAPE


@pytest.fixture(scope="module")
def evidence():
    ratings = load_ratings(PAPER_SHAPE)
    return Evidence.with_codes(Dataset(PAPER_SHAPE, ratings), Options(exclude=("sim02",), bootstrap=0))


@pytest.fixture
def twists(monkeypatch):
    """A new topic, added as its one line in the outline would add it."""

    def parts(evidence, output):
        if output in MAIN:
            yield "Twists abound."
        if output is Output.DASHBOARD:
            yield "Ask about twists."
        if output in DETAIL:
            yield tabulate("Twists", "Every twist.", columns("Twist"), [["the butler"]])

    topic = Topic(
        "Twists",
        parts,
        page="Sources",
        summary=lambda results: [Finding("Twists abound.")],
        caveats=lambda results: ["Mind the twists."],
        methods=lambda evidence: ["Twists were counted (Aa, 2000).", Citation("Aa (2000). On twists.")],
    )
    monkeypatch.setattr(outline, "TOPICS", (*outline.TOPICS, topic))


def test_a_new_topic_shows_in_the_terminal_and_the_json(twists, cli):
    brief, full, data = (
        cli("analyze", PAPER_SHAPE, "--bootstrap", 0, *form).stdout for form in ([], ["--full"], ["--json"])
    )
    assert all("Twists abound." in text and "Mind the twists." in text for text in (brief, full, data))
    assert "the butler" in full
    assert "the butler" not in brief
    assert "Ask about twists." not in brief + full + data


def test_a_new_topic_shows_on_its_dashboard_alone(twists, evidence):
    shown, folded = (part for part in outline.dashboard(evidence, "Sources") if part.title.startswith("Twists"))
    assert (shown.blocks, shown.folded) == (("Twists abound.", "Ask about twists."), False)
    assert (folded.tables[0].name, folded.folded) == ("Twists", True)
    assert "Twists" not in [section.title for section in outline.dashboard(evidence, "Agreement")]


def test_a_new_topic_shows_in_each_part_of_a_report(twists, evidence):
    sections = {section.title: section for section in compose(evidence, Output.SUPPLEMENT).sections}
    assert "Mind the twists." in sections["Summary"].blocks
    assert "Twists abound." in sections["Summary"].blocks[-1].items
    assert sections["Methods"].blocks[-1] == "Twists were counted (Aa, 2000)."
    assert sections["Twists"].blocks == ("Twists abound.",)
    assert sections["References"].blocks[0] == "Aa (2000). On twists."
    assert sections["Twists, in detail"].supplement
    assert sections["Twists, in detail"].tables[0].name == "Twists"


def test_the_references_are_the_works_that_the_methods_cite(evidence):
    paragraphs, references = outline.methods(evidence)
    authors = [reference.partition(",")[0] for reference in references]
    assert authors == ["Benjamini", "Bissell", "Burke", "Cameron", "Gail", "Kendall", "Krippendorff"]
    assert all(author in str(paragraphs) for author in authors)


def test_under_codes_the_same_annotators_are_analysed(evidence):
    codes = Dataset(PAPER_SHAPE, load_ratings(PAPER_SHAPE)).codes()
    assert evidence.results.options.exclude == (codes["sim02"],)
    assert set(evidence.results.annotators) == {codes["sim01"], codes["sim03"], codes["sim04"]}


@dataclass(frozen=True)
class Share:
    share: float | Missing
    share_ci: Interval | Missing


@dataclass(frozen=True)
class Twists:
    total: int
    by_source: dict[str, Share]


@dataclass(frozen=True)
class WithTwists(Results):
    twists: Twists | Missing = Missing("Nobody has marked a twist.")  # noqa: RUF009


def test_a_new_result_has_its_frames_and_its_json_by_itself(evidence):
    results = WithTwists(**vars(evidence.results))
    assert (
        frames(results)["twists"].attrs["reason"] == as_dict(results)["twists_reason"] == "Nobody has marked a twist."
    )
    few = Missing("Too few.")
    results = replace(results, twists=Twists(3, {"human": Share(0.5, Interval(0.25, 0.75)), "phi3": Share(few, few)}))
    assert as_dict(results)["twists"]["by_source"]["human"]["share"] == 0.5
    assert frames(results)["twists"].to_dict("records") == [{"total": 3}]
    by_source = frames(results)["twists_by_source"].set_index("key")
    assert list(by_source.loc["human", ["share", "share_ci_low", "share_ci_high"]]) == [0.5, 0.25, 0.75]
    assert by_source.loc["phi3", "reason"] == "Too few."
