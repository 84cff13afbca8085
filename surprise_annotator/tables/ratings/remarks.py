"""The lead's stars and own tags, as the frames that travel with a study's ratings."""

import pandas as pd

from surprise_annotator.ratings import IDS, Remarks
from surprise_annotator.study.model import Study


def remarks(study: Study, table: pd.DataFrame) -> Remarks:
    """Gather the lead's stars and tags. `table` has the ballots that count, and a starred comment is kept only if it
    stands there in the same words."""
    written = set(table.loc[table["comment"] != "", [*IDS, "comment"]].itertuples(index=False, name=None))
    comments = [(star.stem_id, star.source, star.annotator, star.comment) for star in study.stars]
    endings = [(star.stem_id, star.source) for star in study.stars if not star.comment]
    tags = [(tag.stem_id, tag.source, tag.name) for tag in study.own_tags]
    return Remarks(
        endings=pd.DataFrame(endings, columns=["stem_id", "source"]),
        comments=pd.DataFrame([comment for comment in comments if comment in written], columns=[*IDS, "note"]),
        tags=pd.DataFrame(tags, columns=["stem_id", "source", "note"]),
    )
