import json
import re
import shutil
import subprocess

import numpy as np
import pytest

from declaim.audio.loudness import loudness

RATE = 22050


@pytest.fixture(scope="session")
def buzz():
    """Six seconds like speech at -20 LUFS, with its high crest: ringing pulses, hiss and rests."""
    random = np.random.default_rng(0)
    time = np.arange(6 * RATE) / RATE
    cycles = np.cumsum(105 + 25 * np.sin(2 * time)) / RATE
    pulses = np.diff(np.floor(cycles), prepend=0)
    ringing = sum(np.cos(2 * np.pi * formant * time[:200]) for formant in (600, 1400, 2700))
    voiced = np.convolve(pulses, ringing * np.exp(-400 * time[:200]))[: len(time)]
    syllables = np.sin(2 * np.pi * 2.1 * time)
    hiss = 0.1 * np.convolve(random.standard_normal(len(time)), [0.5, 0.5, -0.5, -0.5], "same")
    sound = voiced * np.maximum(syllables + 0.5, 0) + hiss * np.maximum(-syllables - 0.5, 0)
    sound *= (time % 3 < 2.4) * (1 + 0.3 * np.sin(5 * time))
    return (sound * 10 ** ((-20 - loudness(sound, RATE)) / 20)).astype(np.float32)


class FFmpeg:
    """An independent reader of what is written."""

    def levels(self, path):
        """Loudness and true peak."""
        meter = "ebur128=peak=true:framelog=verbose"
        command = ["ffmpeg", "-nostdin", "-i", path, "-vn", "-af", meter, "-f", "null", "-"]
        log = subprocess.run(command, capture_output=True, check=True).stderr.decode()
        return tuple(float(re.findall(rf"{key}: +(\S+)", log)[-1]) for key in (" I", "Peak"))

    def probe(self, path):
        shown = ["-show_format", "-show_streams", "-show_chapters"]
        command = ["ffprobe", "-v", "error", "-of", "json", *shown, path]
        result = subprocess.run(command, capture_output=True, check=True)
        assert not result.stderr
        return json.loads(result.stdout)


@pytest.fixture(scope="session")
def ffmpeg():
    if not (shutil.which("ffmpeg") and shutil.which("ffprobe")):
        pytest.skip("needs the ffmpeg and ffprobe programs")
    return FFmpeg()
