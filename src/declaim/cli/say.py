"""`declaim say`: plain text to a file, a pipe or the loudspeaker."""

import argparse
import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np

from declaim.audio import playback
from declaim.audio.resampling import resample_blocks
from declaim.cli.documents import add_format_option, tell_omissions
from declaim.cli.options import add_encoding_options
from declaim.cli.speaking import add_voice_options, delivery_from, text_from, voice_from
from declaim.cli.terminal import Status, tell, tell_problems
from declaim.core.speech import Floats
from declaim.errors import UsageError
from declaim.languages.detection import identify
from declaim.output.encoding import check_output, choose_format, write_audio
from declaim.output.formats.base import Encoding
from declaim.output.streams import MEDIA_TYPES, open_stream
from declaim.text.keystrokes import named_if_alone
from declaim.text.lexicon import as_lexicon
from declaim.voices import default_voice

_FILE_FORMATS = {"aac": "m4a", "pcm": "wav"}
"""The kind of file whose sample rates a stream has, where that has another name."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="+", metavar="TEXT", help="what to say; - reads standard input")
    add("-o", "--output", type=Path, metavar="OUT", help="a file, or - (default: play)")
    add("--format", type=str.lower, choices=MEDIA_TYPES, help="of what -o - writes (default: wav)")
    add_format_option(parser)
    add_encoding_options(parser)
    add_voice_options(parser)


def run(arguments: argparse.Namespace) -> int:
    delivery = delivery_from(arguments)
    encoding = Encoding(sample_rate=arguments.sample_rate, bitrate=arguments.bitrate)
    if is_piped := str(arguments.output) == "-":
        _check_pipe(encoding)
    elif arguments.format:
        raise UsageError("--format is for -o -; a file's format is told by the end of its name")
    elif arguments.output:
        check_output(arguments.output, encoding)
    lexicon = as_lexicon(arguments.lexicon)
    text = text_from(arguments)
    if os.path.isfile(text):  # noqa: PTH113  (A Path raises for a long text.)
        tell(f"saying the name {text}; to hear what is in that file, use `declaim narrate`")
    script = None
    if arguments.read_as:
        from declaim.documents import parse_plain_text

        script = parse_plain_text(text, read_as=arguments.read_as)
    if not (arguments.voice or arguments.language):
        arguments.voice = default_voice(script.language if script else identify(text))
    voice = voice_from(arguments)
    pieces = voice.stream(script or named_if_alone(text), **asdict(delivery), lexicon=lexicon)
    problems = list(script.problems if script else ())

    def blocks() -> Iterator[Floats]:
        for piece in pieces:
            problems.extend(piece.problems)
            yield piece.samples

    if is_piped:
        _write_to_pipe(arguments.format or "wav", blocks(), voice.sample_rate, encoding)
    elif arguments.output:
        write_audio(arguments.output, blocks(), voice.sample_rate, encoding)
    else:
        playback.play(blocks(), voice.sample_rate)
    tell_problems(problems)
    tell_omissions(script.omitted if script else ())
    return Status.INCOMPLETE if problems else Status.DONE


def _check_pipe(encoding: Encoding) -> None:
    if encoding.bitrate:
        raise UsageError("a stream has its format's usual bitrate; for --bitrate, name a file")
    if sys.stdout.isatty():
        raise UsageError("audio would garble the terminal; send -o - to a pipe or a file")


def _write_to_pipe(name: str, blocks: Iterator[Floats], own_rate: int, encoding: Encoding) -> None:
    _, rate = choose_format(Path(f"speech.{_FILE_FORMATS.get(name, name)}"), own_rate, encoding)
    with open_stream(name, rate) as (encode, rest):
        for block in resample_blocks(blocks, own_rate, rate):
            sys.stdout.buffer.write(encode(block.clip(-1, 1), False))
            sys.stdout.buffer.flush()
        sys.stdout.buffer.write(encode(np.zeros(0, np.float32), True))
        if rest:
            shutil.copyfileobj(rest, sys.stdout.buffer)
