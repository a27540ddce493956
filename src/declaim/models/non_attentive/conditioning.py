"""What tells one model who is speaking, and in which language."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from declaim.core.phonemes import STRESSES, without_stress
from declaim.models.layers import zeroed
from declaim.voices.sizes import DurationSizes


class SpeakerTable(nn.Module):
    """The known speakers' vectors. A voice's card stores them, and the weights file does not."""

    centres: Tensor
    """Each speaker's mean envelope and, last, log pitch: (speakers, bands + 1)."""

    def __init__(self, speakers: int, bands: int, sizes: DurationSizes) -> None:
        super().__init__()
        self.embedding = nn.Parameter(0.1 * torch.randn(speakers, sizes.speaker))
        self.register_buffer("centres", torch.zeros(speakers, bands + 1))

    def vectors(self) -> Tensor:
        """(speakers, speaker + bands + 1): each embedding, and then its centre."""
        return torch.cat([self.embedding, self.centres], dim=1)

    @torch.no_grad()
    def set_vector(self, index: int, vector: Sequence[float]) -> None:
        width = self.embedding.shape[1]
        self.embedding[index] = torch.tensor(vector[:width])
        self.centres[index] = torch.tensor(vector[width:])


class Conditioning(nn.Module):
    """Adds stress, language and speaker to the encoder's input, and styles its output.

    A vowel has one embedding whatever its stress, so that its rare stresses learn from the rest.
    Language 0 is any that the model has not learned.
    """

    unstressed: Tensor
    """(symbols,): the index of each symbol's unstressed form."""
    stresses: Tensor

    def __init__(self, symbols: Sequence[str], languages: int, sizes: DurationSizes) -> None:
        super().__init__()
        bare = [without_stress(symbol) for symbol in symbols]
        stresses = [STRESSES.index(s.removesuffix(b)) for s, b in zip(symbols, bare, strict=True)]
        unstressed = torch.tensor([symbols.index(symbol) for symbol in bare])
        self.register_buffer("unstressed", unstressed, persistent=False)
        self.register_buffer("stresses", torch.tensor(stresses), persistent=False)
        self.stress_embedding = nn.Embedding(len(STRESSES), sizes.embedding)
        self.language_embedding = nn.Embedding(languages + 1, sizes.embedding)
        nn.init.normal_(self.stress_embedding.weight, std=0.5)
        nn.init.zeros_(self.language_embedding.weight)
        self.entry = nn.Linear(sizes.speaker, sizes.embedding)
        self.style = zeroed(nn.Linear(sizes.speaker, 2 * sizes.embedding))

    def offsets(self, tokens: Tensor, embedding: Tensor, language: Tensor) -> Tensor:
        """(batch, tokens, embedding), from a (batch, speaker) embedding and (batch,) languages."""
        phrase: Tensor = self.entry(embedding) + self.language_embedding(language)
        stress: Tensor = self.stress_embedding(self.stresses[tokens])
        return stress + phrase[:, None]

    def styled(self, encodings: Tensor, embedding: Tensor) -> Tensor:
        """(batch, tokens, embedding), with the speaker's gain and shift of each channel."""
        style: Tensor = self.style(embedding).float()[:, None]
        gain, shift = style.chunk(2, dim=-1)
        return encodings * (1 + gain) + shift
