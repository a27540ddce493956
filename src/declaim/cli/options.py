"""Options that several commands share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from declaim.core.speech import Delivery
    from declaim.render.voice import Voice
    from declaim.text.lexicon import Lexicon


def add_voice_options(parser: argparse.ArgumentParser) -> None:
    """Add --voice, --vocoder, --speed, --pitch, --seed, --lexicon, --threads and so on."""
    group = parser.add_argument_group("voice")
    add = group.add_argument
    add("--voice", metavar="NAME|FOLDER", help="see `declaim voices`")
    add("--vocoder", metavar="NAME|FOLDER", help="default: the one that the voice names")
    add("--speed", type=float, default=1.0, metavar="FACTOR", help="0.25 to 4 (default: 1)")
    add("--pitch", type=float, default=0.0, metavar="SEMITONES", help="-12 to 12 (default: 0)")
    add("--seed", type=int, default=0, metavar="N", help="of any randomness (default: 0)")
    add("--lexicon", type=Path, metavar="FILE", help="words, and how to say them")
    add("--language", metavar="CODE", help="of the text, such as en-GB; default: found")
    add("--no-guard", dest="guard", action="store_false", help="run soft attention raw, uncut")
    add_runtime_options(group)


def add_runtime_options(parser: argparse._ActionsContainer) -> None:
    add = parser.add_argument
    add("--threads", type=positive_integer, metavar="N", help="default: one a core")
    add("--device", default="cpu", help="cpu (the default) or cuda")


def add_encoding_options(parser: argparse._ActionsContainer) -> None:
    add = parser.add_argument
    add("--sample-rate", type=positive_integer, metavar="HZ", help="default: the voice's")
    add("--bitrate", type=kilobits, metavar="KBPS", help="of MP3, Opus and M4B, such as 64")


def voice_from(arguments: argparse.Namespace) -> "Voice":
    from declaim.render.voice import load_voice

    return load_voice(arguments.voice, **loading_from(arguments))


def loading_from(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments of `load_voice`."""
    from declaim.render.voice import load_voice

    return {name: getattr(arguments, name) for name in load_voice.__kwdefaults__ or ()}


def delivery_from(arguments: argparse.Namespace) -> "Delivery":
    from declaim.core.speech import Delivery

    return Delivery(arguments.speed, arguments.pitch, arguments.seed)


def lexicon_from(arguments: argparse.Namespace) -> "Lexicon | None":
    from declaim.text.lexicon import load_lexicon

    return load_lexicon(arguments.lexicon) if arguments.lexicon else None


def text_from(arguments: argparse.Namespace) -> str:
    from declaim.core.inputs import decode_text, read_standard_input

    if arguments.text == ["-"]:
        return decode_text(read_standard_input(), "standard input")
    return " ".join(arguments.text)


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
