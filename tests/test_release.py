import re

import pytest

from surprise_annotator import __version__


@pytest.mark.parametrize(("name", "pattern"), [("CITATION.cff", r"^version: (.+)"), ("CHANGELOG.md", r"^## (\d.+)")])
def test_the_release_has_one_number_everywhere(request, name, pattern):
    text = (request.config.rootpath / name).read_text(encoding="utf-8")
    assert re.search(pattern, text, re.MULTILINE)[1] == __version__
