"""The voice folder's format, and the bundled voices."""

from declaim.voices.card import Card
from declaim.voices.finding import (
    DEFAULT_VOICE,
    Stored,
    default_voice,
    find_vocoder,
    find_voice,
    list_voices,
)

__all__ = [
    "DEFAULT_VOICE",
    "Card",
    "Stored",
    "default_voice",
    "find_vocoder",
    "find_voice",
    "list_voices",
]
