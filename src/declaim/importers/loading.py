"""From a checkpoint of any known origin to one of Declaim's own models."""

import json
import math
import re
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from torch import nn

from declaim.audio.mel import MelSpec, parse_mel
from declaim.core.inputs import read_text_file
from declaim.errors import UsageError
from declaim.importers import espnet, hifigan, tacotron2, waveglow, wavenet, wavernn
from declaim.importers.checkpoint import Checkpoint, Conversion, Settings
from declaim.importers.heads import find_heads
from declaim.models.storage import build_model
from declaim.models.transformer.model import Transformer
from declaim.voices import Card
from declaim.voices.sizes import AutoregressiveSizes, HifiGanSizes, parse_sizes

_ORIGINS = (tacotron2, espnet, hifigan, waveglow, wavenet, wavernn)
_JSON_LIST = re.compile(r'\s*\[\s*"[^\r\n]')


class Imported(NamedTuple):
    card: Card
    model: nn.Module
    notes: list[str]
    """Its origin, and all that the file could not tell."""


def load_checkpoint(path: Path, settings: Settings) -> Imported:
    checkpoint = Checkpoint(path, settings)
    origin = next((each for each in _ORIGINS if each.recognises(checkpoint)), None)
    if origin is None:
        raise checkpoint.refusal(
            "its layout is unknown; Declaim reads Tacotron 2, Transformer TTS, HiFi-GAN, "
            "WaveGlow, WaveNet and WaveRNN"
        )
    try:
        conversion: Conversion = origin.convert(checkpoint)
        card = _with_settings(conversion.card, settings)
        _check(checkpoint, card, conversion)
        model = build_model(card).eval()
        counters = {k: v for k, v in model.state_dict().items() if k.endswith("batches_tracked")}
        model.load_state_dict(conversion.weights | counters)
    except (ValueError, TypeError, LookupError, ArithmeticError, RuntimeError) as error:
        cause = " ".join(str(error).split("\n")[:2][-1].split())[:200].rstrip(".")
        raise checkpoint.refusal(f"its weights and settings do not agree ({cause})") from error
    if isinstance(model, Transformer):
        find_heads(model, card.alphabet())

    notes = [f"{path.name} is {conversion.origin}", *conversion.notes]
    notes.append("mel: " + ", ".join(f"{key}={value}" for key, value in asdict(card.mel).items()))
    if card.symbols:
        notes.append(f"symbols: {len(card.symbols)}, read as {card.reads}")
    data = f"Not stated. Imported from {path.name}, which is {conversion.origin}."
    return Imported(replace(card, data=data, licence="Not stated."), model, notes)


def _with_settings(card: Card, settings: Settings) -> Card:
    card = replace(card, mel=_changed_mel(card.mel, settings), reads=settings.reads or card.reads)
    if settings.symbols is None:
        return card
    text = read_text_file(settings.symbols)
    # The line that holds only a space is a symbol too.
    symbols = json.loads(text) if _JSON_LIST.match(text) else filter(None, text.splitlines())
    return replace(card, symbols=tuple(map(str, symbols)))


def _changed_mel(spec: MelSpec, settings: Settings) -> MelSpec:
    fields: dict[str, Any] = asdict(spec)
    try:
        for name, value in settings.mel.items():
            fields[name] = type(fields[name])(value)
        return parse_mel(fields)
    except (KeyError, ValueError) as error:
        if not settings.mel:
            raise
        known = ", ".join(asdict(spec))
        raise UsageError(f"--mel is not valid ({error}); set one of {known}") from error


def _check(checkpoint: Checkpoint, card: Card, conversion: Conversion) -> None:
    checkpoint.check_all_taken()
    assert card.sizes
    parse_sizes(type(card.sizes), asdict(card.sizes))
    if card.kind == "voice":
        rows = len(conversion.weights["encoder.embedding.weight"])
        if rows != len(card.symbols):
            raise checkpoint.refusal(f"it has {rows} symbols, so list that many with --symbols")
        if missing := card.alphabet().missing():
            lacking = " ".join(missing[:5])
            raise checkpoint.refusal(f"its symbols lack {lacking}, so set --reads or --symbols")
    if isinstance(card.sizes, HifiGanSizes | AutoregressiveSizes):
        stages = card.sizes.strides if isinstance(card.sizes, HifiGanSizes) else card.sizes.scales
        if (hop := math.prod(stages)) != card.mel.hop:
            raise checkpoint.refusal(f"it makes {hop} samples a frame, so set --mel hop={hop}")
