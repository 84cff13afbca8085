"""The files of statistics programs, which are refused with the way to save them as CSV."""

import json
from pathlib import Path

from surprise_annotator.errors import Refused

# Each has the endings of its name, the bytes that it starts with, what it is called and the way out of it.
_KINDS = (
    ((".sav", ".zsav"), (b"$FL2", b"$FL3"), "an SPSS file", "In SPSS, choose File > Export > CSV Data."),
    ((".dta",), (b"<stata_dta>",), "a Stata file", "In Stata, run: export delimited using ratings.csv"),
    ((".sas7bdat", ".xpt"), (), "a SAS file", "In SAS, use PROC EXPORT with DBMS=CSV."),
    ((".omv", ".jasp"), (), "a jamovi or JASP file", "In that program, export the data as CSV."),
    ((".parquet",), (b"PAR1\x15",), "a Parquet file", "In Python, use pandas.read_parquet and then to_csv."),
    ((".feather", ".arrow"), (b"ARROW1\0",), "an Arrow file", "In Python, use pandas.read_feather and then to_csv."),
    ((".pkl", ".pickle"), (), "a Python pickle", "If you made it yourself, load it in Python and use to_csv."),
)
_R_SUFFIXES = (".rda", ".rdata", ".rds")
FOREIGN_SUFFIXES = (*_R_SUFFIXES, *(suffix for suffixes, *_ in _KINDS for suffix in suffixes))


def check_not_foreign(path: Path, data: bytes) -> None:
    if path.suffix.lower() in _R_SUFFIXES:
        raise _r_file(path)
    for suffixes, starts, name, way_out in _KINDS:
        if path.suffix.lower() in suffixes or data.startswith(starts):
            raise Refused(f"{path} is {name}. Save its table as CSV. {way_out}")


def _r_file(path: Path) -> Refused:
    # JSON's strings are R's too.
    old, new = (json.dumps(file.as_posix(), ensure_ascii=False) for file in (path, path.with_suffix(".csv")))
    table = f"readRDS({old})" if path.suffix.lower() == ".rds" else f"get(load({old})[1])"
    return Refused(
        f"{path} is an R file. Save its table as CSV, by running this line in R:",
        [f'write.csv({table}, {new}, row.names = FALSE, fileEncoding = "UTF-8")'],
    )
