"""`declaim resynthesize`: a recording or a mel through a vocoder."""

import argparse
from pathlib import Path

from declaim.audio.limiter import limit_clip
from declaim.cli.options import add_encoding_options, add_runtime_options
from declaim.cli.terminal import Status
from declaim.engine.resynthesis import read_mel, resynthesize
from declaim.engine.vocoders import load_vocoder
from declaim.errors import UsageError
from declaim.output.encoding import check_output, write_audio
from declaim.output.formats.base import Encoding
from declaim.render.scheduler import thread_count
from declaim.render.speech import CEILING_DB
from declaim.voices import find_vocoder, find_voice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("audio", type=Path, metavar="AUDIO", help="a recording, or a mel in .npy")
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="an audio file")
    add("--vocoder", metavar="NAME|FOLDER", help="default: the one that the voice names")
    add("--voice", metavar="NAME|FOLDER", help="whose mel recipe to use; see `declaim voices`")
    add("--seed", type=int, default=0, metavar="N", help="of any randomness (default: 0)")
    add_encoding_options(parser)
    add_runtime_options(parser)


def run(arguments: argparse.Namespace) -> int:
    encoding = Encoding(sample_rate=arguments.sample_rate, bitrate=arguments.bitrate)
    check_output(arguments.output, encoding)
    if arguments.output.resolve() == arguments.audio.resolve():
        raise UsageError(f"{arguments.output} is the input too; choose another name")
    stored = find_vocoder(arguments.vocoder or arguments.voice or "default")
    if arguments.voice:
        stored = stored.fitted_to(find_voice(arguments.voice).card)
    spec, threads = stored.card.mel, thread_count(arguments.threads)
    mel, vocoder = read_mel(arguments.audio, spec), load_vocoder(stored, arguments.device)
    pieces = resynthesize(mel, spec, vocoder, arguments.seed, threads)
    limited = (limit_clip(piece, spec.sample_rate, CEILING_DB) for piece in pieces)
    write_audio(arguments.output, limited, spec.sample_rate, encoding)
    return Status.DONE
