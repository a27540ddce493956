"""The ZIP archive that holds an EPUB or a DOCX. It is read in memory and never unpacked."""

import fnmatch
import io
import zipfile
import zlib
from collections.abc import Callable

from declaim.core.inputs import MAX_FILE_BYTES, MAX_TEXT_BYTES, MEGABYTE, decode_text
from declaim.documents.formats.tree import Element, parse_xml
from declaim.errors import DocumentError

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)
_ENCRYPTED_FLAG = 1


class Archive:
    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE as error:
            raise DocumentError(
                "the ZIP archive is broken or cut short, since its index cannot be read;"
                " download or save it again"
            ) from error
        entries = self._zip.infolist()
        # Books made on Windows often differ from their own links in case or in slashes.
        self._entries = {entry.filename.replace("\\", "/").casefold(): entry for entry in entries}
        self._entries |= {entry.filename: entry for entry in entries}
        self._allowance = MAX_TEXT_BYTES
        if sum(entry.file_size for entry in entries) > MAX_FILE_BYTES:
            largest = max(entries, key=lambda entry: entry.file_size)
            raise _too_large(largest.filename, f"{MAX_FILE_BYTES // MEGABYTE} MB")

    def __contains__(self, name: str) -> bool:
        return name in self._entries or name.casefold() in self._entries

    def check_size(self, names: list[str]) -> None:
        """Refuse, before any is parsed, parts that together hold too much."""
        total = 0
        for name in names:
            total += self._entry(name).file_size
            if total > self._allowance:
                raise _too_large(name, f"{MAX_TEXT_BYTES // MEGABYTE} MB of text")

    def read(self, name: str) -> bytes:
        self.check_size([name])
        entry = self._entry(name)
        self._allowance -= entry.file_size
        if entry.flag_bits & _ENCRYPTED_FLAG:
            raise DocumentError(f"{name} is encrypted with a password; use a copy without one")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DocumentError(f"{name} is packed by a method that the format bars; save it again")
        try:
            with self._zip.open(entry) as stream:
                # Asking for no more than the stated size bounds the work if that size is a lie.
                return stream.read(entry.file_size + 1)
        except _DAMAGE as error:
            raise DocumentError(
                f"the archive is broken at {name}; download or save it again"
            ) from error

    def files(self) -> dict[str, bytes]:
        """Every file by its name, pictures and all."""
        self._allowance = MAX_FILE_BYTES
        names = (entry.filename for entry in self._zip.infolist() if not entry.is_dir())
        return {name.replace("\\", "/"): self.read(name) for name in names}

    def names(self, pattern: str) -> list[str]:
        """The names that match a pattern such as "word/header*.xml"."""
        return sorted(fnmatch.filter(self._zip.namelist(), pattern))

    def parse(self, name: str, parser: Callable[[str], Element] = parse_xml) -> Element:
        text = decode_text(self.read(name), name)
        try:
            return parser(text)
        except DocumentError as error:
            raise DocumentError(f"{name}, {error}") from error

    def _entry(self, name: str) -> zipfile.ZipInfo:
        entry = self._entries.get(name) or self._entries.get(name.casefold())
        if entry is None:
            raise DocumentError(
                f"the archive is broken: {name} is missing from it; download or save it again"
            )
        return entry


def _too_large(name: str, limit: str) -> DocumentError:
    return DocumentError(
        f"at {name} the archive unpacks to more than the limit of {limit}; split it into parts"
    )
