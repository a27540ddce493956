"""The post-net that turns the decoder's envelope and pitch into a mel with sharp harmonics."""

import torch
from torch import Tensor, nn

from declaim.audio.mel import MelSpec
from declaim.models.layers import ConvNeXt, zeroed
from declaim.models.spectra import HarmonicComb
from declaim.voices.sizes import DurationSizes


class HarmonicPostNet(nn.Module):
    """Mixes a comb at the pitch with a smooth spectrum, and predicts the level of each."""

    def __init__(self, spec: MelSpec, sizes: DurationSizes) -> None:
        super().__init__()
        self.comb = HarmonicComb(spec)
        inputs = 2 * spec.bands + sizes.detail + sizes.noise
        self.body = ConvNeXt(inputs, sizes.postnet, sizes.postnet_blocks)
        self.output = zeroed(nn.Linear(sizes.postnet, 2 * spec.bands))

    def forward(
        self,
        envelope: Tensor,
        log_pitch: Tensor,
        detail: Tensor,
        noise: Tensor,
        mask: Tensor | None,
    ) -> Tensor:
        """What to add to the envelope, (batch, frames, bands), in natural logs.

        The inputs are (batch, frames, ...) of bands, 1, detail and noise.
        """
        comb = self.comb(log_pitch)
        hidden = self.body(torch.cat([envelope, 0.5 * comb, detail, 0.3 * noise], dim=-1), mask)
        voiced, unvoiced = self.output(hidden).float().chunk(2, dim=-1)
        return torch.log((voiced + comb - 0.5).exp() + (unvoiced - 1.5).exp())
