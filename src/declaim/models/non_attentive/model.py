"""The whole acoustic model: encoder, prosody, duration attention, decoder and post-net."""

import torch
from torch import Tensor, nn

from declaim.audio.mel import MelSpec
from declaim.models.non_attentive.conditioning import Conditioning, SpeakerTable
from declaim.models.non_attentive.decoder import DurationAttention, DurationDecoder
from declaim.models.non_attentive.postnet import HarmonicPostNet
from declaim.models.non_attentive.prosody import DROPOUT, ProsodyPredictor
from declaim.models.tacotron2.encoder import Tacotron2Encoder
from declaim.voices.sizes import MEL_UNIT, PITCH_UNIT, DurationSizes


class NonAttentiveTacotron(nn.Module):
    """A `speaker` is a batch of speaker vectors, (batch, speaker + bands + 1).

    Each is an embedding and then a centre: the speaker's mean envelope and, last, log pitch.
    """

    centre: Tensor
    """The one speaker's centre, in a model that has no table of speakers: (bands + 1,)."""
    unit: Tensor
    liveliness: Tensor
    """Restores the spread of pitch that predicting its mean takes away: (1,)."""

    def __init__(
        self,
        symbols: int,
        spec: MelSpec,
        sizes: DurationSizes,
        speakers: int,
        languages: int,
    ) -> None:
        super().__init__()
        self.spec, self.sizes = spec, sizes
        self.encoder = Tacotron2Encoder(symbols, sizes, DROPOUT)
        self.prosody = ProsodyPredictor(sizes)
        self.attention = DurationAttention(sizes)
        self.decoder = DurationDecoder(spec.bands, sizes)
        self.postnet = HarmonicPostNet(spec, sizes)
        if sizes.speaker:
            self.speakers = SpeakerTable(speakers, spec.bands, sizes)
            self.conditioning = Conditioning(languages, sizes)
        else:
            self.register_buffer("centre", torch.zeros(spec.bands + 1))
        self.register_buffer("liveliness", torch.ones(1))
        unit = torch.tensor([MEL_UNIT] * spec.bands + [PITCH_UNIT])
        self.register_buffer("unit", unit, persistent=False)

    def speaker_vectors(self) -> Tensor:
        """Those of the speakers that it knows: (speakers, speaker + bands + 1)."""
        return self.speakers.vectors() if self.sizes.speaker else self.centre[None]

    def known_centres(self) -> Tensor:
        """(speakers, bands + 1), to be set in place."""
        return self.speakers.centres if self.sizes.speaker else self.centre[None]

    def centre_of(self, speaker: Tensor) -> Tensor:
        """(batch, 1, bands + 1)"""
        return speaker[:, None, self.sizes.speaker :]

    def encode(
        self, tokens: Tensor, speaker: Tensor, language: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Encodings, log frame counts (batch, tokens), and tone (batch, tokens, 2)."""
        embedding, offsets = speaker[:, : self.sizes.speaker], None
        if self.sizes.speaker:
            offsets = self.conditioning.offsets(embedding, language)
        embedded, encoded = self.encoder(tokens, mask, offsets)
        encodings = encoded + 0.3 * embedded
        if self.sizes.speaker:
            encodings = self.conditioning.styled(encodings, embedding)
        prosody = self.prosody(encodings, mask)
        return encodings, prosody[..., 0], prosody[..., 1:]

    def standardise(self, envelope: Tensor, hz: Tensor, speaker: Tensor) -> Tensor:
        """(batch, frames, bands) and (batch, frames) to the decoder's frames."""
        natural = torch.cat([envelope, hz.log()[..., None]], dim=-1)
        return (natural - self.centre_of(speaker)) / self.unit

    def render(
        self,
        frames: Tensor,
        detail: Tensor,
        noise: Tensor,
        speaker: Tensor,
        mask: Tensor | None = None,
    ) -> Tensor:
        """The decoder's frames to a mel, (batch, frames, bands)."""
        natural = frames * self.unit + self.centre_of(speaker)
        residual: Tensor = self.postnet(frames[..., :-1], natural[..., -1:], detail, noise, mask)
        return natural[..., :-1] + residual
