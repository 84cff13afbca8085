"""The bytes of whatever the product has written, to search for what must not be there."""

import zipfile

from tests.report.reading_back import pdf_text


def contents(path):
    """Word and Excel files are unpacked, and a PDF's text is added, which has no spaces."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    return path.read_bytes() + (pdf_text(path).encode() if path.suffix == ".pdf" else b"")


def holding(folder, *needles):
    """Each file under the folder that has one of these in its bytes or its name, with that needle."""
    files = {path: contents(path) + path.name.encode() for path in folder.rglob("*") if path.is_file()}
    assert files
    return sorted((path.name, needle) for path, data in files.items() for needle in needles if needle.encode() in data)
