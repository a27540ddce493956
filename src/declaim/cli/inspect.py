"""`declaim inspect`: a picture of how a voice speaks a text, and what each stage costs."""

import argparse
import json
from pathlib import Path

from declaim.cli.speaking import add_voice_options, delivery_from, text_from, voice_from
from declaim.cli.terminal import Status, printable
from declaim.core.files import check_writable
from declaim.errors import UsageError
from declaim.evaluation.inspection import inspect
from declaim.text.lexicon import as_lexicon


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="+", metavar="TEXT", help="a sentence or two; - reads standard input")
    add("-o", "--output", type=Path, required=True, metavar="F.png", help="or .svg, or .pdf")
    add("--json", action="store_true", help="print JSON")
    add_voice_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from declaim.evaluation.plots import FORMATS, draw

    if arguments.output.suffix.lower() not in FORMATS:
        raise UsageError(f"cannot draw {arguments.output}; end its name with {', '.join(FORMATS)}")
    check_writable(arguments.output)
    delivery, lexicon = delivery_from(arguments), as_lexicon(arguments.lexicon)
    voice = voice_from(arguments)
    inspection = inspect(voice, text_from(arguments), delivery, lexicon)
    draw(inspection.rendering, voice.synthesizer.card, arguments.output)
    vocoder = voice.synthesizer.vocoder_card.name
    summary = {"voice": voice.name, "vocoder": vocoder, **inspection.summary()}
    if arguments.json:
        print(json.dumps(summary, indent=2))
        return Status.DONE
    print(f"Speech          {summary['seconds']:.2f} s, from {summary['tokens']} tokens")
    print(f"Diagonal score  {summary['diagonal_score']:.2f}")
    print(f"Faults          {printable('; '.join(summary['faults'])) or 'none'}")
    print("Seconds of compute per second of audio, on one thread")
    for stage, cost in summary["seconds_per_second"].items():
        print(f"  {stage:<14}{cost:.4f}")
    return Status.DONE
