"""The models that can be trained from nothing, at their published sizes and at a CPU's."""

from dataclasses import replace

from declaim.audio.mel import PAPER_MEL, MelSpec
from declaim.errors import UsageError
from declaim.text.alphabet import CHARACTERS
from declaim.text.tokens import IPA_SYMBOLS, SYMBOLS
from declaim.voices import Card
from declaim.voices.card import VOCODER_FOLDER, VOICE_MODELS
from declaim.voices.sizes import (
    AutoregressiveSizes,
    DurationSizes,
    HifiGanSizes,
    Sizes,
    SourceFilterSizes,
    Tacotron2Sizes,
    TransformerSizes,
    WaveNetSizes,
    WaveRNNSizes,
)
from declaim.voices.speakers import Speaker

_PAPER_WAVENET = WaveNetSizes(
    layers=30,
    cycle=10,
    residual=512,
    gate=512,
    skip=256,
    upsampling="transposed",
    scales=(15, 20),
    prediction_order=0,
)
_HIFI_GAN_V1 = HifiGanSizes(channels=512)
PRESETS: dict[str, dict[str, Sizes]] = {
    "duration": {"compact": DurationSizes(speaker=64)},
    "tacotron2": {
        "compact": Tacotron2Sizes(),
        "paper": Tacotron2Sizes(
            embedding=512,
            prenet=256,
            attention_lstm=1024,
            attention=128,
            location_filters=32,
            decoder_lstm=1024,
            frames_per_step=1,
            postnet=512,
            dropout=0.5,
            zoneout=0.1,
        ),
    },
    "transformer": {
        "compact": TransformerSizes(),
        "paper": TransformerSizes(
            embedding=512,
            encoder_channels=512,
            prenet=256,
            width=512,
            heads=8,
            encoder_layers=6,
            encoder_hidden=2048,
            encoder_norms_first=False,
            decoder_layers=6,
            decoder_hidden=2048,
            decoder_norms_first=False,
            frames_per_step=1,
            postnet=512,
            dropout=0.5,
        ),
    },
    "source-filter": {"compact": SourceFilterSizes()},
    "wavenet": {
        "compact": WaveNetSizes(),
        "paper": _PAPER_WAVENET,
        "paper-24": replace(_PAPER_WAVENET, layers=24, cycle=6),
        "paper-12": replace(_PAPER_WAVENET, layers=12, cycle=6),
    },
    "wavernn": {
        "compact": WaveRNNSizes(),
        "paper": WaveRNNSizes(
            896, 448, "dual-softmax", upsampling="transposed", scales=(15, 20), prediction_order=0
        ),
    },
    "hifi-gan": {
        "compact": HifiGanSizes(),
        "paper": _HIFI_GAN_V1,
        "v1": _HIFI_GAN_V1,
        "v2": HifiGanSizes(),
        "v3": HifiGanSizes(
            256, (8, 8, 4), (16, 16, 8), (3, 5, 7), ((1, 2), (2, 6), (3, 12)), paired=False
        ),
    },
}
_FIXED_HOP = ("duration", "source-filter", "hifi-gan")


def new_card(model: str, attention: str | None, preset: str, mel: str | None = None) -> Card:
    """An untrained model. `mel` is "paper" or "compact"; by default it goes with the preset."""
    family = "duration" if attention == "duration" else model
    if preset not in PRESETS[family]:
        known = ", ".join(PRESETS[family])
        raise UsageError(f"a {family} model has no preset {preset}; choose {known}")
    if mel == "paper" and family in _FIXED_HOP:
        raise UsageError(f"a {family} model cannot use the paper's mel; leave out --mel")
    is_papers = (mel or preset).startswith("paper") and family not in _FIXED_HOP
    spec, sizes = PAPER_MEL if is_papers else MelSpec(), PRESETS[family][preset]
    if isinstance(sizes, AutoregressiveSizes) and sizes.scales and not is_papers:
        sizes = replace(sizes, scales=(16, 16))
    if model not in VOICE_MODELS:
        return Card("", "vocoder", model, sizes, spec, "", "")
    card = Card("", "voice", model, sizes, spec, "", "", attention, SYMBOLS, VOCODER_FOLDER)
    if family == "duration":
        return replace(card, symbols=IPA_SYMBOLS, speakers=(Speaker(""),))
    return replace(card, symbols=CHARACTERS, reads="characters") if family == "tacotron2" else card
