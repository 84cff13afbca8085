from PySide6.QtTest import QTest

from surprise_annotator.storage.study_file import create_study, read_study
from surprise_annotator.study.codebook import Tag, offered_tags
from tests.hands import answering, click, seen, turn_to
from tests.studies import make_study
from tests.ui.lead.dashboards.watching import lead_window


def test_the_lead_adds_the_suggested_tags_and_one_of_their_own(tmp_path):
    create_study(tmp_path / "a.study", make_study())
    page = turn_to(lead_window(tmp_path / "a.study"), "Codebook")

    def choose(dialog):
        click(dialog, "Add the suggested tags")
        click(dialog.lines[0], "Remove")
        click(dialog, "Add a tag")
        QTest.keyClicks(dialog.lines[-1].name, "Too neat")
        click(dialog, "Save")

    with answering(choose):
        click(page, "Tags…")
    with answering(lambda editor: click(editor, "Save")):
        click(page, "Edit…")
    assert read_study(tmp_path / "a.study")[0].codebook.tags == (*offered_tags()[1:], Tag("too_neat", "Too neat"))
    assert "and 6 tags" in seen(page)
