"""How long 30,000 simulated ballots take to read in each layout, against the tidy table of the same ballots.

python -m benchmarks.layouts
"""

import csv
import json
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.study.codebook import default_codebook

STEMS, READERS, ANNOTATORS = 3_000, 10, 300
RUNS = 3
KEYS = default_codebook().keys
SOURCES = ("human", "owl", "wren", "lark")
WORDS = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")
OPTIONS = {"Words": {"points": WORDS}, "Two ids in one cell": {"split": {"story": "{stem_id}_{source}"}}}
Row = dict[str, Any]
Ballot = tuple[str, int, list[Row]]  # its stem, its reader among the stem's, and its endings as shown


def simulate() -> list[Ballot]:
    rng = random.Random(1)
    return [
        (
            f"s{stem}",
            reader,
            [
                {"source": source, **{key: rng.randint(1, 5) for key in KEYS}, "rank": rank}
                for source, rank in zip(rng.sample(SOURCES, 4), rng.sample(range(1, 5), 4), strict=True)
            ],
        )
        for stem in range(STEMS)
        for reader in range(READERS)
    ]


def ids(stem: str, reader: int) -> Row:
    return {"stem_id": stem, "annotator": f"p{(int(stem[1:]) + reader) % ANNOTATORS}"}


def ranked(ballots: list[Ballot]) -> Iterator[Row]:
    return (ids(stem, reader) | ending for stem, reader, endings in ballots for ending in endings)


def tidy(ballots: list[Ballot]) -> Iterator[Row]:
    for row in ranked(ballots):
        rank = row.pop("rank")
        yield row | {"most": int(rank == 1), "least": int(rank == 4)}


def side_by_side(ballots: list[Ballot]) -> Iterator[Row]:
    for stem, reader, endings in ballots:
        slots = dict(zip("ABCD", endings, strict=True))
        by_rank = {ending["rank"]: slot for slot, ending in slots.items()}
        cells = {f"{name}_{slot}": ending[name] for slot, ending in slots.items() for name in ("source", *KEYS)}
        yield ids(stem, reader) | cells | {"most": by_rank[1], "least": by_rank[4]}


def mturk(ballots: list[Ballot]) -> Iterator[Row]:
    for number, row in enumerate(side_by_side(ballots)):
        about = {"HITId": row["stem_id"], "AssignmentId": f"3A{number}", "AssignmentStatus": "Approved"}
        about |= {"WorkerId": row.pop("annotator"), "WorkTimeInSeconds": 100 + number % 300}
        yield about | {f"{'Input' if name[0] == 's' else 'Answer'}.{name}": cell for name, cell in row.items()}


def qualtrics(ballots: list[Ballot]) -> Iterator[Row]:
    for number, row in enumerate(side_by_side(ballots)):
        row = {"Status": "IP Address", "Finished": "True", "ResponseId": row.pop("annotator")} | row
        if number == 0:
            yield dict.fromkeys(row, "The question") | {"ResponseId": "Response ID"}
            yield dict.fromkeys(row, '{"ImportId":"QID1"}')
        yield {name: f"{cell} - {WORDS[cell - 1]}" if isinstance(cell, int) else cell for name, cell in row.items()}


def pairs(ballots: list[Ballot]) -> Iterator[Row]:
    for stem, reader, endings in ballots[: len(ballots) // 6]:
        for first, second in combinations(endings, 2):
            winner = "A" if first["rank"] < second["rank"] else "B"
            yield ids(stem, reader) | {"source_A": first["source"], "source_B": second["source"], "winner": winner}


def by_annotator(ballots: list[Ballot]) -> Iterator[Row]:
    rows: dict[tuple[str, str], Row] = defaultdict(dict)
    for stem, reader, endings in ballots:
        for ending in endings:
            rows[stem, ending["source"]] |= {f"{name}_rater{reader}": ending[name] for name in (*KEYS, "rank")}
    return ({"stem_id": stem, "source": source} | cells for (stem, source), cells in rows.items())


def by_criterion(ballots: list[Ballot]) -> Iterator[Row]:
    for stem, reader, endings in ballots:
        for ending in endings:
            for key in KEYS:
                yield ids(stem, reader) | {"source": ending["source"], "criterion": key, "rating": ending[key]}


def in_words(ballots: list[Ballot]) -> Iterator[Row]:
    return (row | {key: WORDS[row[key] - 1] for key in KEYS} for row in tidy(ballots))


def in_json(ballots: list[Ballot]) -> Iterator[Row]:
    for row in tidy(ballots):
        response = json.dumps({key: row.pop(key) for key in KEYS})
        yield row | {"response": response}


def as_responses(ballots: list[Ballot]) -> Iterator[Row]:
    responses: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in tidy(ballots):
        responses[row.pop("stem_id"), row.pop("source")].append(row)
    return ({"stem_id": stem, "source": source, "all": json.dumps(own)} for (stem, source), own in responses.items())


def in_one_id(ballots: list[Ballot]) -> Iterator[Row]:
    for row in tidy(ballots):
        story = f"{row.pop('stem_id')}_{row.pop('source')}"
        yield row | {"story": story}


def written_once(ballots: list[Ballot]) -> Iterator[Row]:
    return (row | {"stem_id": "", "annotator": ""} if at % 4 else row for at, row in enumerate(tidy(ballots)))


def write(path: Path, rows: Iterator[Row]) -> Path:
    first = next(rows)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([first, first.values(), *(row.values() for row in rows)])
    return path


def write_folder(folder: Path, ballots: list[Ballot]) -> Path:
    own: dict[str, list[Row]] = defaultdict(list)
    for row in tidy(ballots):
        own[row.pop("annotator")].append(row)
    folder.mkdir()
    for name, rows in own.items():
        write(folder / f"{name}.csv", iter(rows))
    return folder


def files(folder: Path) -> dict[str, tuple[Path, Row]]:
    ballots = simulate()
    layouts = {
        "Tidy": tidy,
        "Ranks": ranked,
        "Words": in_words,
        "Side by side": side_by_side,
        "MTurk": mturk,
        "Qualtrics": qualtrics,
        "Pairs, six on a stem": pairs,
        "A column per annotator": by_annotator,
        "A row per criterion": by_criterion,
        "Two ids in one cell": in_one_id,
        "Ids written once": written_once,
        "JSON in a cell": in_json,
        "Lists of responses": as_responses,
    }
    paths = {name: write(folder / f"{name}.csv", layout(ballots)) for name, layout in layouts.items()}
    paths["A file per annotator"] = write_folder(folder / "annotators", ballots)
    return {name: (path, OPTIONS.get(name, {})) for name, path in paths.items()}


def seconds(path: Path, options: Row) -> float:
    start = time.process_time()
    ratings = load_ratings(path, **options)
    taken = time.process_time() - start
    assert len(ratings.table.drop_duplicates(ratings.ballot_columns)) == STEMS * READERS
    return taken


def main() -> None:
    with TemporaryDirectory() as scratch:
        tables = files(Path(scratch))
        runs = [{name: seconds(*table) for name, table in tables.items()} for _ in range(RUNS)]
    best = {name: min(run[name] for run in runs) for name in tables}
    print("| Layout | CPU time | Against tidy |\n|---|--:|--:|")
    for name, taken in best.items():
        print(f"| {name} | {taken:.2f} s | {taken / best['Tidy']:.1f} |")


if __name__ == "__main__":
    main()
