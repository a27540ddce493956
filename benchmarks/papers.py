"""The papers' own claims, measured on Declaim's models."""

import argparse
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.harness.bench import Bench, launch, run_parts, speak, timed
from benchmarks.harness.markdown import print_table
from declaim.audio.mel import MelSpec
from declaim.audio.resampling import resample
from declaim.engine.resynthesis import mel_of
from declaim.engine.vocoders import load_vocoder
from declaim.engine.vocoders.wavenet import WaveNetVocoder
from declaim.models.storage import build_model, load_model
from declaim.models.transformer.model import Transformer
from declaim.models.wavenet.model import WaveNet
from declaim.render.speech import Speech
from declaim.training.crops import CachedClip
from declaim.training.datasets.checking import check_clips
from declaim.training.datasets.clips import Clip, read_dataset
from declaim.training.features import load_features
from declaim.training.hardware import prepare_process
from declaim.training.loop import Budget, Trainer
from declaim.training.objectives.wavenet import WaveNetObjective
from declaim.training.preparation import Material
from declaim.training.presets import new_card
from declaim.training.teachers import acoustic_objective
from declaim.voices import find_vocoder, find_voice
from declaim.voices.sizes import WaveNetSizes

_SENTENCES = 50
_CACHED_STEPS = 200
_SPEED_SECONDS = 10


def postnet(bench: Bench, arguments: argparse.Namespace) -> None:
    """Teacher-forced, on the teacher's reading of sentences that neither voice has seen."""
    texts, rows = bench.material.harvard()[:_SENTENCES], []
    with tempfile.TemporaryDirectory() as folder:
        clips = [Clip(str(at), text, Path(folder, f"{at}.wav")) for at, text in enumerate(texts)]
        for clip, speech in zip(clips, speak(bench.system("clara"), texts), strict=True):
            speech.save(str(clip.audio))
        examples, _ = _material(clips, Path(folder)).examples(find_voice("clara").card)
        for stored in map(find_voice, ("tacotron2", "transformer")):
            model = load_model(stored)
            with torch.no_grad():
                errors = acoustic_objective(model, stored.card, examples, examples).validate(model)
            rows.append([stored.card.name, *(f"{errors[key]:.3f}" for key in ("before", "after"))])
    print_table(
        "Mean squared error of the log mel:", ["Voice", "Before the post-net", "After"], rows
    )


def steps(bench: Bench, arguments: argparse.Namespace) -> None:
    """The same batch for both, with both reading phonemes."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        clips = read_dataset(bench.material.path("data/ljspeech"))
        examples, _ = _material(clips, Path(folder)).examples(find_voice("transformer").card)
        for preset in ("compact", "paper"):
            transformer = new_card("transformer", "multi-head", preset)
            tacotron = replace(
                new_card("tacotron2", "location", preset),
                symbols=transformer.symbols,
                reads="phonemes",
            )
            seconds, sizes = [], []
            for card in (tacotron, transformer):
                objective = acoustic_objective(build_model(card), card, examples)
                run = Trainer(objective, Path(folder, "unused"), 0)
                seconds.append(timed(partial(run.find_gradients, 0), runs=2))
                sizes.append(f"{sum(w.numel() for w in objective.model.parameters()) / 1e6:.1f}")
            figures = (*seconds, seconds[0] / seconds[1])
            rows.append([preset, " and ".join(sizes), *(f"{figure:.2f}" for figure in figures)])
    header = ["Preset", "Million parameters", "Tacotron 2, s", "Transformer, s", "Ratio"]
    print_table("One batch, forwards and backwards:", header, rows)


@torch.no_grad()
def cache(bench: Bench, arguments: argparse.Namespace) -> None:
    """Without a cache, each step runs the decoder over every step so far."""
    model, tokens = load_model(find_voice("transformer")), torch.randint(16, 80, (1, 100))
    assert isinstance(model, Transformer)
    model.stop_output.bias.fill_(-1e4)
    model.refine = lambda frames, mask=None: (frames, frames)  # type: ignore[method-assign]
    stride, mask = model.sizes.frames_per_step, torch.ones(1, 100, 1, dtype=torch.bool)

    def uncached() -> None:
        encodings, mel = (
            model.encode(tokens),
            torch.zeros(1, stride * _CACHED_STEPS, model.spec.bands),
        )
        for end in range(stride, mel.shape[1] + 1, stride):
            made = model(encodings, mask, mel[:, :end], None, None)
            mel[:, end - stride : end] = made.before[:, -stride:]

    cached, plain = timed(lambda: model.run_free(tokens, _CACHED_STEPS), 2), timed(uncached)
    seconds = _CACHED_STEPS * stride * model.spec.frame_seconds
    caption = f"`transformer` in PyTorch, {seconds:.0f} s of speech:"
    print_table(
        caption,
        ["With the cache, s", "Without", "Ratio"],
        [[f"{x:.2f}" for x in (cached, plain, plain / cached)]],
    )


def receptive(bench: Bench, arguments: argparse.Namespace) -> None:
    """With the paper's upsampling: told the pitch, a network would not need to look back for it."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        clips = read_dataset(bench.material.path("data/kathleen"))[:150]
        learned, held_out = [
            [CachedClip(clip.features, len(load_features(clip.features).mel)) for clip in part]
            for part in _material(clips, Path(folder)).split()
        ]
        for cycle in (9, 6, 1):
            torch.manual_seed(0)
            sizes = WaveNetSizes(cycle=cycle, upsampling="transposed", scales=(16, 16))
            objective = WaveNetObjective(WaveNet(MelSpec(), sizes), learned, held_out)
            objective.prepare(is_new=True)
            run = Trainer(objective, Path(folder, f"{cycle}.checkpoint"), 0)
            model = run.train(Budget(arguments.steps))
            with torch.no_grad():
                nats = objective.validate(model)["likelihood"]
            rows.append(
                [max(sizes.dilations), f"{sizes.receptive_field / 22.05:.1f}", f"{nats:.3f}"]
            )
    header = ["Largest dilation", "Receptive field, ms", "Held-out nats a sample"]
    print_table(f"WaveNets of 12 layers, after {arguments.steps} steps:", header, rows)


