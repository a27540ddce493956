"""Every vocoder that has trained weights, side by side on the same mels."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import process_time

import numpy as np

from benchmarks.harness.bench import Bench, launch, run_parts
from benchmarks.harness.markdown import print_table
from declaim.core.speech import Delivery, Floats
from declaim.engine.vocoders import load_vocoder
from declaim.importers.checkpoint import Settings
from declaim.importers.importing import import_checkpoint
from declaim.render.speech import Speech
from declaim.render.voice import load_voice
from declaim.voices import Stored, find_vocoder

_BUNDLED = ("wavenet", "wavernn", "griffin-lim")
_HEARD_TOGETHER = 5
"""Whisper takes as long over one sentence as over half a minute."""


def table(bench: Bench, arguments: argparse.Namespace) -> None:
    texts, rows = bench.material.harvard()[: arguments.sentences], []
    mels = _mels(arguments.voice, texts)
    groups = [slice(at, at + _HEARD_TOGETHER) for at in range(0, len(texts), _HEARD_TOGETHER)]
    for stored in _vocoders(bench, arguments):
        vocoder, rate, started = load_vocoder(stored), stored.card.mel.sample_rate, process_time()
        made = [vocoder.vocode(mel, np.random.default_rng(seed)) for seed, mel in enumerate(mels)]
        speed = sum(map(len, made)) / rate / (process_time() - started)
        joined = [Speech(np.concatenate(made[group]), rate) for group in groups]
        errors = bench.judges.word_error_rate(
            "whisper", [" ".join(texts[group]) for group in groups], joined
        )
        score = bench.judges.predicted_mos([Speech(samples, rate) for samples in made])
        size = sum((stored.folder / name).stat().st_size for name in stored.card.files) / 1e6
        rows.append(
            [stored.card.name, f"{errors:.1%}", f"{score:.2f}", f"{speed:.1f}", f"{size:.2f}"]
        )
    print_table(
        f"The mels of {len(texts)} sentences by `{arguments.voice}`, on one core:",
        ["Vocoder", "Word errors, Whisper base", "Distill-MOS", "Times real time", "MB"],
        rows,
    )


def _mels(name: str, texts: list[str]) -> list[Floats]:
    voice = load_voice(name)
    decode = voice.synthesizer.acoustic.decode
    requests = ([voice.request(each, Delivery()) for each in voice.read(text)] for text in texts)
    return [np.concatenate([made.mel for made in decode(phrases)]) for phrases in requests]


def _vocoders(bench: Bench, arguments: argparse.Namespace) -> Iterator[Stored]:
    for name in arguments.vocoders or (arguments.voice, "hifi-gan", *_BUNDLED):
        if name != "hifi-gan":
            yield find_vocoder(name)
            continue
        with tempfile.TemporaryDirectory() as scratch:
            published = bench.material.path("data/hifigan-lj-v2/generator_v2")
            import_checkpoint(published, Path(scratch, name), None, Settings())
            yield find_vocoder(Path(scratch, name))


def _add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--voice", default="clara")
    add("--sentences", type=int, default=20, metavar="N")
    add("--vocoders", nargs="+", metavar="NAME|FOLDER", help="hifi-gan is the published V2")


if __name__ == "__main__":
    launch(lambda: run_parts("The vocoders", __doc__, [table], _add_options))
