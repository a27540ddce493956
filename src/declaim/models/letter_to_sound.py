"""Guesses a word's sound from its spelling: each letter gives no phone, one, or two."""

from torch import Tensor, nn

STRESS_LEVELS = 3


class LetterToSound(nn.Module):
    """A bidirectional LSTM that labels all letters at once, so that it always ends."""

    def __init__(self, letters: int, sounds: int, width: int = 128, dropout: float = 0.1) -> None:
        super().__init__()
        self.embedding = nn.Embedding(letters, width // 2)
        self.lstm = nn.LSTM(width // 2, width, num_layers=2, bidirectional=True, dropout=dropout)
        self.hidden = nn.Sequential(nn.Dropout(dropout), nn.Linear(2 * width, 2 * width), nn.ReLU())
        self.sound = nn.Linear(2 * width, sounds)
        self.stress = nn.Linear(2 * width, STRESS_LEVELS)

    def forward(self, letters: Tensor) -> tuple[Tensor, Tensor]:
        """(length, words) indices to logits (length, words, sounds) and (length, words, 3)."""
        features = self.hidden(self.lstm(self.embedding(letters))[0])
        return self.sound(features), self.stress(features)
