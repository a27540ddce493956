"""Opening a file and choosing its reader, which is imported only then."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from declaim.core.inputs import STANDARD_INPUT, TEXT_FORMATS, decode_text, read_input
from declaim.core.script import DIALOGUE, Kind, Script
from declaim.documents.formats.plain import read_plain
from declaim.documents.manuscript import Manuscript, Writer, one_line
from declaim.documents.structure.assembly import assemble, interpret
from declaim.errors import DocumentError, NothingToSayError, UsageError

_BY_SUFFIX = {
    **dict.fromkeys(".md .markdown .mdown .mkd .mdx .rmd .qmd".split(), "markdown"),
    **dict.fromkeys(".html .htm .xhtml".split(), "html"),
    **dict.fromkeys(".ssml .xml".split(), "ssml"),
}
_PROLOG = r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*){0,5}"
_HTML_OPENING = re.compile(_PROLOG + r"<(?:!doctype html|html)[\s>]", re.I)
SSML_OPENING = re.compile(_PROLOG + r"<speak[\s/>]")
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Word file, or one encrypted with a password",
    b"{\\rtf": "an RTF file",
}
_FORMATS = "save it as plain text, Markdown, HTML, EPUB, DOCX, PDF or SSML"


def load_document(
    path: Path,
    *,
    speakers: Collection[str] = (),
    keep: str | Iterable[str] = (),
    read_as: str | None = None,
    characters: bool = False,
) -> Script:
    """Read a document.

    `speakers` are names that count as speakers even if they appear once. `keep` names the kinds
    of text to speak that are usually left out. `read_as` is one of TEXT_FORMATS, for a file whose
    name misleads. `characters` finds who speaks each quotation; without it, all quotations are
    given to "dialogue" if that is among the `speakers`.

    Raises DocumentError, or NothingToSayError if the document has no text.
    """
    return parse_document(
        read_input(path), path, speakers=speakers, keep=keep, read_as=read_as, characters=characters
    )


def parse_document(
    data: bytes,
    path: Path,
    *,
    speakers: Collection[str] = (),
    keep: str | Iterable[str] = (),
    read_as: str | None = None,
    characters: bool = False,
) -> Script:
    """`load_document` for bytes. The path is not opened: it tells the format, and names faults."""
    name, stem = ("standard input", "") if path == STANDARD_INPUT else (str(path), path.stem)
    writer = Writer(parse_kinds(keep))
    if not data:
        raise NothingToSayError(f"{name} is empty; give a file with text in it")
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise DocumentError(f"{name} is {kind}; {_FORMATS}")
    suffix = "" if read_as else path.suffix.lower()
    is_packed = suffix in (".epub", ".docx", ".pdf") or data.startswith((b"PK\3\4", b"%PDF-"))
    text = "" if is_packed else decode_text(data, name)
    labels = _labels(speakers)
    try:
        if is_packed:
            manuscript = _read_packed(data, suffix, writer)
            interpret(manuscript, labels, is_script=None)
        else:
            manuscript = _read_text(text, read_as or _format_of(text, suffix), labels, writer)
        if not manuscript.blocks:
            raise NothingToSayError(f"{name} has no text to speak{_advice(manuscript)}")
        return _finish(manuscript, stem, speakers, characters)
    except DocumentError as error:
        raise DocumentError(one_line(f"{name}: {error}")) from error


def parse_plain_text(
    text: str,
    *,
    speakers: Collection[str] = (),
    keep: str | Iterable[str] = (),
    read_as: str | None = None,
    characters: bool = False,
) -> Script:
    """Read a string, which may have nothing to say, as plain text or a podcast script.

    Spans index `text`, unless `read_as` names a format that has markup.
    """
    manuscript = _read_text(text, read_as, _labels(speakers), Writer(parse_kinds(keep)))
    return _finish(manuscript, "", speakers, characters)


def parse_kinds(keep: str | Iterable[str]) -> frozenset[Kind]:
    """Read a list such as "notes,captions", or "all"."""
    listed = keep if isinstance(keep, str) else ",".join(keep)
    names = listed.lower().replace(",", " ").split()
    for name in names:
        if name not in (*Kind, "all"):
            raise UsageError(f"cannot keep {name!r}; choose from {', '.join(Kind)} or all")
    return frozenset(Kind if "all" in names else map(Kind, names))


def _labels(speakers: Collection[str]) -> list[str]:
    """The names that may label a script's lines."""
    return [name for name in speakers if name.strip().casefold() != DIALOGUE]


def _finish(manuscript: Manuscript, title: str, cast: Collection[str], characters: bool) -> Script:
    if Kind.NOTES in manuscript.keep or Kind.CITATIONS in manuscript.keep:
        from declaim.documents.formats.raised import speak_note_marks

        speak_note_marks(manuscript)
    script = assemble(manuscript, title)
    if not characters and len(_labels(cast)) == len(cast):
        return script
    from declaim.documents.characters.marking import mark_speech

    return mark_speech(script, find_characters=characters)


def _advice(manuscript: Manuscript) -> str:
    """What to tell the user of a document in which nothing is left to speak."""
    for problem in manuscript.problems[:1]:
        return f" ({problem.place}: {problem.reason}); check the file"
    kinds = ",".join(dict.fromkeys(remark.kind for remark in manuscript.omitted))
    return f" besides what is left out; add --keep {kinds}" if kinds else "; check the file"


def _read_packed(data: bytes, suffix: str, writer: Writer) -> Manuscript:
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and not data.startswith(b"PK")):
        from declaim.documents.formats.pdf import read_pdf

        return read_pdf(data, writer)

    from declaim.documents.formats import epub
    from declaim.documents.formats.archive import Archive
    from declaim.documents.formats.docx import reader as docx

    archive = Archive(data)
    if epub.CONTAINER in archive or (suffix == ".epub" and docx.DOCUMENT not in archive):
        return epub.read_epub(archive, writer)
    if docx.DOCUMENT in archive or suffix == ".docx":
        return docx.read_docx(archive, writer)
    raise DocumentError(f"this archive is neither an EPUB nor a DOCX; {_FORMATS}")


def _format_of(text: str, suffix: str) -> str | None:
    """None for plain text, which may or may not be a script."""
    if SSML_OPENING.match(text):
        return "ssml"
    return _BY_SUFFIX.get(suffix) or ("html" if _HTML_OPENING.match(text) else None)


def _read_text(
    text: str, read_as: str | None, speakers: Collection[str], writer: Writer
) -> Manuscript:
    match read_as:
        case "ssml":
            from declaim.documents.formats.ssml.reader import read_ssml

            return read_ssml(text, writer)  # Its markup says everything.
        case "markdown":
            from declaim.documents.formats.markdown.reader import read_markdown

            manuscript = read_markdown(text, writer)
        case "html":
            from declaim.documents.formats.html.page import read_html

            manuscript = read_html(text, writer)
        case "script" | "text" | None:
            manuscript = read_plain(text, writer.manuscript.keep)
        case _:
            raise UsageError(f"cannot read as {read_as!r}; choose from {', '.join(TEXT_FORMATS)}")
    interpret(manuscript, speakers, is_script={"script": True, "text": False}.get(read_as or ""))
    return manuscript
