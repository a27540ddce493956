"""Finished programmes: speech under music, retailers' levels, and read-along books."""

import argparse
import re
import shutil
import subprocess
import tempfile
import zipfile
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate, groupby
from pathlib import Path

import numpy as np

import declaim
from benchmarks.harness.bench import Bench, launch, run_parts
from benchmarks.harness.markdown import met, print_table
from benchmarks.harness.material import ADDRESS
from declaim.audio.reading import mixed_down, read_channels
from declaim.errors import MissingExtraError, UsageError
from declaim.output.report import Report
from declaim.render.speech import Speech

_SENTENCES = 100
_MARGIN_SECONDS = 0.2
_RETAIL = {"bitrate": 192, "loudness": -19, "peak": -3, "head_silence": 1, "tail_silence": 3}


def music(bench: Bench, arguments: argparse.Namespace) -> None:
    if not arguments.music:
        raise UsageError("name a piece of music with --music")
    texts, rows = bench.material.harvard()[:_SENTENCES], []
    starts = list(accumulate(len(text) + 2 for text in texts))
    for name, bed in (("Without music", None), ("With music", arguments.music)):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "a.mp3")
            report = _narrate("\n\n".join(texts), path, music=bed)
            (channels, rate), levels = read_channels(path), _levels(path)
        samples, clips = mixed_down(channels), []
        for _, group in groupby(report.words, lambda word: bisect(starts, word.span[0])):
            words = list(group)
            start, end = max(words[0].start - _MARGIN_SECONDS, 0), words[-1].end + _MARGIN_SECONDS
            clips.append(Speech(samples[round(start * rate) : round(end * rate)], rate))
        rows.append(
            [name, f"{bench.judges.word_error_rate('wav2vec2', texts, clips):.1%}", *levels]
        )
    header = ["", "Word errors, wav2vec2", "LUFS", "True peak, dB"]
    print_table(f"{len(texts)} Harvard sentences, to MP3:", header, rows)


def retail(bench: Bench, _: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.mp3")
        _narrate("\n\n".join(bench.material.alice()[:5]), path, room_tone=True, **_RETAIL)
        (channels, rate), (_lufs, peak) = read_channels(path), _levels(path)
    halves = channels[: len(channels) // (rate // 2) * (rate // 2)].reshape(-1, rate // 2)
    powers = np.mean(halves**2, axis=1)
    rms, floor = 10 * np.log10([powers.mean(), powers.min()])
    row = [
        f"{rms:.1f}",
        peak,
        f"{floor:.1f}",
        met(-23 <= rms <= -18 and peak <= -3 and floor <= -60),
    ]
    print_table("Five paragraphs, in dB:", ["RMS", "True peak", "Noise floor", "Met"], [row])


def read_along(bench: Bench, _: argparse.Namespace) -> None:
    if not (checker := shutil.which("epubcheck")):
        raise MissingExtraError("this needs Debian's epubcheck; install it")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder, "a.epub")
        for source in map(bench.material.path, ("data/texts/alice.epub", ADDRESS)):
            starts = np.array([word.start for word in declaim.narrate(source, book).words])
            with zipfile.ZipFile(book) as archive:
                smil = b"".join(archive.read(x) for x in archive.namelist() if x.endswith(".smil"))
            clocks = np.array(re.findall(rb'clipBegin="(\d+):(\d+):([\d.]+)', smil), float)
            worst = max(np.abs(starts - begin).min() for begin in clocks @ [3600, 60, 1])
            checked = subprocess.run(["java", "-jar", checker, book], capture_output=True)
            rows.append(
                [source.name, len(clocks), round(1000 * worst), met(not checked.returncode)]
            )
    print_table("To EPUB:", ["Source", "Clips", "Most ms from a word's start", "EPUBCheck"], rows)


def _narrate(text: str, path: Path, **options: object) -> Report:
    path.with_suffix(".txt").write_text(text, encoding="utf-8", newline="\n")
    return declaim.narrate(path.with_suffix(".txt"), path, **options)  # type: ignore[arg-type]


def _levels(path: Path) -> tuple[float, float]:
    """Loudness and true peak, as FFmpeg finds them."""
    meter = ["-af", "ebur128=peak=true:framelog=verbose", "-f", "null", "-"]
    log = subprocess.run(["ffmpeg", "-nostdin", "-i", path, *meter], capture_output=True).stderr
    lufs, peak = (float(re.findall(rf"\s{x}: +(\S+)", log.decode())[-1]) for x in ("I", "Peak"))
    return lufs, peak


def main(argv: Sequence[str] | None = None) -> int:
    def add_options(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--music", type=Path, metavar="FILE")

    return run_parts("Programmes", __doc__, [music, retail, read_along], add_options, argv)


if __name__ == "__main__":
    launch(main)
