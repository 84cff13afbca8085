"""A study whose one stem has an imported ballot, and has never been in a packet."""

from surprise_annotator.operations.collect.import_ratings import import_ratings
from surprise_annotator.operations.setup.endings import reword_ending
from surprise_annotator.storage.study_file import create_study
from tests.studies import SOURCES, make_study

GREETING = "Sure! Here is an ending to the story:"


def study_with_import(tmp_path, rater, annotators=("ann", "bo")):
    """One stem with an ending that greets the user, and one imported ballot on it."""
    path, table = tmp_path / "s.study", tmp_path / "ratings.csv"
    study = reword_ending(make_study(1, annotators), "by-saki-0", "phi3", f"{GREETING}\n\nIt was the cat.")
    create_study(path, study)
    rows = [f"by-saki-0,{source},{rater},1,2,3,4,5,1" for source in SOURCES[:4]]
    table.write_text("\n".join([",".join(["stem_id,source,annotator", *study.codebook.keys]), *rows]))
    import_ratings(path, table)
    return path
