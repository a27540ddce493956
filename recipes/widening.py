"""Turns a duration voice of format 2 into a model that can learn more speakers and languages."""

from dataclasses import replace
from pathlib import Path

import torch
from torch.nn.utils.fusion import fuse_conv_bn_weights

from declaim.core.arpabet import to_arpabet
from declaim.core.phonemes import PHONEMES
from declaim.models.storage import build_model, load_model, save_model
from declaim.training.presets import new_card
from declaim.voices import Stored
from declaim.voices.card import GRIFFIN_LIM
from declaim.voices.speakers import Speaker
from recipes.speakers import LANGUAGES

_NORM_PARTS = ("running_mean", "running_var", "weight", "bias")


def widen(voice: Stored, folder: Path) -> Stored:
    """Write a model that speaks like `voice`. A new phoneme starts as the nearest English one."""
    card = new_card("tacotron2", "duration", "compact")
    card = replace(card, name="widened", speakers=(Speaker("widened"),), languages=LANGUAGES)
    model, old = build_model(card), load_model(voice).state_dict()
    for layer in range(len(model.get_submodule("encoder.norms"))):  # type: ignore[arg-type]
        mean, variance, gain, shift = (old[f"encoder.norms.{layer}.{p}"] for p in _NORM_PARTS)
        weight, bias = (f"encoder.convolutions.{layer}.{part}" for part in ("weight", "bias"))
        old[weight], old[bias] = fuse_conv_bn_weights(
            old[weight], old[bias], mean, variance, 1e-5, gain, shift
        )
    nearest = (to_arpabet((s,), "")[0] if s in PHONEMES else s for s in card.symbols)
    rows = torch.tensor([voice.card.symbols.index(symbol) for symbol in nearest])
    old["encoder.embedding.weight"] = old["encoder.embedding.weight"][rows]
    old["speakers.centres"] = old["centre"][None]
    model.load_state_dict(old, strict=False)
    return Stored(folder, save_model(model, replace(card, vocoder=GRIFFIN_LIM), folder))
