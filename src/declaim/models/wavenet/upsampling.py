"""Three ways from a mel to the conditioning of each sample."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.audio.mel import MelSpec
from declaim.models.layers import ConvNeXt
from declaim.models.pitch_reader import PitchReader, mel_features
from declaim.models.spectra import Envelope
from declaim.voices.sizes import AutoregressiveSizes


class _Learned(nn.Module):
    """Maps a standardised mel, (batch, frames, bands), to (batch, frames * hop, bands)."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, spec: MelSpec) -> None:
        super().__init__()
        self.channels = spec.bands
        self.register_buffer("mean", torch.zeros(spec.bands))
        self.register_buffer("deviation", torch.ones(spec.bands))

    def _image(self, mel: Tensor) -> Tensor:
        """(batch, 1, bands, frames)"""
        return ((mel - self.mean) / self.deviation).transpose(1, 2)[:, None]


class Transposed(_Learned):
    """The paper's: transposed convolutions, here over the mel as an image."""

    def __init__(self, spec: MelSpec, sizes: AutoregressiveSizes) -> None:
        super().__init__(spec)
        bands = 2 * sizes.context + 1
        stages = [
            nn.ConvTranspose2d(1, 1, (bands, scale), (1, scale), (sizes.context, 0))
            for scale in sizes.scales
        ]
        for stage in stages:
            nn.init.constant_(stage.weight, 1 / bands)
            nn.init.zeros_(stage.get_parameter("bias"))
        self.stages = nn.ModuleList(stages)

    def forward(self, mel: Tensor) -> Tensor:
        x = self._image(mel)
        for stage in self.stages:
            x = stage(x).relu()
        return x[:, 0].transpose(1, 2)


class Stretching(nn.ModuleList):
    """Stages that each repeat every frame, and smooth the steps that this leaves."""

    def __init__(self, scales: tuple[int, ...]) -> None:
        super().__init__(
            nn.Conv2d(1, 1, (1, 2 * scale + 1), padding=(0, scale), bias=False) for scale in scales
        )
        self.scales = scales

    def forward(self, x: Tensor) -> Tensor:
        """(batch, bands, frames) to (batch, bands, samples)."""
        x = x[:, None]
        for scale, stage in zip(self.scales, self, strict=True):
            x = stage(functional.interpolate(x, scale_factor=(1, scale)))
        return x[:, 0]


class Smoothed(_Learned):
    """A convolution over frames, and then stages that each repeat and smooth."""

    def __init__(self, spec: MelSpec, sizes: AutoregressiveSizes) -> None:
        super().__init__(spec)
        self.context = sizes.context
        self.entry = nn.Conv1d(spec.bands, spec.bands, 2 * sizes.context + 1, bias=False)
        self.stages = Stretching(sizes.scales)

    def forward(self, mel: Tensor) -> Tensor:
        padded = functional.pad(self._image(mel)[:, 0], (self.context, self.context), "replicate")
        stretched: Tensor = self.stages(self.entry(padded))
        return stretched.transpose(1, 2)


class PitchReading(NamedTuple):
    """What `Pitched` makes of each frame."""

    summary: Tensor
    """(batch, frames, channels)"""
    pitch_logits: Tensor
    voicing_logits: Tensor
    """(batch, frames)"""


class Pitched(nn.Module):
    """A summary of the mel, and the phase of the pitch that is read from it.

    A small network cannot count out a steady period by itself. Told the phase, it need only shape
    each pulse, and folds that are made apart agree on where the pulses fall.
    """

    _SUMMARY, _HARMONICS, _WIDTH = 16, 8, 128

    def __init__(self, spec: MelSpec) -> None:
        super().__init__()
        self.hop, self.channels = spec.hop, self._SUMMARY + 2 * self._HARMONICS
        self.envelope = Envelope(spec)
        self.pitch = PitchReader(spec, self._WIDTH, blocks=2, count=160)
        self.body = ConvNeXt(2 * spec.bands, self._WIDTH, blocks=2)
        self.output = nn.Linear(self._WIDTH, self._SUMMARY + 2 * self._HARMONICS + 1)

    def read(self, mel: Tensor) -> PitchReading:
        features = mel_features(mel, self.envelope(mel))
        outputs = self.output(self.body(features)).float()
        return PitchReading(outputs[..., :-1], self.pitch(features), outputs[..., -1])

    def forward(self, summary: Tensor, cycles: Tensor) -> Tensor:
        """A reading's summary and the phase, (batch, samples), to (batch, samples, channels)."""
        edged = torch.cat([summary[:, :1], summary, summary[:, -1:]], dim=1)[:, :, None]
        ramp = ((torch.arange(self.hop) + 0.5) / self.hop)[:, None]
        between = (edged[:, :-1] + (edged[:, 1:] - edged[:, :-1]) * ramp).flatten(1, 2)
        smooth = between[:, self.hop // 2 : self.hop // 2 - self.hop]
        plain, real, imaginary = torch.split(
            smooth, [self._SUMMARY, self._HARMONICS, self._HARMONICS], -1
        )
        angles = cycles[..., None] * (2 * torch.pi * torch.arange(1, self._HARMONICS + 1))
        cosines, sines = angles.cos(), angles.sin()
        turned = [real * cosines - imaginary * sines, real * sines + imaginary * cosines]
        return torch.cat([plain, *turned], dim=-1)
