"""A small network that stands in for Kokoro's waveform generator, and gives mels and no samples.

The generator is six sevenths of Kokoro's work, and all that it says is settled before it runs.
These mels, called sketches, have the teacher's timing, tune and envelope, but not its texture.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from declaim.core.speech import Floats
from declaim.errors import AudioError
from declaim.models.layers import ConvNeXt, zeroed
from declaim.models.spectra import Envelope, HarmonicComb
from declaim.training.batches import stacked
from declaim.training.features import BASE_MEL, Features, load_features
from declaim.training.objectives.base import Losses, Objective, Preview, mean_terms
from recipes.teachers.kokoro import Decoding, Kokoro

_FEATURES, _TIMBRE, _WIDTH, _BLOCKS = 512, 128, 256, 3
_CROPS, _CROP_FRAMES = 32, 48
_LOWEST_HZ, _QUIETEST = 50.0, -10.5
_AUDIBLE, _MARGIN_FRAMES = 1e-5, 8


class MelHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.envelope, self.comb = Envelope(BASE_MEL), HarmonicComb(BASE_MEL)
        self.entry = nn.Linear(_FEATURES + 2, _WIDTH)
        self.style = zeroed(nn.Linear(_TIMBRE, 2 * _WIDTH))
        self.body = ConvNeXt(_WIDTH, _WIDTH, _BLOCKS)
        self.output = zeroed(nn.Linear(_WIDTH, 2 * BASE_MEL.bands + 2))

    def forward(self, frames: Tensor, timbre: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From `mel_rate_frames` and (batch, 128): the mel, log pitch and the logit of voicing."""
        gain, shift = self.style(5 * timbre)[:, None].chunk(2, dim=-1)
        outputs = self.output(self.body(self.entry(frames) * (1 + gain) + shift))
        level, depth = outputs[..., :-2].chunk(2, dim=-1)
        log_pitch = frames[..., -1:] + 5 + 0.1 * outputs[..., -2:-1]
        mel = 3 * level - 5 + depth * self.comb(log_pitch.detach())
        return mel, log_pitch[..., 0], outputs[..., -1]

    @torch.no_grad()
    def sketch(self, decoding: Decoding) -> Features:
        """Trimmed as a recording is. It has no samples, and no phase."""
        outputs = self(*stacked([(mel_rate_frames(decoding), decoding.timbre)]))
        mel, log_pitch, logit = (each[0].cpu().numpy() for each in outputs)
        power = np.exp(2 * mel).sum(axis=1)
        audible = np.flatnonzero(power > _AUDIBLE * power.mean())
        kept = slice(max(0, audible[0] - _MARGIN_FRAMES), audible[-1] + 1 + _MARGIN_FRAMES)
        voiced = logit[kept] > 0
        hz = np.exp(_bridged(log_pitch[kept], voiced))
        return Features(np.zeros(0, np.int16), mel[kept], hz, voiced, hz, voiced, np.zeros(0))


def mel_rate_frames(decoding: Decoding) -> Floats:
    """(frames, 514): the features, whether there is a pitch, and its log less 5."""
    voiced, count = decoding.hz > _LOWEST_HZ, len(decoding.hz)
    pitch = _bridged(np.log(decoding.hz.clip(_LOWEST_HZ)), voiced) - 5
    rows = np.column_stack([decoding.features, voiced, pitch])
    step = BASE_MEL.frame_seconds * Kokoro.frame_rate
    places = ((np.arange(int(count / step)) + 0.5) * step - 0.5).clip(0, count - 1)
    before, after = rows[np.floor(places).astype(int)], rows[np.ceil(places).astype(int)]
    return np.asarray(before + (after - before) * (places % 1)[:, None], np.float32)


def _bridged(log_pitch: Floats, voiced: NDArray[np.bool_]) -> Floats:
    """Straight lines across the unvoiced frames, as the pitch tracker draws them."""
    if not voiced.any():
        raise AudioError("the clip has no pitch")
    bridged = np.interp(np.arange(len(voiced)), np.flatnonzero(voiced), log_pitch[voiced])
    return np.asarray(bridged, np.float32)


def save_inputs(decoding: Decoding, start: int, features: Path) -> None:
    """Keep the head's inputs beside the features of a recording whose first frame was `start`."""
    frames = mel_rate_frames(decoding)[start:].astype(np.float16)
    save_file({"frames": frames, "timbre": decoding.timbre}, features.with_suffix(".inputs"))


class MelHeadObjective(Objective[MelHead]):
    """Learns from the recordings that have their inputs beside them."""

    rate = 2e-3

    def __init__(self, inputs: Sequence[Path]) -> None:
        super().__init__(MelHead())
        clips = [clip for clip in map(_pair, inputs) if len(clip[1]) >= _CROP_FRAMES]
        self._held_out = clips[::25]
        del clips[::25]
        self._clips = clips

    def losses(self, draw: int, rng: np.random.Generator, progress: float) -> Losses:
        return Losses(_terms(self.model, self._clips, rng))

    def validate(self, model: MelHead) -> dict[str, float]:
        rng = np.random.default_rng(0)
        return mean_terms(_terms(model, self._held_out, rng) for _ in range(6))

    def preview(self, model: MelHead) -> Preview:
        timbre, frames, *_ = stacked(self._held_out[:1])
        return Preview(model(frames.float(), timbre)[0][0].cpu().numpy())


_Pair = tuple[np.ndarray, ...]


def _pair(path: Path) -> _Pair:
    """The timbre, and then for each frame the inputs, mel, pitch and voicing."""
    inputs, wanted = load_file(path), load_features(path.with_suffix(""))
    count = min(len(inputs["frames"]), len(wanted.mel))
    parts = inputs["frames"], wanted.mel, wanted.hz, wanted.voiced
    return inputs["timbre"], *(part[:count] for part in parts)


def _terms(model: MelHead, clips: Sequence[_Pair], rng: np.random.Generator) -> dict[str, Tensor]:
    lengths = np.array([len(clip[1]) for clip in clips])
    rows = []
    for index in rng.choice(len(clips), _CROPS, p=lengths / lengths.sum()):
        start = rng.integers(lengths[index] - _CROP_FRAMES + 1)
        timbre, *parts = clips[index]
        rows.append([timbre, *(part[start : start + _CROP_FRAMES] for part in parts)])
    timbres, frames, mel, hz, voiced = stacked(rows)
    made, log_pitch, logit = model(frames.float(), timbres)
    mel = mel.clamp(min=_QUIETEST)
    return {
        "envelope": functional.l1_loss(model.envelope(made), model.envelope(mel)),
        "mel": 0.3 * functional.l1_loss(made, mel),
        "pitch": 2 * ((log_pitch - hz.log()).abs() * (0.2 + voiced)).mean(),
        "voicing": 0.1 * functional.binary_cross_entropy_with_logits(logit, voiced.float()),
    }
