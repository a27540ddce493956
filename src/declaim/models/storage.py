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
from declaim.models.wavernn.model import WaveRNN
from declaim.models.weights import load_weights
from declaim.voices import Card, Stored, sizes
from declaim.voices.card import WEIGHTS_FILE, write_card

_VECTOR_DIGITS = 4


def build_model(card: Card) -> nn.Module:
    """The model that a card describes, untrained."""
    symbols, spec = len(card.symbols), card.mel
    match card.sizes:
        case sizes.DurationSizes():
            return _duration_model(card, card.sizes)
        case sizes.Tacotron2Sizes():
            return Tacotron2(symbols, spec, card.sizes, forward=card.attention == "forward")
        case sizes.TransformerSizes():
            return Transformer(symbols, spec, card.sizes)
        case sizes.SourceFilterSizes():
            return SourceFilter(spec, card.sizes)
        case sizes.WaveNetSizes():
            return WaveNet(spec, card.sizes)
        case sizes.WaveRNNSizes():
            return WaveRNN(spec, card.sizes)
        case sizes.HifiGanSizes():
            return HifiGan(spec, card.sizes)
        case sizes.WaveGlowSizes():
            return WaveGlow(spec, card.sizes)
    raise TypeError(f"{card.architecture} has no network")


def _duration_model(card: Card, shape: sizes.DurationSizes) -> NonAttentiveTacotron:
    counts = len(card.speakers), len(card.languages)
    model = NonAttentiveTacotron(len(card.symbols), card.mel, shape, *counts)
    for index, speaker in enumerate(card.speakers):
        if speaker.vector:
            model.speakers.set_vector(index, speaker.vector)
    return model


def load_model(stored: Stored) -> nn.Module:
    model = build_model(stored.card)
    load_weights(model, stored.folder / WEIGHTS_FILE)
    return model.eval()


def save_model(model: nn.Module, card: Card, folder: Path, *, int8: bool = True) -> Card:
    folder.mkdir(parents=True, exist_ok=True)
    card = replace(card, files=export(model, folder, int8=int8))
    if isinstance(model, NonAttentiveTacotron) and card.takes_speaker:
        speakers = (
            replace(speaker, vector=tuple(round(value, _VECTOR_DIGITS) for value in vector))
            for speaker, vector in zip(card.speakers, model.speaker_vectors().tolist(), strict=True)
        )
        card = replace(card, speakers=tuple(speakers))
    write_card(card, folder)
    return card
