"""Between models in memory and voice folders."""

from dataclasses import replace
from pathlib import Path

from declaim.models.export import export
from declaim.models.source_filter import SourceFilter
from declaim.models.tacotron2.model import Tacotron2
from declaim.models.weights import load_weights
from declaim.voices import Card, Stored
from declaim.voices.card import WEIGHTS_FILE, write_card
from declaim.voices.sizes import Tacotron2Sizes


def build_model(card: Card) -> Tacotron2 | SourceFilter:
    """The model that a card describes, untrained."""
    if isinstance(card.sizes, Tacotron2Sizes):
        return Tacotron2(len(card.symbols), card.mel, card.sizes)
    return SourceFilter(card.mel, card.sizes)


def load_model(stored: Stored) -> Tacotron2 | SourceFilter:
    model = build_model(stored.card)
    load_weights(model, stored.folder / WEIGHTS_FILE)
    return model.eval()


def save_model(
    model: Tacotron2 | SourceFilter, card: Card, folder: Path, *, int8: bool = True
) -> Card:
    folder.mkdir(parents=True, exist_ok=True)
    card = replace(card, files=export(model, folder, int8=int8))
    write_card(card, folder)
    return card
