import io
import zipfile

import pytest

from declaim.documents import load_document


class Loaded:
    """A Script, with its parts as strings."""

    def __init__(self, script):
        self.script = script
        self.paragraphs = [item for chapter in script.chapters for item in chapter.paragraphs]
        self.texts = [self.at(paragraph.span) for paragraph in self.paragraphs]
        self.titles = [chapter.title for chapter in script.chapters]
        self.turns = [
            (x.speaker, text) for x, text in zip(self.paragraphs, self.texts, strict=True)
        ]
        self.omitted = [(remark.reason, remark.text) for remark in script.omitted]

    def at(self, span):
        return " ".join(self.script.text[slice(*span)].split())


@pytest.fixture(scope="session")
def view():
    return Loaded


@pytest.fixture
def load(tmp_path):
    """Write a file and load it."""

    def load(content, name="book.txt", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Loaded(load_document(path, **options))

    return load


@pytest.fixture(scope="session")
def pack():
    """Make a ZIP archive from names and contents."""

    def pack(files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return pack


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
