"""From a stories file to a report, by the commands and the annotator's window."""

import csv
import json

from surprise_annotator.study.codebook import default_codebook
from surprise_annotator.ui.opening import open_file
from tests.hands import answering, click, read_to_the_end, type_keys
from tests.studies import SOURCES, write_stories

NAMES = ("ann", "bo", "cy", "di")
STEMS = 5


def rating(person, stem, source, criterion):
    return 1 + (source + person * criterion + stem * (criterion % 3)) % 5


def votes(person, stem):
    most = 0 if person < 2 else (stem + person) % 3
    return most, 3


def annotate(window, person):
    """Answer by what is on the screen alone, where an ending reads `Ending STEM.SOURCE`."""
    type_keys(window, "\n")
    for _ in range(STEMS):
        type_keys(window, "\n")
        order = []
        for _ in range(4):
            stem, source = map(int, window.ballot.ending.toPlainText().split()[1].split("."))
            order.append(source)
            type_keys(window, "".join(str(rating(person, stem, source, criterion)) for criterion in range(6)))
        type_keys(window, "".join("abcd"[order.index(source)] for source in votes(person, stem)) + "\n")
        yield from (((f"by-saki-{stem}", SOURCES[s], NAMES[person]), place) for place, s in enumerate(order, start=1))


def test_every_answer_is_traced_back_to_its_source(tmp_path, cli):
    study = tmp_path / "trial.study"
    cli("new", study, "--stories", write_stories(tmp_path, STEMS), "--annotators", ",".join(NAMES))
    cli("packets", study, "--out", tmp_path / "out")
    positions = {}
    for person, name in enumerate(NAMES):
        window = open_file(tmp_path / "out" / f"{name}.packet")
        positions.update(annotate(window, person))
        with answering(tmp_path / f"{name}-back.packet"):
            click(window, "Save a copy to send back…")
        window.close()
    assert cli("merge", study, *tmp_path.glob("*-back.packet")).stdout.count("5 new ballots") == 4

    cli("export", study, "--out", tmp_path / "ratings.csv")
    with (tmp_path / "ratings.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(positions) == 4 * STEMS * 4
    for row in rows:
        person, stem, source = NAMES.index(row["annotator"]), int(row["stem_id"][-1]), SOURCES.index(row["source"])
        assert [int(row[key]) for key in default_codebook().keys] == [rating(person, stem, source, c) for c in range(6)]
        assert [int(row["most"]), int(row["least"])] == [source == vote for vote in votes(person, stem)]
        assert int(row["position"]) == positions[row["stem_id"], row["source"], row["annotator"]]

    results = json.loads(cli("analyze", study, "--json", "--bootstrap", 0).stdout)
    # Human: two annotators on all 5 stems, cy on stems 1 and 4, di on 0 and 3.
    assert (results["votes"]["human"]["most"], results["votes"]["phi3"]["least"]) == (14, 20)
    assert results["agreement"]["initiatory"]["adi"] == 0
    cli("report", study, "--bootstrap", 0, "--out", tmp_path / "report.html")
    assert f">{14 / 5:.2f}<" in (tmp_path / "report.html").read_text(encoding="utf-8")  # observed over expected


def test_hannas_stories_make_a_study_that_can_be_rated(tmp_path, cli, public_data):
    study, columns = tmp_path / "hanna.study", ("stem_id=prompt_id", "source=system", "stem=Prompt", "ending=Story")
    options = [f"--column={column}" for column in columns]
    made = cli("new", study, "--stories", public_data / "hanna/stories.csv", "--annotators", "a,b", *options)
    assert "96 stems, 1,056 endings" in made.stdout
    # Two of its endings hold the mark of a lost character, and two by GPT-2 share a long passage.
    stopped = cli("packets", study, "--out", tmp_path, status=1).stderr
    assert (stopped.count("Garbled text"), stopped.count("Same words")) == (2, 1)
    cli("packets", study, "--out", tmp_path, "--as-is")
    window = open_file(tmp_path / "a.packet")
    type_keys(window, "\n")
    read_to_the_end(window)  # some of these stems take more than a page
    type_keys(window, "3" * 66 + "k0\n")
    assert "1 new ballot" in cli("merge", study, tmp_path / "a.packet").stdout
