"""`declaim import`: a voice or a vocoder from another project's checkpoint."""

import argparse
from pathlib import Path

from declaim.cli.options import add_assignments
from declaim.cli.terminal import Status, tell
from declaim.errors import UsageError
from declaim.text.alphabet import READINGS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("checkpoint", type=Path, metavar="CHECKPOINT", help="its origin is recognised")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="the folder to make")
    add("--vocoder", metavar="FILE|NAME|FOLDER", help="default: a bundled one that fits")
    add("--float32", action="store_true", help="keep a voice's weights exact, and slower")

    unknown = parser.add_argument_group("what the file cannot tell (default: its origin's)")
    add = unknown.add_argument
    add("--config", type=Path, metavar="FILE", help="its JSON or YAML, if that is not beside it")
    add_assignments(unknown, "--mel", "FIELD=VALUE", "such as high_hz=7600")
    add("--symbols", type=Path, metavar="FILE", help="one a line, or a JSON list")
    add("--reads", choices=READINGS[1:], help="what the symbols spell")
    add("--statistics", type=Path, metavar="F.npz", help="each mel band's mean and scale")
    add("--sigma", type=float, metavar="N", help="of WaveGlow's noise (default: 0.666)")
    add("--denoising", type=float, metavar="N", help="of WaveGlow's bias (default: 0.01)")


def run(arguments: argparse.Namespace) -> int:
    for option in ("sigma", "denoising"):
        if not 0 <= (getattr(arguments, option) or 0) <= 2:
            raise UsageError(f"--{option} is out of range; choose 0 to 2")
    from declaim.importers.checkpoint import Settings
    from declaim.importers.importing import import_checkpoint

    as_given = ("config", "symbols", "reads", "statistics", "sigma", "denoising")
    settings = Settings(
        mel=dict(arguments.mel), **{name: getattr(arguments, name) for name in as_given}
    )
    output, int8 = arguments.output.resolve(), not arguments.float32
    notes = import_checkpoint(arguments.checkpoint, output, arguments.vocoder, settings, int8=int8)
    for note in notes:
        tell(note)
    print(output)
    return Status.DONE
