"""Opening a file and choosing its reader."""

from collections.abc import Collection
from pathlib import Path

from declaim.documents.assembly import assemble, interpret
from declaim.documents.decoding import decode_text
from declaim.documents.plain import read_plain
from declaim.errors import DocumentError
from declaim.script import Script


def load_document(path: Path, *, speakers: Collection[str] = ()) -> Script:
    """Read a document. `speakers` are names that count as speakers even if they appear once."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise DocumentError(f"cannot read {path}: {error.strerror}; check the path") from error
    return parse_plain_text(decode_text(data, str(path)), speakers=speakers)


def parse_plain_text(text: str, *, speakers: Collection[str] = ()) -> Script:
    """Read plain text or a podcast script. Spans index `text`, which may have nothing to say."""
    draft = read_plain(text)
    interpret(draft, speakers)
    return assemble(draft, "")
