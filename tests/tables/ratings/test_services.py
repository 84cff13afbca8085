"""The shapes follow Qualtrics's “Understanding Your Dataset” and MTurk's batch results. The answers are simulated."""

import csv
import io
import json
import zipfile

import pytest

from surprise_annotator.errors import Refused
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from tests.tables.workbooks import excel

PRIVATE = {"IPAddress": "203.0.113.7", "LocationLatitude": "51.50735", "RecipientEmail": "ivy@example.org"}


def as_csv(saved, rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return saved(text.getvalue())


def qualtrics(statuses, finished):
    headings = ["Status", "Finished", "ResponseId", "Duration (in seconds)", *PRIVATE, "stem_id"]
    headings += ["source_1", "source_2", "fun_1", "fun_2", "Q3"]
    wording = ["Response Type", "Finished", "Response ID", *headings[3:-3], "How much fun?", "How much fun?", "Which?"]
    ids = [json.dumps({"ImportId": f"QID{n}"}, separators=(",", ":")) for n in range(len(headings))]
    rows = [
        [status, done, f"R_secret{n}", 90, *PRIVATE.values(), "s1", "human", "owl", 1 + n % 5, 4, 1 + n % 2]
        for n, (status, done) in enumerate(zip(statuses, finished, strict=True))
    ]
    return [headings, wording, ids, *rows]


@pytest.mark.parametrize(
    ("statuses", "finished"),
    [
        (
            [
                "IP Address",
                "Imported",
                "Offline",
                "Survey Preview",
                "Offline Survey Preview",
                "Survey Test",
                "Spam",
                "IP Address",
            ],
            ["True"] * 7 + ["False"],
        ),
        ([0, 4, 16, 1, 17, 2, 8, 0], [1] * 7 + [0]),
    ],
)
@pytest.mark.parametrize("workbook", [False, True])
def test_qualtrics_counts_what_is_no_finished_response(saved, tmp_path, statuses, finished, workbook):
    rows = qualtrics(statuses, finished)
    path = excel(tmp_path / "survey.xlsx", Sheet0=rows[:2] + rows[3:]) if workbook else as_csv(saved, rows)
    ratings = load_ratings(path, {"most": "Q3"}, ["fun"])
    assert ratings.table["fun"].tolist() == [1, 4, 2, 4, 3, 4]
    assert set(ratings.table["seconds"]) == {90}
    assert ratings.left_out == {"preview response": 2, "test response": 1, "spam response": 1, "unfinished response": 1}


def test_an_export_of_previews_alone_says_so(saved):
    with pytest.raises(Refused, match=r"1 \(preview response\)"):
        load_ratings(as_csv(saved, qualtrics([1], [1])), criteria=["fun"])


def test_no_address_place_or_id_reaches_a_report_or_its_bundle(saved, tmp_path, cli):
    path, out = as_csv(saved, qualtrics([0] * 6, [1] * 6)), tmp_path / "out"
    options = ["--criteria", "fun", "--column", "most=Q3", "--bootstrap", 0]
    cli("report", path, *options, "--out", out / "report.html", "--bundle")
    cli("report", path, *options, "--out", out / "report.xlsx")
    with zipfile.ZipFile(out / "report.xlsx") as book:
        written = [book.read(name) for name in book.namelist()]
    written += [file.read_bytes() for file in out.rglob("*.*")]
    assert any(b"A1" in content for content in written)
    assert not [
        secret for secret in (*PRIVATE.values(), "R_secret") for content in written if secret.encode() in content
    ]


MTURK = ["HITId", "WorkerId", "AssignmentStatus", "Input.stem_id", "Input.source1", "Input.source2", "Input.best"]
FORM = {"fun1": 2, "fun2": {"label": "5"}, "best": {"A": False, "B": True}}


@pytest.mark.parametrize(
    "answers",
    [
        {"Answer.fun1": 2, "Answer.fun2": 5, "Answer.best": "B", "Answer.comment": "{}"},
        {
            "Answer.fun1.2": "true",
            "Answer.fun1.3": "false",
            "Answer.fun2.label": 5,
            "Answer.best.A": "false",
            "Answer.best.B": "true",
        },
        {"Answer.taskAnswers": json.dumps([FORM])},
    ],
)
def test_mturk_leaves_out_rejected_work(saved, answers):
    # Its rows stop short of the last two headings, until the requester fills those in.
    reviews = [("Approved", []), ("Submitted", []), ("Rejected", []), ("Submitted", ["", "Too quick"])]
    rows = [
        ["H", f"W{n}", status, "s1", "human", "owl", "A", *answers.values(), *marks]
        for n, (status, marks) in enumerate(reviews)
    ]
    ratings = load_ratings(as_csv(saved, [[*MTURK, *answers, "Approve", "Reject"], *rows]), criteria=["fun"])
    assert ratings.table[["fun", "most", "comment"]].to_numpy().tolist() == [[2, 0, ""], [5, 1, ""]] * 2
    assert (ratings.left_out, ratings.notices) == ({"rejected on MTurk": 2}, ())


def test_a_hit_may_hold_several_stems(saved):
    headings = ["WorkerId", *(f"{name}{n}" for n in (1, 2) for name in ("Input.stem_id", "Input.source", "Answer.fun"))]
    table = load_ratings(as_csv(saved, [headings, ["W", "s1", "owl", 2, "s2", "owl", 3]]), criteria=["fun"]).table
    assert table[["stem_id", "fun"]].to_numpy().tolist() == [["s1", 2], ["s2", 3]]
    assert table["position"].isna().all()


def test_in_qualtrics_one_prolific_id_is_one_person_and_a_response_without_one_is_its_own(saved):
    ids = ["5f3a", "5f3a", "6c1d", "", "{{%PROLIFIC_PID%}}", "{{%PROLIFIC_PID%}}"]
    rows = [[f"R_{n}", pid, f"s{n}", "human", "owl", 2, 4] for n, pid in enumerate(ids)]
    headings = ["ResponseId", "PROLIFIC_PID", "stem_id", "source_1", "source_2", "fun_1", "fun_2"]
    table = load_ratings(as_csv(saved, [headings, *rows]), criteria=["fun"]).table
    assert table["annotator"].tolist()[::2] == ["5f3a", "5f3a", "6c1d", "R_3", "R_4", "R_5"]
