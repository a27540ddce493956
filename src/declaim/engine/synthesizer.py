"""An acoustic model and a vocoder, loaded once for all the voices that use them."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from weakref import WeakValueDictionary

import numpy as np

from declaim.audio.tempo import retime
from declaim.core.speech import Floats, Take
from declaim.engine.acoustic import ROW_GROUP, AcousticModel, Decoded, Request
from declaim.engine.duration.model import DurationModel
from declaim.engine.vocoders import SLOW_VOCODERS, load_vocoder
from declaim.engine.vocoders.source_filter import SourceFilterVocoder
from declaim.text import UNCUT
from declaim.voices import Stored

ENGINE_VERSION = 5
"""Raised whenever the same weights and tokens come to sound different, to outdate cached takes."""
_FADE_SECONDS = 0.008
_AUDIBLE_PEAK = 1e-3

_loaded: "WeakValueDictionary[str, Synthesizer]" = WeakValueDictionary()
_loading = threading.Lock()


def load_synthesizer(model: Stored, vocoder: Stored, device: str, guard: bool) -> "Synthesizer":
    """Load the pair, unless a voice that is still in use has it loaded already."""
    guard = guard or model.card.attention == "duration"
    card = replace(model.card, name="", speakers=())
    identity = repr((ENGINE_VERSION, device, guard, card, vocoder.card))
    with _loading:
        synthesizer = _loaded.get(identity) or Synthesizer(model, vocoder, device, guard, identity)
        _loaded[identity] = synthesizer
    return synthesizer


class Synthesizer:
    """Speaks batches of requests, each with its own speaker. Threads may share it."""

    def __init__(
        self, model: Stored, vocoder: Stored, device: str, guard: bool, identity: str
    ) -> None:
        self.identity = identity
        """All that determines its sound, for the cache's keys."""
        self.card, self.vocoder_card = model.card, vocoder.card
        with ThreadPoolExecutor(1) as other:
            loading = other.submit(load_vocoder, vocoder, device)
            self.acoustic = _load_acoustic_model(model, device, guard)
        self.vocoder = loading.result()
        self.alphabet, self.sample_rate = model.card.alphabet(), model.card.mel.sample_rate
        self.checked_by = self.acoustic.checked_by
        self.max_phones = model.card.max_phones if guard else UNCUT
        self.changes_pitch = isinstance(self.vocoder, SourceFilterVocoder)
        # Where the vocoder takes nearly all the time, large batches only leave threads idle.
        is_slow = vocoder.card.architecture in SLOW_VOCODERS
        self.largest_batch = ROW_GROUP if is_slow else self.acoustic.largest_batch

    def speak(self, requests: Sequence[Request]) -> Iterator[Take]:
        """A take for each request, on the calling thread: decoded together, vocoded in turn."""
        for request, decoded in zip(requests, self.acoustic.decode(requests), strict=True):
            if isinstance(self.vocoder, SourceFilterVocoder):
                samples = self.vocoder.vocode(decoded.mel, request.rng, decoded.semitones)
            else:
                samples = self.vocoder.vocode(decoded.mel, request.rng)
            if decoded.time_map is not None:
                samples = retime(samples, self.sample_rate, *decoded.time_map * self.card.mel.hop)
            yield self._finish(request, decoded, samples * np.float32(10 ** (request.gain_db / 20)))

    def _finish(self, request: Request, decoded: Decoded, samples: Floats) -> Take:
        """Fade the ends of the samples in place, and check that every word can be heard."""
        if not np.isfinite(samples).all():
            samples[:] = 0
        fade = np.linspace(0, 1, min(round(_FADE_SECONDS * self.sample_rate), len(samples) // 2))
        samples[: len(fade)] *= fade
        samples[len(samples) - len(fade) :] *= fade[::-1]
        spans = decoded.word_frames * self.card.mel.hop
        faults = decoded.faults or tuple(
            f'"{word.word}" was given no audible sound'
            for word, (start, end) in zip(request.words, spans.tolist(), strict=True)
            if np.abs(samples[start:end]).max() < _AUDIBLE_PEAK
        )
        if decoded.volume_db is not None:
            samples *= np.repeat(10 ** (decoded.volume_db / 20), self.card.mel.hop)
        return Take(samples, (spans / self.sample_rate).astype(np.float32), faults, decoded.retried)


def _load_acoustic_model(stored: Stored, device: str, guard: bool) -> AcousticModel:
    if stored.card.attention == "duration":
        return DurationModel(stored, device)
    from declaim.engine.attention.model import AttentionModel

    return AttentionModel(stored, device, guard)
