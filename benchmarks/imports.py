"""Imported checkpoints: a published vocoder, a round trip, and speed beside eager PyTorch."""

import argparse
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from benchmarks.completeness import endless_sentence
from benchmarks.harness.bench import Bench, launch, run_parts, speak, timed
from benchmarks.harness.markdown import print_table
from benchmarks.harness.material import ADDRESS
from benchmarks.harness.nvidia_layout import save_as_nvidia
from declaim.audio.mel import MelSpec
from declaim.audio.reading import read_audio
from declaim.core.speech import Delivery, Floats
from declaim.engine.resynthesis import mel_of, read_mel
from declaim.engine.runtime import Graph
from declaim.engine.vocoders import load_vocoder
from declaim.evaluation.errors import word_errors
from declaim.evaluation.faults import find_faults
from declaim.evaluation.panel import LITERAL
from declaim.importers.checkpoint import Settings
from declaim.importers.importing import import_checkpoint
from declaim.models.storage import build_model, load_model, save_model
from declaim.models.tacotron2.model import Tacotron2
from declaim.render.scheduler import usable_cores
from declaim.render.speech import Speech
from declaim.render.voice import load_voice
from declaim.training.datasets.clips import read_dataset
from declaim.training.presets import new_card
from declaim.voices import Card, Stored, find_vocoder, find_voice
from declaim.voices.card import GRIFFIN_LIM
from declaim.voices.sizes import Tacotron2Sizes, WaveGlowSizes

_FRAMES_A_TOKEN = 5.6
"""LJ Speech's pace."""
_EAGER_PHRASES = 3
_RATE = MelSpec().sample_rate


def published(bench: Bench, arguments: argparse.Namespace) -> None:
    path, spec, rng = bench.material.path, MelSpec(), np.random.default_rng(0)
    clips = read_dataset(path("data/ljspeech"))
    recordings = [read_audio(clip.audio, _RATE) for clip in clips if clip.audio]
    with _imported(path("data/hifigan-lj-v2/generator_v2")) as folder:
        vocoder = load_vocoder(find_vocoder(folder))
        texts = bench.material.harvard()[:50]
        spoken = speak(bench.system(f"clara@{folder}"), texts)
    copies = [Speech(vocoder.vocode(mel_of(each, spec), rng), _RATE) for each in recordings]
    nvidias = vocoder.vocode(read_mel(path("data/tacotron2-outputs/nvidia-mel.npy"), spec), rng)
    (heard,) = bench.judges.transcripts("whisper", [Speech(nvidias, _RATE)])
    errors = word_errors(next(clip.text for clip in clips if clip.name == "LJ001-0015"), heard)
    rows = [
        (
            "Predicted MOS of the LJ Speech clips",
            f"{bench.judges.predicted_mos([Speech(x, _RATE) for x in recordings]):.2f}",
        ),
        ("The same, of their copy synthesis", f"{bench.judges.predicted_mos(copies):.2f}"),
        ("The same, of `clara`'s mels", f"{bench.judges.predicted_mos(spoken):.2f}"),
        ("Word errors in those", f"{bench.judges.word_error_rate('whisper', texts, spoken):.1%}"),
        ("Word errors in `nvidia-mel.npy`", f"{errors.errors} of {errors.words}"),
    ]
    print_table("The published HiFi-GAN V2:", ["Measure", "Result"], rows)


def round_trip(bench: Bench, arguments: argparse.Namespace) -> None:
    stored, rows = find_voice("tacotron2"), []
    model, texts, long = load_model(stored), bench.material.harvard()[:100], endless_sentence(700)
    assert isinstance(model, Tacotron2)
    with tempfile.TemporaryDirectory() as scratch:
        save_as_nvidia(model, stored.card.symbols, checkpoint := Path(scratch, "tacotron2.pt"))
        for int8 in (False, True):
            with _imported(checkpoint, int8) as folder:
                system = bench.system(str(folder))
            speech = system.say(long)
            faults = find_faults(long, bench.judges.transcripts(LITERAL, [speech])[0])
            clips = speak(system, texts)
            rates = (
                bench.judges.word_error_rate(name, texts, clips) for name in ("whisper", LITERAL)
            )
            rows.append(
                [
                    "int8" if int8 else "float32",
                    len(speech.problems),
                    len(faults),
                    *(f"{r:.1%}" for r in rates),
                ]
            )
    header = [
        "Arithmetic",
        "700 characters: problems",
        "Faults heard",
        "Word errors, Whisper",
        "wav2vec2",
    ]
    print_table(
        f"`tacotron2` through NVIDIA's layout, and on {len(texts)} sentences:", header, rows
    )


