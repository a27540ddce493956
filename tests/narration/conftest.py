import time
from dataclasses import dataclass, field

import numpy as np
import pytest
import soundfile

import declaim
from declaim.core.speech import Take
from declaim.text.alphabet import Alphabet
from declaim.text.tokens import SYMBOLS


@dataclass(eq=False)
class ToneSynthesizer:
    """Says each word as a tone, whose frequency is the speaker vector."""

    sample_rate: int
    delay: float
    spoken: list = field(default_factory=list)
    alphabet = Alphabet(SYMBOLS, "phonemes")
    max_phones, largest_batch, checked_by, changes_pitch = 200, 32, "durations", True

    @property
    def identity(self):
        return self.sample_rate

    def speak(self, requests):
        return map(self.take, requests)

    def take(self, request):
        time.sleep(self.delay)
        self.spoken.append(" ".join(word.word for word in request.words))
        pace, (hertz,) = self.sample_rate / request.speed, request.speaker
        sizes = [round(0.03 * len(word.phones) * pace) for word in request.words]
        ends = np.cumsum(sizes)
        tone = 0.2 * np.sin(2 * np.pi * hertz * np.arange(ends[-1]) / self.sample_rate)
        samples = tone * np.concatenate([np.hanning(size) ** 0.25 for size in sizes])
        times = np.stack([ends - sizes, ends], axis=1) / self.sample_rate
        return Take(samples.astype(np.float32), times.astype(np.float32))


def tone_voice(name="low", hertz=300, sample_rate=16000, delay=0.0):
    return declaim.Voice(name, ToneSynthesizer(sample_rate, delay), np.float32([hertz]))


@pytest.fixture
def make_voice():
    return tone_voice


@pytest.fixture
def voice():
    return tone_voice()


@pytest.fixture
def write(tmp_path):
    """Writes a text file in the test's folder and returns its path."""

    def write(text, name="script.txt"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
        return path

    return write


@pytest.fixture
def narrate(tmp_path, write, voice):
    """Narrates text with the tone voice, into the test's folder."""

    def narrate(text, output="out.wav", **options):
        return declaim.narrate(write(text), tmp_path / output, **{"voice": voice, **options})

    return narrate


@pytest.fixture
def book():
    return (
        "Chapter 1. The Harbour\n\nThe boats came in at dusk. Nobody had paid the $5 toll.\n\n"
        "It rained all night.\n\n"
        "Chapter 2. The Hill\n\nWe climbed until noon, and then we slept.\n\n"
        "Chapter 3. Home\n\nThe kettle was still warm.\n"
    )


@pytest.fixture
def pitch_of():
    """The strongest frequency of a file between two times."""

    def pitch_of(path, start, end):
        samples, rate = soundfile.read(path)
        piece = samples[round(start * rate) : round(end * rate)]
        return np.abs(np.fft.rfft(piece, rate)).argmax()

    return pitch_of
