"""JSON that stands in one cell of a table."""

import ast
import json
import warnings
from contextlib import suppress
from typing import Any

from surprise_annotator.tables.formats.sheet import cell_text


def parsed_json(text: str) -> Any:
    """The object or list in the cell, or None if it holds anything else."""
    if text[:1] + text.rstrip()[-1:] not in ("{}", "[]"):
        return None
    with suppress(ValueError, RecursionError):
        return json.loads(text, parse_constant=lambda _: None)
    # This is how pandas writes a list or a dict to CSV.
    with (
        suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        return json.loads(json.dumps(ast.literal_eval(text)))
    return None


def json_text(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else cell_text(value)
    return text if text.isascii() else text.encode(errors="replace").decode()  # An escape can be half a character.
