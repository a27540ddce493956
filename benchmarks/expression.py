"""Whether stress and questions are heard, what they cost, and how clear fast speech stays."""

import argparse
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.harness.bench import BUNDLED, Bench, launch, run_parts
from benchmarks.harness.intonation import FRAMES_A_SECOND, semitones, voiced_semitones
from benchmarks.harness.markdown import met, print_table
from benchmarks.prosody import final_pitch
from declaim.cli.options import positive_integer
from declaim.evaluation.panel import LITERAL, TITLES
from declaim.evaluation.sentences import read_sentences
from declaim.render.speech import Speech
from declaim.render.voice import Voice, load_voice

_QUESTIONS = Path(__file__).with_name("questions.txt")
_JOINED = 15
"""Sentences in a clip for Whisper, which takes as long over one as over a full window."""

Pairs = tuple[list[str], list[Speech], list[Speech]]
"""Texts, and their speech without and with an edit."""


def intonation(bench: Bench, arguments: argparse.Namespace) -> None:
    rows = []
    for voice in _voices(arguments):
        texts, plain, stressed = _stress_pairs(voice, bench, arguments)
        spans = [_chosen_word(index, text) for index, text in enumerate(texts)]
        gains = np.subtract(list(map(_peak, stressed, spans)), list(map(_peak, plain, spans)))
        gains = gains[~np.isnan(gains)]
        _, flat, asked = _question_pairs(voice, bench, None)
        before, after = (np.array([_ending(clip) for clip in clips]) for clips in (flat, asked))
        rows.append([
            voice.name,
            f"{np.median(gains):+.1f}",
            f"{(gains >= 2.5).sum()} of {len(gains)}",
            f"{np.median(before):+.1f} to {np.median(after):+.1f}",
            f"{(after >= 2).sum()} of {len(after)}",
            met(bool(np.median(gains) >= 2.5 and np.mean(after >= 2) >= 0.85)),
        ])  # fmt: skip
    header = ["Voice", "Stressed word's peak", "By 2.5 or more"]
    header += ["Question's end over its median", "By 2 or more", "Met"]
    print_table("Median changes of pitch, in semitones:", header, rows)


def cost(bench: Bench, arguments: argparse.Namespace) -> None:
    rows = []
    for voice in _voices(arguments):
        for edit, (texts, *both) in (
            ("Stress", _stress_pairs(voice, bench, arguments)),
            ("Question", _question_pairs(voice, bench, arguments.sentences)),
        ):
            mos = [bench.judges.predicted_mos(clips) for clips in both]
            errors = [bench.judges.word_error_rate(LITERAL, texts, clips) for clips in both]
            verdict = met(mos[0] - mos[1] <= 0.1 and errors[1] - errors[0] <= 0.01)
            figures = "{:.2f} to {:.2f}".format(*mos), "{:.1%} to {:.1%}".format(*errors)
            rows.append([voice.name, edit, *figures, verdict])
    header = ["Voice", "Edit", "Distill-MOS", f"Word errors by {TITLES[LITERAL]}", "Met"]
    print_table(f"Without and with each edit, on {arguments.sentences} sentences:", header, rows)


def fast(bench: Bench, arguments: argparse.Namespace) -> None:
    sentences, rows = bench.material.harvard()[: arguments.sentences], []
    texts = [" ".join(sentences[at : at + _JOINED]) for at in range(0, len(sentences), _JOINED)]
    for voice in _voices(arguments):
        plain = [voice.say(text) for text in texts]
        for speed in arguments.speeds:
            ours = [voice.say(text, speed=speed) for text in texts]
            both = ours, [_atempo(clip, speed) for clip in plain]
            for judge in ("whisper", LITERAL):
                own, other = (bench.judges.word_error_rate(judge, texts, clips) for clips in both)
                rates = f"{own:.1%}", f"{other:.1%}"
                rows.append([voice.name, f"{speed:g}", TITLES[judge], *rates, met(own < other)])
    header = ["Voice", "Speed", "Recogniser", "`--speed`", "FFmpeg's `atempo`", "Met"]
    print_table(f"Word errors on {len(sentences)} Harvard sentences:", header, rows)


def _voices(arguments: argparse.Namespace) -> Iterator[Voice]:
    return (load_voice(name, threads=arguments.threads) for name in arguments.voices)


def _chosen_word(index: int, text: str) -> tuple[int, int]:
    """The span of a word of three letters or more; its place differs from sentence to sentence."""
    words = list(re.finditer(r"(?<![\w'-])[A-Za-z][a-z]{2,}(?![\w'-])", text))
    return words[index % len(words)].span()


def _stress_pairs(voice: Voice, bench: Bench, arguments: argparse.Namespace) -> Pairs:
    texts, stressed = bench.material.harvard()[: arguments.sentences], []
    for index, text in enumerate(texts):
        start, end = _chosen_word(index, text)
        stressed.append(voice.say(f"{text[:start]}_{text[start:end]}_{text[end:]}"))
    return texts, [voice.say(text) for text in texts], stressed


def _question_pairs(voice: Voice, bench: Bench, count: int | None) -> Pairs:
    texts = [sentence.text for sentence in read_sentences(_QUESTIONS)]
    if bench.material.tuning:
        texts = [text.removesuffix(".") + "?" for text in bench.material.harvard()]
    with (
        patch("declaim.engine.duration.prosody.express", lambda *given: given[2:]),
        patch("declaim.engine.duration.model.question_rises", lambda *given: given[3]),
    ):
        flat = [voice.say(text) for text in texts[:count]]
    return texts[:count], flat, [voice.say(text) for text in texts[:count]]


def _peak(speech: Speech, span: tuple[int, int]) -> float:
    """The 90th percentile of the word's pitch, so that one stray frame does not count."""
    word = next(word for word in speech.words if word.span[1] >= span[1])
    start, end = (round(time * FRAMES_A_SECOND) for time in (word.start, word.end))
    pitch = semitones(speech)[start:end]
    return np.nan if np.isnan(pitch).all() else float(np.nanpercentile(pitch, 90))


def _ending(speech: Speech) -> float:
    return final_pitch(speech) - float(np.median(voiced_semitones(speech)))


def _atempo(speech: Speech, speed: float) -> Speech:
    """Above 2 the filter skips samples, so FFmpeg's manual advises a chain of two."""
    chain = f"atempo={speed}" if speed <= 2 else ",".join([f"atempo={speed**0.5}"] * 2)
    command = f"ffmpeg -v error -f f32le -ar {speech.sample_rate} -i - -af {chain} -f f32le -"
    done = subprocess.run(
        command.split(), input=speech.samples.tobytes(), stdout=subprocess.PIPE, check=True
    )
    return replace(speech, samples=np.frombuffer(done.stdout, np.float32).copy())


def _add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--voices", nargs="+", default=BUNDLED, metavar="NAME|FOLDER")
    parser.add_argument("--speeds", nargs="+", type=float, default=(1.5, 2, 3), metavar="FACTOR")
    parser.add_argument(
        "--sentences", type=positive_integer, default=15, metavar="N", help="default: 15"
    )


def main(argv: Sequence[str] | None = None) -> int:
    return run_parts("Expression", __doc__, [intonation, cost, fast], _add_options, argv)


if __name__ == "__main__":
    launch(main)
