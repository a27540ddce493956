"""What the commands that speak have in common: the voice options, and a text to say."""

import argparse
from typing import Any

from declaim.cli.options import add_reading_options, add_runtime_options
from declaim.core.inputs import decode_text, read_standard_input
from declaim.core.speech import Delivery
from declaim.render.voice import LOADING_OPTIONS, Voice, load_voice


def add_voice_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("voice")
    add = group.add_argument
    add("--voice", metavar="NAME|FOLDER", help="see `declaim voices`")
    add("--vocoder", metavar="NAME|FOLDER", help="default: the one that the voice names")
    add("--speed", type=float, default=1.0, metavar="FACTOR", help="0.25 to 4 (default: 1)")
    add("--pitch", type=float, default=0.0, metavar="SEMITONES", help="-12 to 12 (default: 0)")
    add("--seed", type=int, default=0, metavar="N", help="of any randomness (default: 0)")
    add_reading_options(group)
    add("--no-guard", dest="guard", action="store_false", help="run soft attention raw, uncut")
    add_runtime_options(group)


def voice_from(arguments: argparse.Namespace) -> Voice:
    return load_voice(arguments.voice, **loading_from(arguments))


def loading_from(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in LOADING_OPTIONS}


def delivery_from(arguments: argparse.Namespace) -> Delivery:
    return Delivery(arguments.speed, arguments.pitch, arguments.seed)


def text_from(arguments: argparse.Namespace) -> str:
    if arguments.text == ["-"]:
        return decode_text(read_standard_input(), "standard input")
    return " ".join(arguments.text)
