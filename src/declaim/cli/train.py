"""`declaim train`: a voice or a vocoder from recordings and their transcripts."""

import argparse
import logging
import math
import time
from pathlib import Path

from declaim.cli.options import positive_integer
from declaim.cli.terminal import Status
from declaim.core.script import DEFAULT_LANGUAGE
from declaim.errors import UsageError
from declaim.languages.registry import load_language

_DEFAULT_MINUTES = 30
_MODELS = ["tacotron2", "transformer", "source-filter", "wavenet", "hifi-gan"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("dataset", type=Path, metavar="DATASET", help="a folder of recordings, or a list of them")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="the folder to make")
    add("--language", default=DEFAULT_LANGUAGE, metavar="CODE", help="default: %(default)s")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--minutes", type=float, metavar="N", help=f"in all (default: {_DEFAULT_MINUTES})")
    add("--steps", type=positive_integer, metavar="N", help="training steps, in all stages")

    add = parser.add_argument_group("the model").add_argument
    add("--from", dest="start", metavar="VOICE", help="or none (default: the nearest bundled one)")
    add(
        "--model",
        type=str.lower,
        choices=_MODELS,
        help="a voice's architecture (the first two), or a vocoder's",
    )
    add("--attention", choices=["duration", "location", "forward"], help="of Tacotron 2")
    add("--preset", type=str.lower, help="the sizes: compact (the default) or paper")
    add("--mel", choices=["compact", "paper"], help="22,050 or 24,000 Hz (default: the preset's)")
    add("--vocoder", metavar="NAME|FOLDER", help="give the voice this vocoder, and train none")
    add("--mels-from", metavar="VOICE", help="teach a vocoder this voice's teacher-forced mels")
    add("--durations-from", metavar="VOICE", help="time phonemes by this voice's attention")
    add("--adversarial", action="store_true", help="finish the vocoder with a GAN; slow on a CPU")
    add("--data", default="", metavar="TEXT", help="what voice.json says it was trained on")
    add("--licence", default="", metavar="TEXT", help="what voice.json says of its licence")

    add = parser.add_argument_group("the run").add_argument
    add("--work", type=Path, metavar="FOLDER", help="features and checkpoints (FOLDER.training)")
    add("--seed", type=int, default=0, metavar="N", help="the seed of all randomness")
    add("--threads", type=positive_integer, metavar="N", help="default: one a core")
    add("--device", default="cpu", help="cpu (the default), cuda or mps")
    add("--batch-scale", type=positive_integer, default=1, metavar="N", help="enlarge each batch")
    add("--batches", type=positive_integer, metavar="N", help="in a step (default: one a process)")


def run(arguments: argparse.Namespace) -> int:
    started = time.monotonic()
    if arguments.minutes is not None and not 0 < arguments.minutes < math.inf:
        raise UsageError(f"--minutes {arguments.minutes} is out of range; choose a number above 0")
    if arguments.seed < 0:
        raise UsageError(f"--seed {arguments.seed} is out of range; choose 0 or more")
    from declaim.training.hardware import check_device, prepare_process
    from declaim.training.loop import Budget
    from declaim.training.plan import NEAREST, Plan
    from declaim.training.process_group import joined_group
    from declaim.training.stages import train
    from declaim.voices import find_vocoder, find_voice

    check_device(arguments.device)
    output, start = arguments.output.resolve(), arguments.start or NEAREST
    seconds = 60 * (arguments.minutes or _DEFAULT_MINUTES)
    as_given = "model attention preset mel data licence seed device adversarial batch_scale"
    plan = Plan(
        arguments.dataset,
        output,
        arguments.work or output.with_name(f"{output.name}.training"),
        Budget(steps=arguments.steps) if arguments.steps else Budget(seconds=seconds),
        start=None if start.lower() == "none" else start,
        vocoder=find_vocoder(arguments.vocoder) if arguments.vocoder else None,
        mels_from=find_voice(arguments.mels_from) if arguments.mels_from else None,
        durations_from=find_voice(arguments.durations_from) if arguments.durations_from else None,
        language=load_language(arguments.language).code,
        **{name: getattr(arguments, name) for name in as_given.split()},
    )
    prepare_process(arguments.threads)
    with joined_group(arguments.device, arguments.batches) as group:
        logging.basicConfig(format="%(message)s")
        logging.getLogger("declaim").setLevel(logging.INFO if group.is_leader else logging.ERROR)
        train(plan, group, started)
    if group.is_leader:
        print(output)
    return Status.DONE
