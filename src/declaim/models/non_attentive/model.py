"""The whole acoustic model: encoder, prosody, duration attention, decoder and post-net."""

import torch
from torch import Tensor, nn

from declaim.audio.mel import MelSpec
from declaim.models.non_attentive.decoder import DurationAttention, DurationDecoder
from declaim.models.non_attentive.postnet import HarmonicPostNet
from declaim.models.non_attentive.prosody import DROPOUT, ProsodyPredictor
from declaim.models.tacotron2.encoder import Tacotron2Encoder
from declaim.voices.sizes import MEL_UNIT, PITCH_UNIT, DurationSizes


class NonAttentiveTacotron(nn.Module):
    centre: Tensor
    """The speaker's mean envelope and, last, log pitch: (bands + 1,)."""
    unit: Tensor
    liveliness: Tensor
    """Restores the spread of pitch that predicting its mean takes away: (1,)."""

    def __init__(self, symbols: int, spec: MelSpec, sizes: DurationSizes) -> None:
        super().__init__()
        self.spec, self.sizes = spec, sizes
        self.encoder = Tacotron2Encoder(symbols, sizes, DROPOUT)
        self.prosody = ProsodyPredictor(sizes)
        self.attention = DurationAttention(sizes)
        self.decoder = DurationDecoder(spec.bands, sizes)
        self.postnet = HarmonicPostNet(spec, sizes)
        self.register_buffer("centre", torch.zeros(spec.bands + 1))
        self.register_buffer("liveliness", torch.ones(1))
        unit = torch.tensor([MEL_UNIT] * spec.bands + [PITCH_UNIT])
        self.register_buffer("unit", unit, persistent=False)

    def encode(self, tokens: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """Encodings, log frame counts (batch, tokens), and tone (batch, tokens, 2)."""
        embedded, encoded = self.encoder(tokens, mask)
        encodings = encoded + 0.3 * embedded
        prosody = self.prosody(encodings, mask)
        return encodings, prosody[..., 0], prosody[..., 1:]

    def standardise(self, envelope: Tensor, hz: Tensor) -> Tensor:
        """(batch, frames, bands) and (batch, frames) to the decoder's frames."""
        return (torch.cat([envelope, hz.log()[..., None]], dim=-1) - self.centre) / self.unit

    def render(
        self, frames: Tensor, detail: Tensor, noise: Tensor, mask: Tensor | None = None
    ) -> Tensor:
        """The decoder's frames to a mel, (batch, frames, bands)."""
        natural = frames * self.unit + self.centre
        residual: Tensor = self.postnet(frames[..., :-1], natural[..., -1:], detail, noise, mask)
        return natural[..., :-1] + residual
