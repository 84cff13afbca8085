import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from surprise_annotator.ui.opening import open_file
from tests.generating import server
from tests.hands import seen, tabs_in
from tests.rated import PAPER_SHAPE, answered
from tests.rating import rate, study_path
from tests.studies import make_study
from tests.ui.lead.dashboards.watching import PATIENCE, lead_window, looked_at, settled, shown

__all__ = ["rate", "server", "study_path"]


def offered(window):
    return "Models" in tabs_in(window)


def test_the_page_appears_with_the_first_model_and_follows_its_margin(qtbot, rate, study_path):
    study_path.unlink()
    window = lead_window(answered(study_path, make_study(6, ("ann", "bo", "cy"))))
    assert not offered(window)
    rate()
    qtbot.waitUntil(lambda: offered(window), timeout=20_000)
    page = looked_at(qtbot, window, "Models")
    assert shown(page, "Models as annotators")[0][:3] == ["bot", "All ratings", "3"]
    QTest.keyClick(page.epsilon, Qt.Key.Key_Up)
    assert "(ε = 0.2)" in seen(settled(qtbot, page))
    for title in ("Progress", "Agreement", "Disagreements"):
        assert "bot" not in seen(looked_at(qtbot, window, title)).split()


def test_with_no_people_every_dashboard_says_whose_ratings_it_shows(qtbot, rate, study_path):
    rate()
    rate("--annotator", "twin")
    window = lead_window(study_path)
    for title in ("Progress", "Agreement", "Disagreements", "Sources", "Regression", "Models"):
        assert "All these ratings are model-labelled" in seen(looked_at(qtbot, window, title))


def test_a_table_with_model_rows_gets_the_page_too(qtbot, tmp_path):
    table = pd.read_csv(PAPER_SHAPE)
    table.assign(model=(table["annotator"] == "sim01").astype(int)).to_csv(tmp_path / "a.csv", index=False)
    window = open_file(tmp_path / "a.csv")
    qtbot.waitUntil(lambda: offered(window), timeout=PATIENCE)
    assert shown(looked_at(qtbot, window, "Models"), "Models as annotators")[0][:3] == ["sim01", "All ratings", "3"]
