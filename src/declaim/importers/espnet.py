"""Transformer TTS from ESPnet2."""

from dataclasses import replace
from typing import Any

import torch
import yaml
from torch import Tensor

from declaim.audio.mel import MelSpec
from declaim.importers.checkpoint import Checkpoint, Conversion
from declaim.importers.statistics import read_statistics
from declaim.importers.tacotron2 import LJ_SPEECH_PHONES
from declaim.voices import Card
from declaim.voices.sizes import TransformerSizes

_PROJECTIONS = {"q": "query", "k": "key", "v": "value", "out": "merge"}
_PRENET = "encoder.embed.0.0"


def recognises(checkpoint: Checkpoint) -> bool:
    return "tts.feat_out.weight" in checkpoint or "tts.dec.feat_out.weight" in checkpoint


def convert(checkpoint: Checkpoint) -> Conversion:
    if "tts.dec.feat_out.weight" in checkpoint:
        raise checkpoint.refusal("it is ESPnet2's Tacotron 2, whose decoder is not NVIDIA's")
    config = checkpoint.config("config.yaml", parse=yaml.safe_load)
    if not config and not checkpoint.settings.symbols:
        raise checkpoint.refusal("its symbols are in its config.yaml, so name that with --config")
    checkpoint.rename(r"^tts\.", "")
    checkpoint.discard("criterion.")
    checkpoint.discard("feats_extract.")
    bands = checkpoint.shape("postnet.postnet.0.0.weight")[1]
    sizes = _sizes(checkpoint, bands, heads=dict(config.get("tts_conf") or {}).get("aheads", 4))
    weights = _encoder(checkpoint, sizes) | _decoder(checkpoint, sizes)
    weights["mean"], weights["deviation"] = _statistics(checkpoint, bands)

    symbols = tuple(map(str, config.get("token_list", ())))
    spec = _mel(dict(config.get("feats_extract_conf") or {}), bands)
    card = Card("", "voice", "transformer", sizes, spec, "", "", "multi-head", symbols)
    reads = "characters" if config.get("token_type") == "char" else "arpabet"
    card = replace(card, reads=reads, max_phones=LJ_SPEECH_PHONES)
    return Conversion("ESPnet2's Transformer TTS", card, weights, (f"heads: {sizes.heads}",))


def _sizes(checkpoint: Checkpoint, bands: int, heads: int) -> TransformerSizes:
    shape, width = checkpoint.shape, checkpoint.shape("feat_out.weight")[1]
    convolutions = checkpoint.count(_PRENET + ".convs.{}.0.weight")
    channels, embedding, kernel = (
        shape(_PRENET + ".convs.0.0.weight") if convolutions else (width, width, 5)
    )
    hidden, _, hidden_kernel = (*shape("encoder.encoders.0.feed_forward.w_1.weight"), 1)[:3]
    postnet, _, postnet_kernel = shape("postnet.postnet.0.0.weight")
    if width % heads:
        raise checkpoint.refusal(f"its width of {width} cannot have {heads} heads")
    return TransformerSizes(
        embedding=embedding,
        encoder_convolutions=convolutions,
        encoder_channels=channels,
        encoder_kernel=kernel,
        prenet=shape("decoder.embed.0.0.prenet.0.0.weight")[0],
        prenet_layers=checkpoint.count("decoder.embed.0.0.prenet.{}.0.weight"),
        width=width,
        heads=heads,
        encoder_layers=checkpoint.count("encoder.encoders.{}.norm1.weight"),
        encoder_hidden=hidden,
        encoder_hidden_kernel=hidden_kernel,
        encoder_norms_first="encoder.after_norm.weight" in checkpoint,
        decoder_layers=checkpoint.count("decoder.decoders.{}.norm1.weight"),
        decoder_hidden=shape("decoder.decoders.0.feed_forward.w_1.weight")[0],
        decoder_norms_first="decoder.after_norm.weight" in checkpoint,
        frames_per_step=shape("feat_out.weight")[0] // bands,
        postnet=postnet,
        postnet_layers=checkpoint.count("postnet.postnet.{}.0.weight"),
        postnet_kernel=postnet_kernel,
        dropout=0.5,
    )


