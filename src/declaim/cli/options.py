"""Options that several commands share."""

import argparse
from pathlib import Path


def add_reading_options(parser: argparse._ActionsContainer) -> None:
    add = parser.add_argument
    add("--lexicon", type=Path, metavar="FILE", help="words, and how to say them")
    add("--language", metavar="CODE", help="of the text, such as en-GB; default: found")


def add_runtime_options(parser: argparse._ActionsContainer) -> None:
    add = parser.add_argument
    add("--threads", type=positive_integer, metavar="N", help="default: one a core")
    add("--device", default="cpu", help="cpu (the default) or cuda")


def add_encoding_options(parser: argparse._ActionsContainer) -> None:
    add = parser.add_argument
    add("--sample-rate", type=positive_integer, metavar="HZ", help="default: the voice's")
    add("--bitrate", type=kilobits, metavar="KBPS", help="of MP3, Opus and M4B, such as 64")


def add_assignments(
    parser: argparse._ActionsContainer, flag: str, metavar: str, help: str, dest: str | None = None
) -> None:
    """An option that may be repeated, each time with a name, an equals sign and a value."""
    parser.add_argument(
        flag, type=assignment, action="append", default=[], metavar=metavar, help=help, dest=dest
    )


def kilobits(text: str) -> int:
    """64, or 64k as FFmpeg's users write it."""
    return positive_integer(text.lower().removesuffix("kbps").removesuffix("k"))


def assignment(text: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not name or not value:
        raise argparse.ArgumentTypeError(f"{text!r} needs a name, an equals sign and a value")
    return name, value


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
