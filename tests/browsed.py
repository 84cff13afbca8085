"""A study that is small enough to work out each ending's results by hand. Its ratings are invented."""

from dataclasses import replace

from surprise_annotator.operations.collect.import_ratings import import_ratings
from surprise_annotator.operations.study import new_study
from surprise_annotator.storage.study_file import create_study
from surprise_annotator.study.attributes import Attribute, Entry, Subject
from surprise_annotator.study.codebook import Tag, bare_codebook
from surprise_annotator.study.stems import Ending, Stem

COMMENT, NAMING = "I did not see the twin coming.", "Quentin and I both laughed."
RATINGS = f"""stem_id,source,annotator,twist,most,least,tag_cliche,comment
lamp,human,Quentin,1,0,1,0,
lamp,bot,Quentin,5,1,0,0,{COMMENT}
lamp,human,Rosalind,2,0,1,0,
lamp,bot,Rosalind,4,1,0,0,{NAMING}
well,human,Quentin,4,1,0,0,
well,bot,Quentin,2,0,1,1,
well,human,Rosalind,3,1,0,0,
well,bot,Rosalind,3,0,1,0,
"""
ENDINGS = {
    "lamp": ("The lamp went out.", "<b>She had a twin."),
    "well": ("The well was dry.", "It’s a dream, he said."),
    "road": ("They walked on.", "They turned back."),
}


def small_study(folder):
    """Nobody has rated the stem `road`."""
    stems = [
        Stem(name, f"A story of a {name}.", tuple(map(Ending, ("human", "bot"), own))) for name, own in ENDINGS.items()
    ]
    codebook = replace(bare_codebook(["twist"]), tags=(Tag("cliche", "Cliché", "It is worn."),))
    genre = Attribute("genre", Subject.STEM, (Entry("ghost", "lamp"), Entry("comic", "well")))
    path, table = folder / "small.study", folder / "ratings.csv"
    create_study(path, replace(new_study("Small", codebook, stems), attributes=(genre,)))
    table.write_text(RATINGS, "utf-8")
    import_ratings(path, table)
    return path
