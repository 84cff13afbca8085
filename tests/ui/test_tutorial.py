"""The tutorial works as it is written, in the windows and by its commands."""

import json
import re
import shlex

from tests.tutorial import DOCS, follow_tutorial, practice_files


def check_what_the_tutorial_promises(cli, study):
    results = json.loads(cli("analyze", study, "--json", "--bootstrap", 0).stdout)
    (comparison,) = results["source_choice_model"]["comparisons"]
    assert (comparison["top"], comparison["grade"]) == (["human"], "readers in general")
    assert results["giveaways"] == []
    assert study.with_name("report.pdf").read_bytes().startswith(b"%PDF")
    return sum(source["most"] for source in results["votes"].values())


def test_the_windows_lead_from_a_folder_of_stories_to_a_report(tmp_path, cli):
    folder = practice_files(tmp_path)
    follow_tutorial(folder).close()
    assert check_what_the_tutorial_promises(cli, folder / "My study.study") == 61


def test_the_commands_lead_to_the_same_finding(tmp_path, cli, monkeypatch):
    folder = practice_files(tmp_path)
    monkeypatch.chdir(folder)
    text = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    for command in re.findall(r"^    surprise-annotator (.+)", text, re.MULTILINE):
        cli(*shlex.split(command, comments=True))
    assert check_what_the_tutorial_promises(cli, folder / "my.study") == 60
