"""How long each phone of a clip lasts."""

import numpy as np

from declaim.audio.resampling import resample
from declaim.core.speech import Floats
from declaim.text import spoken_words
from declaim.training.aligner import Aligner, Utterance, cepstra, state_chain
from declaim.training.alignment import segments
from declaim.training.features import BASE_MEL, analyse


def phone_seconds(samples: Floats, sample_rate: int, text: str) -> Floats:
    """(phones,): how long the bundled aligner finds each phone of `text` to last in `samples`."""
    spec, words = BASE_MEL, spoken_words(text)
    mel = analyse(resample(samples, sample_rate, spec.sample_rate)).mel
    utterance = Utterance(cepstra(mel), state_chain(words))
    phones, _ = segments(words, utterance, next(Aligner.load().align([utterance])))
    return np.concatenate(phones).astype(np.float32) * np.float32(spec.frame_seconds)
