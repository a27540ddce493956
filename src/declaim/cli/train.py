"""Train a voice or a vocoder on recordings and their transcripts."""

import argparse
import logging
import math
from pathlib import Path

from declaim.errors import UsageError

_DEFAULT_MINUTES = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("dataset", type=Path, metavar="DATASET", help="a folder with metadata.csv and wavs/")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="the folder to make")
    length = parser.add_mutually_exclusive_group()
    length.add_argument(
        "--minutes", type=float, metavar="N", help=f"training time ({_DEFAULT_MINUTES})"
    )
    length.add_argument("--steps", type=int, metavar="N", help="training steps, in all stages")
    add(
        "--from", dest="start", default="default", metavar="VOICE", help="starting weights, or none"
    )
    add(
        "--model",
        choices=["tacotron2", "source-filter"],
        default="tacotron2",
        help="a voice, or a vocoder alone",
    )
    add("--preset", choices=["compact"], default="compact", help="the sizes, with --from none")
    add("--attention", choices=["duration"], default="duration", help="the decoder's attention")
    add("--vocoder", metavar="NAME|FOLDER", help="give the voice this vocoder, and train none")
    add("--mels-from", metavar="VOICE", help="teach a vocoder this voice's teacher-forced mels")
    add("--work", type=Path, metavar="FOLDER", help="features and checkpoints (FOLDER.training)")
    add("--data", default="", metavar="TEXT", help="what voice.json says it was trained on")
    add("--licence", default="", metavar="TEXT", help="what voice.json says of its licence")
    add("--seed", type=int, default=0, metavar="N", help="the seed of all randomness")
    add("--threads", type=int, metavar="N", help="processor threads (all)")


def run(arguments: argparse.Namespace) -> int:
    for option in ("minutes", "steps", "threads"):
        if (value := getattr(arguments, option)) is not None and not 0 < value < math.inf:
            raise UsageError(f"--{option} {value} is out of range; choose a number above 0")
    if arguments.seed < 0:
        raise UsageError(f"--seed {arguments.seed} is out of range; choose 0 or more")
    from declaim.training.hardware import prepare_process
    from declaim.training.loop import Budget
    from declaim.training.plan import Plan
    from declaim.training.stages import train
    from declaim.voices.finding import find, find_vocoder, find_voice

    output = arguments.output.resolve()
    seconds = 60 * (arguments.minutes or _DEFAULT_MINUTES)
    plan = Plan(
        arguments.dataset,
        output,
        arguments.work or output.with_name(f"{output.name}.training"),
        Budget(steps=arguments.steps) if arguments.steps else Budget(seconds=seconds),
        arguments.model,
        start=None if arguments.start.lower() == "none" else find(arguments.start),
        vocoder=find_vocoder(arguments.vocoder) if arguments.vocoder else None,
        mels_from=find_voice(arguments.mels_from) if arguments.mels_from else None,
        data=arguments.data,
        licence=arguments.licence,
        seed=arguments.seed,
    )
    logging.basicConfig(format="%(message)s")
    logging.getLogger("declaim").setLevel(logging.INFO)
    prepare_process(arguments.threads)
    train(plan)
    print(output)
    return 0
