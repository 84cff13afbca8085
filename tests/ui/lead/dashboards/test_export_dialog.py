from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from surprise_annotator.operations.decide.decisions import exclude
from surprise_annotator.operations.study import change_study
from surprise_annotator.study.decisions import USUAL_REASONS, Exclusion
from tests.rated import answered
from tests.studies import make_study
from tests.ui.lead.dashboards.test_dashboards import answering, click, lead_window, looked_at, pick


def test_the_lead_chooses_a_usual_reason_and_sees_every_typed_text_before_it_goes_out(qtbot, tmp_path):
    path = answered(tmp_path / "a.study", make_study(4, ("Zuleika Dobson", "bo", "cy")))
    change_study(path, exclude, Exclusion("", "by-saki-0", "Zuleika had read it"))
    change_study(path, exclude, Exclusion("", "by-saki-1", "Zuzu wrote it"))
    window = lead_window(path)
    shown = []

    def choose(dialog):
        pick(dialog.annotator, "cy")
        QTest.keyClick(dialog.reason, Qt.Key.Key_Down)
        click(dialog, "Apply")

    def read(dialog):
        shown.append(dialog.typed.toPlainText())
        QTest.keyClick(dialog.names, Qt.Key.Key_Space)
        shown.append(dialog.typed.toPlainText())
        click(dialog, "Cancel")

    page = looked_at(qtbot, window, "Agreement")
    with answering(choose):
        click(page, "Options…")
    page = looked_at(qtbot, window, "Agreement")
    with answering(read):
        click(page, "Export report…")
    assert shown[0].startswith("The reason for excluding stem by-saki-0 is withheld until you reword it, as “Zuleika”")
    assert "The reason for excluding stem by-saki-1:\nZuzu wrote it" in shown[0]
    assert USUAL_REASONS[0] in shown[0]
    assert "withheld" not in shown[1]