def speed(bench: Bench, arguments: argparse.Namespace) -> None:
    """At full size, with untrained weights, which take as long as any."""
    threads = arguments.threads or usable_cores()
    torch.set_num_threads(threads)
    script = bench.material.path(ADDRESS).read_text(encoding="utf-8")
    results = {"Tacotron 2, text to mel, batched and in 8 bits": _tacotron2(script, threads)}
    for preset in ("v1", "v2", "v3"):
        results[f"HiFi-GAN {preset.upper()}"] = _vocoder(
            new_card("hifi-gan", None, preset), 430, threads
        )
    glow = Card("", "vocoder", "waveglow", WaveGlowSizes(denoising=0.0), MelSpec(), "", "")
    results["WaveGlow"] = _vocoder(glow, 172, threads)
    rows = [
        [name, *(f"{x:.2f}" for x in (eager, ours, ours / eager))]
        for name, (eager, ours) in results.items()
    ]
    print_table(
        f"Times real time, on {threads} threads:", ["", "Eager PyTorch", "Declaim", "Ratio"], rows
    )


class _Paced:
    """A decoder graph that does all its work, and then is made to read at a speaker's pace."""

    def __init__(self, decoder: Graph) -> None:
        self._decoder, self.shapes, self._own = decoder, decoder.shapes, threading.local()

    def __call__(self, **inputs: Any) -> list[Floats]:
        frames, stop, alignment, *rest = self._decoder(**inputs)
        step = self._own.step = self._own.step + 1 if inputs["previous"].any() else 0
        place, lengths = int(step / _FRAMES_A_TOKEN), inputs["lengths"][:, 0]
        stop[:], alignment[:] = np.where(step + 1 >= _FRAMES_A_TOKEN * lengths, 1, -1), 0
        alignment[np.arange(len(stop)), np.minimum(place, lengths - 1)] = 1
        return [frames, stop, alignment, *rest]


@torch.no_grad()
def _tacotron2(script: str, threads: int) -> tuple[float, float]:
    card = new_card("tacotron2", "location", "paper", mel="compact")
    assert isinstance(card.sizes, Tacotron2Sizes)
    card = replace(
        card, vocoder=GRIFFIN_LIM, max_phones=100, sizes=replace(card.sizes, zoneout=0.0)
    )
    model = build_model(card).eval()
    assert isinstance(model, Tacotron2)
    model.stop_output.bias.fill_(-1e4)
    with _saved(model, card, int8=True) as stored:
        voice = load_voice(stored.folder)
    acoustic = voice.synthesizer.acoustic
    vars(acoustic)["_decoder"] = _Paced(vars(acoustic)["_decoder"])
    frames: list[int] = []

    def ours() -> None:
        requests = [voice.request(each, Delivery()) for each in voice.read(script) if each.words]
        size = acoustic.largest_batch
        batches = (requests[start : start + size] for start in range(0, len(requests), size))
        with ThreadPoolExecutor(threads) as pool:
            for decoded in pool.map(lambda batch: list(acoustic.decode(batch)), batches):
                frames.extend(len(made.mel) for made in decoded)

    seconds, alphabet = timed(ours), card.alphabet()
    texts = [alphabet.ids(alphabet.tokens(each.words)) for each in voice.read(script)][
        :_EAGER_PHRASES
    ]
    counts = [round(_FRAMES_A_TOKEN * len(ids)) for ids in texts]
    eager = timed(
        lambda: [
            model.run_free(torch.tensor(ids)[None], n) for ids, n in zip(texts, counts, strict=True)
        ]
    )
    return sum(counts) * card.mel.frame_seconds / eager, sum(
        frames
    ) * card.mel.frame_seconds / seconds


@torch.no_grad()
def _vocoder(card: Card, frames: int, threads: int) -> tuple[float, float]:
    """Eager PyTorch puts every thread on one sentence, and Declaim one thread on each."""
    model, mel = build_model(card).eval(), np.full((frames, card.mel.bands), -4, np.float32)
    noise = [torch.randn(1, frames * card.mel.hop // 8, 8)] * (card.architecture == "waveglow")
    with _saved(model, card, int8=False) as stored:
        vocode: Callable[..., Floats] = partial(
            load_vocoder(stored).vocode, rng=np.random.default_rng(0)
        )
    runs, seconds = 1 if noise else 3, frames * card.mel.frame_seconds
    eager = timed(lambda: model(torch.tensor(mel)[None], *noise), runs)
    with ThreadPoolExecutor(threads) as pool:
        ours = timed(lambda: list(pool.map(vocode, [mel] * threads)), runs)
    return seconds / eager, threads * seconds / ours


@contextmanager
def _saved(model: nn.Module, card: Card, int8: bool) -> Iterator[Stored]:
    with tempfile.TemporaryDirectory() as folder:
        yield Stored(Path(folder), save_model(model, card, Path(folder), int8=int8))


@contextmanager
def _imported(checkpoint: Path, int8: bool = True) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        import_checkpoint(checkpoint, Path(scratch, "imported"), None, Settings(), int8=int8)
        yield Path(scratch, "imported")


if __name__ == "__main__":
    launch(lambda: run_parts("Imports", __doc__, [published, round_trip, speed]))
