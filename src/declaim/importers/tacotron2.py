"""Tacotron 2 from NVIDIA, its torch.hub variant, SpeechBrain and torchaudio: one layout."""

import math
from dataclasses import replace
from string import ascii_lowercase, ascii_uppercase

from torch import Tensor

from declaim.audio.mel import MelSpec
from declaim.core.arpabet import PHONES, VOWELS
from declaim.importers.checkpoint import Checkpoint, Conversion
from declaim.text.alphabet import CHARACTERS
from declaim.voices import Card
from declaim.voices.sizes import Tacotron2Sizes

NVIDIA_MEL = MelSpec(framing="centred")
WAVERNN_MEL = MelSpec(22050, 2048, 1100, 275, 80, 40.0, 11025.0, "centred")
LJ_SPEECH_PHONES = 100
"""About the most in a clip of LJ Speech, from which most published voices learned."""

_ARPABET = tuple("@" + phone for phone in sorted([*PHONES, *VOWELS]))
_MARKS, _LETTERS = CHARACTERS[:12], (*ascii_uppercase, *ascii_lowercase)
NVIDIA_SYMBOLS = (*_MARKS, *_LETTERS, *_ARPABET)
_TABLES = {
    148: (NVIDIA_SYMBOLS, "characters"),
    149: ((*"_~", *_LETTERS, *"!'(),-.:;? ", *_ARPABET), "characters"),
    38: (CHARACTERS, "characters"),
    96: ((*_MARKS, *_ARPABET), "unstressed-arpabet"),
}
_LSTM_PARTS = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
_ATTENTION = "decoder.attention_layer."


def recognises(checkpoint: Checkpoint) -> bool:
    return "decoder.attention_rnn.weight_ih" in checkpoint


def names(sizes: Tacotron2Sizes) -> dict[str, str]:
    """Declaim's name for each of torchaudio's layers, or for each weight of its LSTMs."""
    table = {
        "embedding": "encoder.embedding",
        _ATTENTION + "query_layer": "attention.query",
        _ATTENTION + "memory_layer": "attention.key",
        _ATTENTION + "v": "attention.score",
        _ATTENTION + "location_layer.location_conv": "attention.filters",
        _ATTENTION + "location_layer.location_dense": "attention.location",
        "decoder.linear_projection": "frame_output",
        "decoder.gate_layer": "stop_output",
    }
    for index in range(sizes.prenet_layers):
        table[f"decoder.prenet.layers.{index}"] = f"prenet.layers.{index}"
    for part, count in ("encoder", sizes.encoder_convolutions), ("postnet", sizes.postnet_layers):
        for index in range(count):
            table[f"{part}.convolutions.{index}.0"] = f"{part}.convolutions.{index}"
            table[f"{part}.convolutions.{index}.1"] = f"{part}.norms.{index}"
    for part in _LSTM_PARTS:
        table[f"encoder.lstm.{part}_l0"] = f"encoder.lstm.forwards.{part}_l0"
        table[f"encoder.lstm.{part}_l0_reverse"] = f"encoder.lstm.backwards.{part}_l0"
        table[f"decoder.attention_rnn.{part}"] = f"attention_lstm.lstm.{part}_l0"
        table[f"decoder.decoder_rnn.{part}"] = f"decoder_lstm.lstm.{part}_l0"
    return table


def convert(checkpoint: Checkpoint) -> Conversion:
    origin = _origin(checkpoint)
    checkpoint.rename(r"\.(linear_layer|conv)\.", ".")
    bands = checkpoint.shape("postnet.convolutions.0.0.weight")[1]
    rows, sizes = checkpoint.shape("embedding.weight")[0], _sizes(checkpoint, bands)
    weights: dict[str, Tensor] = {}
    for theirs, ours in names(sizes).items():
        is_weight = ours.endswith("_l0")
        weights |= {ours: checkpoint.take(theirs)} if is_weight else checkpoint.layer(theirs, ours)
    threshold = dict(checkpoint.container.get("config") or {}).get("gate_threshold", 0.5)
    weights["stop_output.bias"] -= math.log(threshold / (1 - threshold))

    spec = WAVERNN_MEL if "wavernn" in checkpoint.path.name.lower() else NVIDIA_MEL
    spec = replace(spec, bands=bands, high_hz=11025.0 if rows == 149 else spec.high_hz)
    symbols, reads = _TABLES.get(rows, ((), "characters"))
    card = Card("", "voice", "tacotron2", sizes, spec, "", "", "location", symbols)
    return Conversion(origin, replace(card, reads=reads, max_phones=LJ_SPEECH_PHONES), weights)


def _origin(checkpoint: Checkpoint) -> str:
    if "decoder.gate_layer.weight" in checkpoint:
        return "torchaudio's Tacotron 2"
    if "config" in checkpoint.container:
        return "NVIDIA's Tacotron 2 (torch.hub)"
    return ("NVIDIA's" if "state_dict" in checkpoint.container else "SpeechBrain's") + " Tacotron 2"


def _sizes(checkpoint: Checkpoint, bands: int) -> Tacotron2Sizes:
    shape = checkpoint.shape
    filters, _, reach = shape(_ATTENTION + "location_layer.location_conv.weight")
    postnet, _, postnet_kernel = shape("postnet.convolutions.0.0.weight")
    return Tacotron2Sizes(
        embedding=shape("embedding.weight")[1],
        encoder_convolutions=checkpoint.count("encoder.convolutions.{}.0.weight"),
        encoder_kernel=shape("encoder.convolutions.0.0.weight")[2],
        prenet=shape("decoder.prenet.layers.0.weight")[0],
        prenet_layers=checkpoint.count("decoder.prenet.layers.{}.weight"),
        attention_lstm=shape("decoder.attention_rnn.weight_hh")[1],
        attention=shape(_ATTENTION + "v.weight")[1],
        location_filters=filters,
        location_kernel=reach,
        decoder_lstm=shape("decoder.decoder_rnn.weight_hh")[1],
        frames_per_step=shape("decoder.linear_projection.weight")[0] // bands,
        postnet=postnet,
        postnet_layers=checkpoint.count("postnet.convolutions.{}.0.weight"),
        postnet_kernel=postnet_kernel,
        dropout=0.5,
    )
