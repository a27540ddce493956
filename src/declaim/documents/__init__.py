"""A file in, a Script out."""
