"""A file in, a Script out; one reader a format."""

from declaim.documents.decoding import decode_text
from declaim.documents.loading import load_document, parse_document, parse_plain_text

__all__ = ["decode_text", "load_document", "parse_document", "parse_plain_text"]
