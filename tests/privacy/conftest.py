import pytest

from surprise_annotator.report import draft
from tests.report.test_anonymous import without_figures


@pytest.fixture
def reports(cli, monkeypatch):
    """It writes every format and the bundle, and returns what the lead is told. Figures are slow, and hold no note."""
    compose = draft.compose
    monkeypatch.setattr(draft, "compose", lambda *asked: without_figures(compose(*asked)))

    def write(path, out, suffixes=("html", "tex", "pdf", "docx", "xlsx")):
        for suffix in suffixes:
            bundle = ["--bundle"] if suffix == "html" else []
            told = cli("report", path, "--out", out / f"r.{suffix}", "--full", "--bootstrap", 0, *bundle).stderr
        return told

    return write
