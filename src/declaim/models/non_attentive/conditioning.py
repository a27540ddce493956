"""What tells one model who is speaking, and in which language."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from declaim.models.layers import zeroed
from declaim.voices.sizes import DurationSizes


class SpeakerTable(nn.Module):
    """The known speakers' vectors. A voice's card stores them, and the weights file does not."""

    centres: Tensor
    """Each speaker's mean envelope and, last, log pitch: (speakers, bands + 1)."""

    def __init__(self, speakers: int, bands: int, sizes: DurationSizes) -> None:
        super().__init__()
        self.embedding = nn.Parameter(0.7 * torch.randn(speakers, sizes.speaker))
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
    """Adds the language and the speaker to the encoder's input, and styles its output.

    It starts by changing nothing. Language 0 is any that the model has not learned.
    """

    def __init__(self, languages: int, sizes: DurationSizes) -> None:
        super().__init__()
        self.language_embedding = nn.Embedding(languages + 1, sizes.embedding)
        nn.init.zeros_(self.language_embedding.weight)
        self.entry = zeroed(nn.Linear(sizes.speaker, sizes.embedding))
        self.style = zeroed(nn.Linear(sizes.speaker, 2 * sizes.embedding))

    def offsets(self, embedding: Tensor, language: Tensor) -> Tensor:
        """(batch, 1, embedding), from a (batch, speaker) embedding and (batch,) languages."""
        offsets: Tensor = self.entry(embedding) + self.language_embedding(language)
        return offsets[:, None]

    def styled(self, encodings: Tensor, embedding: Tensor) -> Tensor:
        """(batch, tokens, embedding), with the speaker's gain and shift of each channel."""
        style: Tensor = self.style(embedding).float()[:, None]
        gain, shift = style.chunk(2, dim=-1)
        return encodings * (1 + gain) + shift
