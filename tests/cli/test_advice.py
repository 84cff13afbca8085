import ast
import re
from pathlib import Path
from typing import get_args

import pandas as pd
import pytest

import surprise_annotator
from surprise_annotator.cli.advice import as_flags
from surprise_annotator.errors import (
    Advice,
    DescribeScale,
    LeaveOut,
    LeaveUnread,
    ListPositions,
    NameCriteria,
    NameGames,
    NameHeadings,
    NameKey,
    NameRound,
    NameStatus,
    OurNameFirst,
    ReadAs,
    Recode,
    Refused,
    ReplaceAnswers,
    SeveralEndings,
    TryReading,
    VotesAlone,
)

PACKAGE = Path(surprise_annotator.__file__).parent
FLAG = re.compile(r"(?<![\w-])--[a-z]")
WORDED = {
    NameHeadings(("source", "ending")): "--column source=HEADING --column ending=HEADING",
    OurNameFirst(): "--column OURS=THEIRS",
    LeaveUnread("condition"): "--column condition=.",
    NameCriteria(): "--criteria A,B or --codebook FILE",
    LeaveOut(("columns", "scale")): "Leave out --column and --scale.",
    NameGames(): "--games FILE",
    VotesAlone(): "--criteria none",
    DescribeScale(): "--missing CODE",
    ReadAs("most", "value"): "--column most=value",
    NameKey(): "--key HEADING=",
    ListPositions(("A", "B")): "--column source=A,B.",
    NameStatus(
        "story state", ("practice",)
    ): '"status=practice+story state". To keep them, give --column status=practice.',
    SeveralEndings(): "--column ending_id=HEADING",
    Recode(): "--recode WORDS=A",
    TryReading({"columns": {"source": "model"}, "points": (), "scale": (0, 4)}): "--column source=model --scale 0-4",
    NameRound(): "--round NAME",
    ReplaceAnswers(): "--replace",
}


def strings_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node


def test_no_string_below_the_commands_names_a_flag():
    named = [
        f"{path.relative_to(PACKAGE)}:{string.lineno}"
        for path in PACKAGE.rglob("*.py")
        if PACKAGE / "cli" not in path.parents
        for string in strings_of(path)
        if FLAG.search(string.value)
    ]
    assert named == []


def test_every_kind_of_advice_is_worded_as_flags():
    assert {type(advice) for advice in WORDED} == set(get_args(Advice))
    for advice, flags in WORDED.items():
        assert flags in as_flags(advice)


def test_one_refusal_speaks_of_flags_to_a_command_and_of_arguments_to_python(cli, tmp_path):
    path = tmp_path / "ratings.csv"
    pd.DataFrame({"stem_id": [1], "source": ["a"], "who": ["ann"], "fun": [3]}).to_csv(path, index=False)
    printed = cli("analyze", path, status=1).stderr
    assert "--column annotator=HEADING" in printed
    assert "--criteria A,B" in printed
    with pytest.raises(Refused) as refusal:
        surprise_annotator.analyze(path)
    notes = " ".join(refusal.value.__notes__)
    assert 'columns={"annotator": "HEADING"' in notes
    assert "criteria=" in notes
    assert not FLAG.search(f"{refusal.value} {notes}")
