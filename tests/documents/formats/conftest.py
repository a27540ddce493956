import re

import pytest

from declaim.cli import main


@pytest.fixture(scope="session")
def pack_docx(pack):
    def pack_docx(body, parts=None):
        document = f"<w:document><w:body>{body}</w:body></w:document>"
        return pack({"word/document.xml": document} | (parts or {}))

    return pack_docx


@pytest.fixture(scope="session")
def pack_epub(pack):
    """Make a book whose pages are its files, stylesheets aside, in order."""

    def pack_epub(files, more=""):
        pages = [name for name in files if not name.endswith(".css")]
        kinds = {"svg": "image/svg+xml", "xhtml": "application/xhtml+xml"}
        items = (
            f'<item id="{x}" href="{x}" media-type="{kinds[x.split(".")[1]]}"/>' for x in pages
        )
        spine = "".join(f'<itemref idref="{name}"/>' for name in pages)
        package = f"<manifest>{''.join(items)}</manifest><spine>{spine}</spine>{more}"
        container = '<container><rootfile full-path="book.opf"/></container>'
        return pack(
            {"META-INF/container.xml": container, "book.opf": f"<package>{package}</package>"}
            | files
        )

    return pack_epub


@pytest.fixture
def hear(tmp_path, capsys):
    """The words that `declaim read` gives for a file, without punctuation, and its exit status."""

    def hear(content, name):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["read", str(path)])
        return " ".join(re.findall("[a-z']+", capsys.readouterr().out)), status

    return hear
