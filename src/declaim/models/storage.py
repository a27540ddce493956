"""Between models in memory and voice folders."""

from dataclasses import replace
from pathlib import Path

from torch import nn

from declaim.models.export import export
from declaim.models.hifigan.generator import HifiGan
from declaim.models.non_attentive.model import NonAttentiveTacotron
from declaim.models.source_filter import SourceFilter
from declaim.models.tacotron2.model import Tacotron2
from declaim.models.transformer.model import Transformer
from declaim.models.waveglow import WaveGlow
from declaim.models.wavenet.model import WaveNet
from declaim.models.weights import load_weights
from declaim.voices import Card, Stored, sizes
from declaim.voices.card import WEIGHTS_FILE, write_card


def build_model(card: Card) -> nn.Module:
    """The model that a card describes, untrained."""
    symbols, spec = len(card.symbols), card.mel
    match card.sizes:
        case sizes.DurationSizes():
            return NonAttentiveTacotron(symbols, spec, card.sizes)
        case sizes.Tacotron2Sizes():
            return Tacotron2(symbols, spec, card.sizes, forward=card.attention == "forward")
        case sizes.TransformerSizes():
            return Transformer(symbols, spec, card.sizes)
        case sizes.SourceFilterSizes():
            return SourceFilter(spec, card.sizes)
        case sizes.WaveNetSizes():
            return WaveNet(spec, card.sizes)
        case sizes.HifiGanSizes():
            return HifiGan(spec, card.sizes)
        case sizes.WaveGlowSizes():
            return WaveGlow(spec, card.sizes)
    raise TypeError(f"{card.architecture} has no network")


def load_model(stored: Stored) -> nn.Module:
    model = build_model(stored.card)
    load_weights(model, stored.folder / WEIGHTS_FILE)
    return model.eval()


def save_model(model: nn.Module, card: Card, folder: Path, *, int8: bool = True) -> Card:
    folder.mkdir(parents=True, exist_ok=True)
    card = replace(card, files=export(model, folder, int8=int8))
    write_card(card, folder)
    return card
