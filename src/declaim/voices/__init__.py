"""The voice folder's format, and the bundled voices."""
