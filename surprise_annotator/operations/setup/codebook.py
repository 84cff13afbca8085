"""Changing a study's codebook."""

from dataclasses import replace

from surprise_annotator.errors import Refused
from surprise_annotator.study.codebook import Codebook
from surprise_annotator.study.model import Study
from surprise_annotator.study.references import refitted


def set_codebook(study: Study, codebook: Codebook) -> Study:
    if codebook == study.codebook:
        return study
    codebook.check_for_annotators()
    if study.handed_out:
        raise Refused("The codebook has been handed out, and can no longer change. Start a new round to use another.")
    stems = tuple(refitted(stem, study.codebook, codebook) for stem in study.stems)
    return replace(study, codebook=codebook, stems=stems)