def copying(bench: Bench, arguments: argparse.Namespace) -> None:
    texts, spec = bench.material.harvard()[:_SENTENCES], MelSpec()
    teacher = speak(bench.system("kokoro:af_heart"), texts)
    source = [resample(each.samples, each.sample_rate, spec.sample_rate) for each in teacher]
    mels = [mel_of(samples * (0.08 / samples.std()), spec) for samples in source]
    vocoders: dict[str, Any] = {
        name: load_vocoder(find_vocoder(name)).vocode
        for name in ("griffin-lim", "clara", arguments.wavenet)
    }
    vocoders["The same, not matched to the mel"] = partial(
        vocoders[arguments.wavenet], matched=False
    )
    made = {
        name: [vocode(mel, np.random.default_rng(0)) for mel in mels]
        for name, vocode in vocoders.items()
    }
    rows = []
    for name, samples in {"The source": source, **made}.items():
        clips = [Speech(each, spec.sample_rate) for each in samples]
        rate = bench.judges.word_error_rate("whisper", texts, clips)
        rows.append([name, f"{rate:.1%}", f"{bench.judges.predicted_mos(clips):.2f}"])
    print_table(
        f"Copy synthesis of {len(texts)} sentences by Kokoro:",
        ["Vocoder", "Word errors", "Predicted MOS"],
        rows,
    )


def systems(bench: Bench, arguments: argparse.Namespace) -> None:
    texts, rows = bench.material.harvard()[:_SENTENCES], []
    for voice in ("tacotron2", "transformer"):
        clips = speak(bench.system(f"{voice}@{arguments.wavenet}"), texts)
        rate = bench.judges.word_error_rate("whisper", texts, clips)
        rows.append([voice, f"{rate:.1%}", f"{bench.judges.predicted_mos(clips):.2f}"])
    print_table(
        f"Through WaveNet, {len(texts)} sentences:", ["Voice", "Word errors", "Predicted MOS"], rows
    )


def sampling(bench: Bench, arguments: argparse.Namespace) -> None:
    vocoder, spec = load_vocoder(find_vocoder(arguments.wavenet)), MelSpec()
    assert isinstance(vocoder, WaveNetVocoder)
    speech = bench.system("clara").say(" ".join(bench.material.harvard()[:6]))
    mel, rng = (
        mel_of(speech.samples[: _SPEED_SECONDS * spec.sample_rate], spec),
        np.random.default_rng(0),
    )
    rows = [
        [
            name,
            f"{len(piece) * spec.hop / timed(partial(vocoder.vocode, piece, rng, folds)):,.0f}",
        ]
        for name, piece, folds in (("64 folds", mel, 64), ("One fold", mel[:86], 1))
    ]
    print_table(
        f"WaveNet on one thread, {_SPEED_SECONDS} s of speech:", ["", "Samples a second"], rows
    )


def _material(clips: Sequence[Clip], cache: Path) -> Material:
    return Material(check_clips(clips, cache).alignments)


def _add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--steps", type=int, default=300, metavar="N", help="of each small WaveNet")
    parser.add_argument("--wavenet", default="wavenet", metavar="NAME|FOLDER")


if __name__ == "__main__":
    prepare_process(threads=1)
    parts = [postnet, steps, cache, receptive, copying, systems, sampling]
    launch(lambda: run_parts("The papers", __doc__, parts, _add_options))
