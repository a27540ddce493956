"""A neural source-filter vocoder that works at the frame rate.

It reads the pitch from the mel, and predicts how to filter two sources: the harmonics of that
pitch, and white noise. No network runs at the sample rate, which is why it is fast.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.audio.excitation import FILTERS_PER_FRAME, OVERLAP, OVERLAP_GAIN, filter_size
from declaim.audio.mel import MelSpec, bands_to_bins
from declaim.models.layers import ConvNeXt, zeroed
from declaim.models.pitch_reader import PitchReader, mel_features
from declaim.models.post_filter import PostFilter
from declaim.models.spectra import Envelope
from declaim.voices.sizes import SourceFilterSizes

BEND_UNIT = 0.03


class Filters(NamedTuple):
    """Each (batch, frames * FILTERS_PER_FRAME, bins): a complex gain, and a real one for noise."""

    real: Tensor
    imaginary: Tensor
    noise: Tensor


class SourceFilter(nn.Module):
    spread: Tensor
    window: Tensor

    def __init__(self, spec: MelSpec, sizes: SourceFilterSizes) -> None:
        super().__init__()
        self.spec, self.sizes = spec, sizes
        size = filter_size(spec.hop)
        self.bins = size // 2 + 1
        self.envelope = Envelope(spec)
        self.pitch = PitchReader(spec, sizes.pitch_width, sizes.pitch_blocks, sizes.pitch_classes)
        self.body = ConvNeXt(2 * spec.bands, sizes.width, sizes.blocks)
        self.outputs = nn.ModuleList(
            zeroed(nn.Linear(sizes.width, FILTERS_PER_FRAME * self.bins)) for _ in range(4)
        )
        self.bend_output = zeroed(nn.Linear(sizes.width, 1))
        self.post_filter = PostFilter(self.bins, spec.sample_rate)
        spread = torch.tensor(bands_to_bins(spec, size)).repeat(1, FILTERS_PER_FRAME)
        self.register_buffer("spread", spread, persistent=False)
        self.register_buffer("window", torch.hann_window(size), persistent=False)

    def forward(self, mel: Tensor, *, post_filter: bool = False) -> tuple[Tensor, Tensor, Filters]:
        """(batch, frames, bands) to pitch logits, a bend (batch, frames) and filters.

        The bend is added to the log pitch. It is how the fundamental's phase hurries and lags
        around consonants, which the filters' phases count on.
        """
        envelope = self.envelope(mel)
        features = mel_features(mel, envelope)
        hidden = self.body(features)
        gain, real, imaginary, noise = (output(hidden).float() for output in self.outputs)
        with torch.autocast(mel.device.type, enabled=False):
            # The mel already says how loud each bin is, so the network only corrects it.
            level = envelope @ self.spread
        parts = (level + gain, real + 1, imaginary, level + noise - 1.5)
        gain, real, imaginary, noise = (part.reshape(mel.shape[0], -1, self.bins) for part in parts)
        if post_filter:
            gain, noise = self.post_filter(gain, noise)
        gain = gain.exp() / (real * real + imaginary * imaginary + 1e-3).sqrt()
        filters = Filters(gain * real, gain * imaginary, noise.exp())
        return self.pitch(features), BEND_UNIT * self.bend_output(hidden).float()[..., 0], filters

    def voiced_part(self, filters: Filters, harmonics: Tensor) -> Tensor:
        """Filter the harmonic source's spectra, (batch, filter frames, bins), into samples."""
        return self._overlap_add(torch.complex(filters.real, filters.imaginary) * harmonics)

    def noise_part(self, filters: Filters, noise: Tensor) -> Tensor:
        """Filter the noise source's spectra into samples, (batch, frames * hop)."""
        shaped = torch.view_as_real(noise) * filters.noise[..., None]
        return self._overlap_add(torch.view_as_complex(shaped))

    def _overlap_add(self, spectra: Tensor) -> Tensor:
        frames = torch.fft.irfft(spectra) * (self.window / OVERLAP_GAIN)
        parts = frames.chunk(OVERLAP, dim=-1)
        shifted = [functional.pad(p, (0, 0, i, OVERLAP - 1 - i)) for i, p in enumerate(parts)]
        margin = (OVERLAP - 1) * parts[0].shape[-1] // 2
        return sum(shifted[1:], shifted[0]).flatten(1)[:, margin:-margin]
