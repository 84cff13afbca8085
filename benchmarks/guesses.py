"""How often the command that a refusal suggests reads a table rightly, once its headings are a stranger's.

python -m benchmarks.guesses

Each table in tests/inputs/layouts and field is read with the right options. Its headings are then changed, it is given
with no option, and it is read again with the options that its refusal suggests. The two must hold the same answers.
"""

import csv
import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from surprise_annotator.errors import Refused, TryReading
from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.ratings import Ratings

INPUTS = Path(__file__).parents[1] / "tests" / "inputs"
BOTH, ONE = {"criteria": ["twist", "sense"]}, {"criteria": ["twist"]}
WORDS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
RIGHT: dict[str, dict[str, Any]] = {
    "layouts/tidy.csv": BOTH,
    "layouts/side_by_side.csv": BOTH,
    "layouts/mturk_batch.csv": BOTH | {"columns": {"stem_id": "Input.story", "source": "Input.system"}},
    "layouts/ranks.csv": BOTH,
    "layouts/signed_votes.csv": BOTH | {"columns": {"most": "value"}},
    "layouts/votes_only.csv": {},
    "layouts/best_worst.csv": {"columns": {"source": "Item"}},
    "layouts/pairs_with_ties.csv": {},
    "layouts/several_pairs_per_stem.csv": {},
    "layouts/a_column_per_annotator.csv": ONE | {"columns": {"annotator": "ivy,joss,kit"}},
    "layouts/a_row_per_criterion.csv": BOTH,
    "layouts/a_file_per_annotator": BOTH,
    "layouts/qualtrics.csv": BOTH | {"columns": {"stem_id": "story"}},
    "layouts/scale_0_10.csv": BOTH | {"scale": (0, 10)},
    "layouts/scale_0_100.csv": BOTH | {"scale": (0, 100)},
    "layouts/fourteen_criteria.csv": {"criteria": [f"c{number}" for number in range(1, 15)]},
    "layouts/words.csv": BOTH | {"points": WORDS},
    "layouts/yes_no.csv": ONE | {"scale": (0, 1)},
    "layouts/missing_code.csv": BOTH | {"missing": ["-99"]},
    "layouts/source_in_two_columns.csv": BOTH | {"columns": {"source": "model+prompting"}},
    "field/key_column.csv": ONE | {"key": {"human_side": "human,bot"}},
    "field/status_discarded.csv": ONE,
    "field/several_samples.csv": ONE | {"columns": {"stem_id": "prompt", "source": "author", "ending_id": "story"}},
    "field/abandoned_rows.csv": ONE,
    "field/id_written_once.csv": ONE,
    "field/no_source.csv": ONE | {"columns": {"stem_id": "item", "annotator": "ivy,kit"}},
    "field/source_inside_id.csv": ONE | {"split": {"story": "{stem_id}_{source}"}},
    "field/graded_preference.csv": {"recode": {f"{s}-{how}-better": s for s in "ab" for how in ("much", "bit")}},
    "field/nested_by_rater.json": ONE
    | {"columns": {"annotator": "key_1", "twist": "value"}, "split": {"key_2": "{stem_id}__{source}"}},
    "field/jspsych_likert": ONE | {"scale": (0, 4)},
    "field/argilla.json": ONE,
    "field/ls_export.csv": ONE,
    "field/session_position.csv": ONE,
}
OURS = "stem_id source annotator twist sense most least rank preferred winner criterion rating value human_side"
STRANGERS = {
    "Other English words": "prompt_id system judge Surprise Coherence top_pick bottom_pick placement choice choice "
    "aspect_name points bw human_pos",
    "Unusual English words": "Opening Version Volunteer Shock Logic Favourite Dud Standing Liked Liked "
    "What Given Mark Hidden",
    "German words": "Geschichte Quelle Leserin Wendung Sinn Beste Letzte Rang Wahl Wahl Merkmal Wert Stimme Seite",
}
TOOLS_OWN = {"HITId", "WorkerId", "WorkTimeInSeconds", "Status", "ResponseId", "status", "trial_type", "trial_index"}

Rename = Callable[[list[str]], list[str]]


def in_words(words: str) -> Rename:
    theirs = dict(zip(OURS.split(), words.split(), strict=True))
    ours = re.compile(rf"(?<![a-z])({'|'.join(theirs)})(?![a-z])")
    return lambda headings: [ours.sub(lambda found: theirs[found[1]], heading) for heading in headings]


def numbered(headings: list[str]) -> list[str]:
    return [heading if heading in TOOLS_OWN else f"V{at}" for at, heading in enumerate(headings, start=1)]


RENAMINGS: dict[str, Rename] = {
    "As they are": list,
    **{name: in_words(words) for name, words in STRANGERS.items()},
    "V1, V2, V3, …": numbered,
}


def renamed(path: Path, folder: Path, rename: Rename) -> Path:
    copy = folder / path.name
    if path.is_dir():
        copy.mkdir()
        for file in path.iterdir():
            renamed(file, copy, rename)
    elif path.suffix == ".json":
        copy.write_text(path.read_text() if rename is numbered else rename([path.read_text()])[0])
    else:
        with path.open(newline="") as old, copy.open("w", newline="") as new:
            headings, *rows = csv.reader(old)
            if "ResponseId" in headings:  # Qualtrics words its questions in the next row.
                rows[0] = rows[0][:2] + rename(rows[0])[2:]
            csv.writer(new).writerows([rename(headings), *rows])
    return copy


def as_suggested(path: Path) -> Ratings | None:
    try:
        return load_ratings(path)
    except Refused as refusal:
        suggested = next((advice for advice in refusal.advice if isinstance(advice, TryReading)), None)
    try:
        return load_ratings(path, **suggested.arguments) if suggested else None
    except Refused:
        return None


def answers(ratings: Ratings) -> object:
    """The scale and the rows, with ids numbered in their order of appearance, as a guess may spell them otherwise."""
    table = ratings.table.drop(columns=["position", "seconds", "comment"])
    for name in table.columns.intersection(["stem_id", "source", "annotator", "ending_id"]):
        table[name] = table[name].factorize()[0]
    return list(ratings.codebook.scale), table.fillna(-1).to_numpy().tolist()


def misread(rename: Rename, folder: Path) -> list[str]:
    wrong = []
    for name, options in RIGHT.items():
        found = as_suggested(renamed(INPUTS / name, folder, rename))
        if found is None or answers(found) != answers(load_ratings(INPUTS / name, **options)):
            wrong.append(name)
    return wrong


def main() -> None:
    print(f"| Headings | Right, of {len(RIGHT)} | Not right |\n|---|--:|---|")
    for name, rename in RENAMINGS.items():
        with TemporaryDirectory() as scratch:
            wrong = misread(rename, Path(scratch))
        print(f"| {name} | {len(RIGHT) - len(wrong)} | {', '.join(Path(file).name for file in wrong)} |")


if __name__ == "__main__":
    main()
