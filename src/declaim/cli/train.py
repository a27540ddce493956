"""`declaim train`: a voice or a vocoder from recordings, with or without transcripts."""

import argparse
import json
import logging
import math
import time
from pathlib import Path

from declaim.audio.reading import EXTENSIONS
from declaim.cli.options import positive_integer
from declaim.cli.terminal import Status
from declaim.core.script import DEFAULT_LANGUAGE
from declaim.errors import UsageError
from declaim.languages.registry import load_language

_MODELS = ["tacotron2", "transformer", "source-filter", "wavenet", "wavernn", "hifi-gan"]

_STAGES = {
    "Listening": (0.0, 0.05),
    "Transcribing": (0.05, 0.2),
    "Checking": (0.2, 0.25),
    "Training the acoustic model": (0.25, 0.6),
    "Training the vocoder model": (0.6, 0.97),
    "Done": (1.0, 1.0),
}
"""About how much of a run is done when each begins and ends."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", type=Path, nargs="+", metavar="SOURCE", help="recordings, or one dataset")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="the folder to make")
    add("--language", metavar="CODE", help=f"default: {DEFAULT_LANGUAGE}")
    add("--text", type=Path, metavar="FILE", help="what is said in the recordings, if it is known")
    add("--consent", choices=["own", "agreed"], help="the voice is yours, or its speaker agreed")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--minutes", type=float, metavar="N", help="at most (default: as the speech needs)")
    add("--steps", type=positive_integer, metavar="N", help="training steps, in all stages")

    add = parser.add_argument_group("the model").add_argument
    add("--from", dest="start", metavar="VOICE", help="or none (default: the nearest blend)")
    add("--model", type=str.lower, choices=_MODELS, help="a voice's (the first two) or a vocoder's")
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
    add("--progress", action="store_true", help="print progress as JSON lines")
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
    sources, language = arguments.sources, load_language(arguments.language or DEFAULT_LANGUAGE)
    others = [path for path in sources if path.suffix.lower() not in EXTENSIONS or path.is_dir()]
    if others and (len(sources) > 1 or arguments.text):
        raise UsageError(
            f"{others[0]} is not a recording; give one dataset alone, "
            "or recordings with any text of them as --text FILE"
        )
    from declaim.training.datasets.recordings import Recordings
    from declaim.training.hardware import check_device, prepare_process
    from declaim.training.loop import Budget
    from declaim.training.plan import NEAREST, Plan
    from declaim.training.process_group import joined_group
    from declaim.training.stages import train
    from declaim.voices import find_vocoder, find_voice

    check_device(arguments.device)
    output, start = arguments.output.resolve(), arguments.start or NEAREST
    as_given = "model attention preset mel data licence consent seed device adversarial batch_scale"
    recordings = Recordings(tuple(sources), arguments.text, arguments.language and language.code)
    plan = Plan(
        others[0] if others else recordings,
        output,
        arguments.work or output.with_name(f"{output.name}.training"),
        Budget(arguments.steps or math.inf, 60 * (arguments.minutes or math.inf)),
        start=None if start.lower() == "none" else start,
        vocoder=find_vocoder(arguments.vocoder) if arguments.vocoder else None,
        mels_from=find_voice(arguments.mels_from) if arguments.mels_from else None,
        durations_from=find_voice(arguments.durations_from) if arguments.durations_from else None,
        language=language.code,
        progress=_print_progress if arguments.progress else lambda stage, done: None,
        **{name: getattr(arguments, name) for name in as_given.split()},
    )
    prepare_process(arguments.threads)
    with joined_group(arguments.device, arguments.batches) as group:
        logging.basicConfig(format="%(message)s")
        logging.getLogger("declaim").setLevel(logging.INFO if group.is_leader else logging.ERROR)
        train(plan, group, started)
    if group.is_leader and not arguments.progress:
        print(output)
    plan.progress("Done", 1)
    return Status.DONE


def _print_progress(stage: str, done: float) -> None:
    start, end = _STAGES[stage]
    print(json.dumps({"stage": stage, "done": round(start + done * (end - start), 3)}), flush=True)
