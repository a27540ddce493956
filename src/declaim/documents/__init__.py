"""A file in, a Script out; one reader a format."""

from declaim.documents.loading import load_document, parse_document, parse_plain_text

__all__ = ["load_document", "parse_document", "parse_plain_text"]
