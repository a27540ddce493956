"""Moved to `html.roles`."""

FOOTNOTE_MARK = "footnote mark"
