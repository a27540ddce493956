"""`declaim say`: plain text to a file or the loudspeaker."""

import argparse
import os
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from declaim.audio import playback
from declaim.cli.documents import add_format_option, tell_omissions
from declaim.cli.options import add_encoding_options
from declaim.cli.speaking import add_voice_options, delivery_from, text_from, voice_from
from declaim.cli.terminal import Status, tell, tell_problems
from declaim.core.speech import Floats
from declaim.documents import parse_plain_text
from declaim.languages.detection import identify
from declaim.output.encoding import check_output, write_audio
from declaim.output.formats.base import Encoding
from declaim.text.lexicon import as_lexicon
from declaim.voices import default_voice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="+", metavar="TEXT", help="what to say; - reads standard input")
    add("-o", "--output", type=Path, metavar="OUT", help="an audio file; without it, play")
    add_format_option(parser)
    add_encoding_options(parser)
    add_voice_options(parser)


def run(arguments: argparse.Namespace) -> int:
    delivery = delivery_from(arguments)
    encoding = Encoding(sample_rate=arguments.sample_rate, bitrate=arguments.bitrate)
    if arguments.output:
        check_output(arguments.output, encoding)
    lexicon = as_lexicon(arguments.lexicon)
    text = text_from(arguments)
    if os.path.isfile(text):  # noqa: PTH113  (A Path raises for a long text.)
        tell(f"saying the name {text}; to hear what is in that file, use `declaim narrate`")
    script = parse_plain_text(text, read_as=arguments.read_as) if arguments.read_as else None
    if not (arguments.voice or arguments.language):
        arguments.voice = default_voice(script.language if script else identify(text))
    voice = voice_from(arguments)
    pieces = voice.stream(script or text, **asdict(delivery), lexicon=lexicon)
    problems = list(script.problems if script else ())

    def blocks() -> Iterator[Floats]:
        for piece in pieces:
            problems.extend(piece.problems)
            yield piece.samples

    if arguments.output:
        write_audio(arguments.output, blocks(), voice.sample_rate, encoding)
    else:
        playback.play(blocks(), voice.sample_rate)
    tell_problems(problems)
    tell_omissions(script.omitted if script else ())
    return Status.INCOMPLETE if problems else Status.DONE
