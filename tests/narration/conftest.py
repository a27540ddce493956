import hashlib
import time
from collections import deque
from dataclasses import dataclass, field

import numpy as np
import pytest
import soundfile

import declaim
from declaim.core.speech import Take


@dataclass
class ToneVoice:
    """Says each word as a tone, and reads ahead as the engine does."""

    name: str = "low"
    hertz: float = 300.0
    sample_rate: int = 16000
    delay: float = 0.0
    spoken: list = field(default_factory=list)
    streams: int = 0
    max_phones = 200
    checked_by = "durations"

    def take_key(self, phrase, delivery):
        sounds = [(word.phones, word.mark) for word in phrase.words]
        identity = (self.hertz, self.sample_rate, sounds, phrase.speed, delivery)
        return hashlib.sha256(repr(identity).encode()).hexdigest()

    def takes(self, phrases, delivery):
        self.streams += 1
        batch = deque()
        for phrase in phrases:
            batch.append(phrase)
            if len(batch) > 3:
                yield self.take(batch.popleft(), delivery)
        while batch:
            yield self.take(batch.popleft(), delivery)

    def take(self, phrase, delivery):
        time.sleep(self.delay)
        self.spoken.append(phrase.text)
        pace = self.sample_rate / (delivery.speed * phrase.speed)
        sizes = [round(0.03 * len(word.phones) * pace) for word in phrase.words]
        ends = np.cumsum(sizes)
        tone = 0.2 * np.sin(2 * np.pi * self.hertz * np.arange(ends[-1]) / self.sample_rate)
        samples = tone * np.concatenate([np.hanning(size) ** 0.25 for size in sizes])
        times = np.stack([ends - sizes, ends], axis=1) / self.sample_rate
        return Take(samples.astype(np.float32), times.astype(np.float32))


@pytest.fixture
def make_voice():
    return ToneVoice


@pytest.fixture
def voice():
    return ToneVoice()


@pytest.fixture
def write(tmp_path):
    """Writes a text file in the test's folder and returns its path."""

    def write(text, name="script.txt"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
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
