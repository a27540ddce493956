"""How a document is read: the options for it, and the account of what is left out."""

import argparse
from collections import Counter
from collections.abc import Iterable

from declaim.cli.options import add_assignments
from declaim.cli.terminal import tell
from declaim.core.inputs import TEXT_FORMATS
from declaim.core.script import Kind, Remark

DECORATION = "symbols"
"""The kind of emoji and ornaments, which have no words to keep."""


def add_format_option(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--as",
        dest="read_as",
        type=str.lower,
        choices=TEXT_FORMATS,
        help="the format of standard input, or of a file whose name misleads",
    )


def add_document_options(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("the document")
    add = group.add_argument
    add("--chapters", metavar="LIST", help="only these, such as 1 or 2-4,7")
    add_format_option(group)
    kinds = f"speak what is usually left out: {', '.join(Kind)} or all"
    add("--keep", action="append", default=[], metavar="KIND,...", help=kinds)
    voice = "a speaker's voice, such as miles,speed=0.9,pitch=-2; `dialogue` is all quoted speech"
    add_assignments(group, "--cast", "NAME=VOICE", voice)
    add("--characters", action="store_true", help="find who speaks each quotation of a story")
    add("--allow-folder", action="append", metavar="FOLDER", help="a project may use its files too")
    return group


def tell_omissions(omitted: Iterable[Remark]) -> None:
    """Count what is left out by kind, in one line."""
    counts = Counter(remark.kind or DECORATION for remark in omitted)
    if counts:
        listed = ", ".join(f"{kind} {count:,}" for kind, count in counts.most_common())
        advice = ", and `narrate --keep KIND` speaks it" * (counts.keys() != {DECORATION})
        tell(f"left out: {listed}; `read --omitted` lists it{advice}")