def _encoder(checkpoint: Checkpoint, sizes: TransformerSizes) -> dict[str, Tensor]:
    weights = _stack(
        checkpoint, "encoder.encoders", "encoder.", sizes.encoder_layers, ["self_attn"]
    )
    for name in [name for name in weights if name.endswith(("widen.weight", "narrow.weight"))]:
        weights[name] = weights[name].reshape(*weights[name].shape[:2], -1)
    if not sizes.encoder_convolutions:
        return weights | checkpoint.layer("encoder.embed.0", "encoder.embedding")
    weights |= checkpoint.layer(_PRENET + ".embed", "encoder.embedding")
    weights |= checkpoint.layer("encoder.embed.0.1", "encoder.projection")
    return weights | _convolutions(
        checkpoint, _PRENET + ".convs", "encoder", sizes.encoder_convolutions
    )


def _decoder(checkpoint: Checkpoint, sizes: TransformerSizes) -> dict[str, Tensor]:
    attentions = ["self_attn", "src_attn"]
    weights = _stack(checkpoint, "decoder.decoders", "", sizes.decoder_layers, attentions)
    for index in range(sizes.prenet_layers):
        weights |= checkpoint.layer(f"decoder.embed.0.0.prenet.{index}.0", f"prenet.layers.{index}")
    weights |= checkpoint.layer("decoder.embed.0.1", "projection")
    weights |= checkpoint.layer("feat_out", "frame_output")
    weights |= checkpoint.layer("prob_out", "stop_output")
    heads = sizes.decoder_layers * sizes.heads
    weights |= {"diagonality": torch.zeros(heads), "follows": torch.ones(heads, dtype=torch.bool)}
    return weights | _convolutions(checkpoint, "postnet.postnet", "postnet", sizes.postnet_layers)


def _stack(
    checkpoint: Checkpoint, theirs: str, ours: str, count: int, attentions: list[str]
) -> dict[str, Tensor]:
    """The positions, layers and last normalisation of the encoder or the decoder."""
    side = theirs.split(".")[0]
    weights = {f"{ours}positions.scale": checkpoint.take(f"{side}.embed.1.alpha").reshape(1)}
    if f"{side}.after_norm.weight" in checkpoint:
        weights |= checkpoint.layer(f"{side}.after_norm", f"{ours}norm")
    parts = {"feed_forward.w_1": "widen", "feed_forward.w_2": "narrow"}
    parts |= {f"norm{at + 1}": f"norms.{at}" for at in range(len(attentions) + 1)}
    for attention, name in zip(attentions, ["attention", "text_attention"], strict=False):
        parts |= {f"{attention}.linear_{key}": f"{name}.{own}" for key, own in _PROJECTIONS.items()}
    for index in range(count):
        for part, own in parts.items():
            weights |= checkpoint.layer(f"{theirs}.{index}.{part}", f"{ours}layers.{index}.{own}")
    return weights


def _convolutions(checkpoint: Checkpoint, theirs: str, ours: str, count: int) -> dict[str, Tensor]:
    weights: dict[str, Tensor] = {}
    for index in range(count):
        kernel = checkpoint.take(f"{theirs}.{index}.0.weight")
        name = f"{ours}.convolutions.{index}"
        weights |= {f"{name}.weight": kernel, f"{name}.bias": torch.zeros(len(kernel))}
        weights |= checkpoint.layer(f"{theirs}.{index}.1", f"{ours}.norms.{index}")
    return weights


def _statistics(checkpoint: Checkpoint, bands: int) -> tuple[Tensor, Tensor]:
    given = checkpoint.settings.statistics
    if "normalize.mean" in checkpoint and not given:
        return checkpoint.take("normalize.mean"), checkpoint.take("normalize.std")
    checkpoint.discard("normalize.")
    return read_statistics(given, bands)


def _mel(settings: dict[str, Any], bands: int) -> MelSpec:
    rate, size = int(settings.get("fs", 22050)), settings.get("n_fft", 1024)
    window, hop = settings.get("win_length") or size, settings.get("hop_length", 256)
    low, high = settings.get("fmin", 80) or 0, settings.get("fmax", 7600) or rate / 2
    return MelSpec(
        rate, size, window, hop, bands, float(low), float(high), "centred", 1e-10, "log10"
    )
