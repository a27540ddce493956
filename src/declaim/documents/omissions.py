"""The reasons for which text is left out, each under the kind by which a user can keep it."""

from declaim.core.script import Kind

_REASONS = {
    Kind.LABELS: "speaker's name, time stamp",
    Kind.DIRECTIONS: "stage direction",
    Kind.NOTES: "footnote mark, footnote, endnote, pronunciation note",
    Kind.CITATIONS: "citation",
    Kind.REFERENCES: "reference list",
    Kind.FRONT_MATTER: "front matter, table of contents, copyright page, imprint,"
    " Project Gutenberg header, Project Gutenberg notice",
    Kind.BACK_MATTER: "index, colophon, outside the reading order, Project Gutenberg licence",
    Kind.CAPTIONS: "picture",
    Kind.FIGURES: "text in a drawing, text in a figure or table, page with no text layer",
    Kind.CODE: "code",
    Kind.HIDDEN: "hidden text, deleted text, comment, placeholder, marked as not to be spoken,"
    " outside file that is not opened",
}
_KINDS = {reason: kind for kind, reasons in _REASONS.items() for reason in reasons.split(", ")}


def kind_of(reason: str) -> Kind:
    """Any reason that is not listed, such as "page number" or "navigation", is furniture."""
    return _KINDS.get(reason, Kind.FURNITURE)
