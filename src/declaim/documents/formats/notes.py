"""Moved to `raised`."""

from declaim.documents.formats.raised import NOTE_MARK, read_raised

__all__ = ["NOTE_MARK", "read_raised"]
