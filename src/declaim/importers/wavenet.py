"""r9y9's WaveNet with a mixture of logistics, in its layouts of 2018 and 2019."""

from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from declaim.audio.mel import MelSpec
from declaim.importers.checkpoint import Affine, Checkpoint, Conversion
from declaim.importers.statistics import read_statistics
from declaim.voices import Card
from declaim.voices.sizes import WaveNetSizes

_ROOT_HALF = 0.5**0.5
_SMALLEST_LOG_SCALE = -32.236
_SMOOTHING = "upsample_net.upsample.up_layers.{}"


def recognises(checkpoint: Checkpoint) -> bool:
    return "conv_layers.0.conv1x1_skip.weight" in checkpoint


def convert(checkpoint: Checkpoint) -> Conversion:
    config = checkpoint.config("hparams.json", checkpoint.path.with_suffix(".json").name)
    is_raw = checkpoint.shape("first_conv.weight")[1] == 1
    if not is_raw or config.get("output_distribution", "Logistic") != "Logistic":
        raise checkpoint.refusal("its output is not a mixture of logistics")
    is_2019 = "upsample_net.conv_in.weight" in checkpoint
    bands = checkpoint.shape("conv_layers.0.conv1x1c.weight")[1]
    sizes = _sizes(checkpoint, config, is_2019)
    weights = _upsampling(checkpoint, sizes)
    statistics = checkpoint.settings.statistics
    weights["upsampling.mean"], weights["upsampling.deviation"] = read_statistics(statistics, bands)

    layers = range(sizes.layers)
    skip_scales = [sizes.layers**-0.5 if is_2019 else 1.0 for _ in layers]
    if not is_2019 and config.get("legacy", True):
        skip_scales = [_ROOT_HALF ** (sizes.layers - max(index, 1)) for index in layers]
    for name, (weight, bias) in _network(checkpoint, sizes, skip_scales).items():
        weights |= {f"{name}.weight": weight, f"{name}.bias": bias}

    notes = [f"layers: {sizes.layers}, in cycles of {sizes.cycle}"]
    if is_2019 and not statistics:
        notes.append("band statistics: none, so it takes mels as they are; set --statistics")
    card = Card("", "vocoder", "wavenet", sizes, _mel(config, bands, is_2019), "", "")
    return Conversion(f"r9y9's WaveNet ({2019 if is_2019 else 2018})", card, weights, tuple(notes))


def _sizes(checkpoint: Checkpoint, config: dict[str, Any], is_2019: bool) -> WaveNetSizes:
    shape, layers = checkpoint.shape, checkpoint.count("conv_layers.{}.conv.weight")
    gate, residual, kernel = shape("conv_layers.0.conv.weight")
    skip = shape("last_conv_layers.1.weight")[0]
    components = shape("last_conv_layers.3.weight")[0] // 3
    cycle = layers // config.get("stacks", 4)
    sizes = WaveNetSizes(
        layers, cycle, kernel, residual, gate, skip, components, prediction_order=0
    )
    if not is_2019:
        names = (f"upsample_conv.{index}.weight" for index in range(0, 20, 2))
        stages = [shape(name) for name in names if name in checkpoint]
        return replace(
            sizes,
            upsampling="transposed",
            scales=tuple(stage[3] for stage in stages),
            context=stages[0][2] // 2,
            smallest_log_scale=float(config.get("log_scale_min", _SMALLEST_LOG_SCALE)),
        )
    names = (f"{_SMOOTHING.format(index)}.weight" for index in range(1, 20, 2))
    return replace(
        sizes,
        upsampling="smoothed",
        scales=tuple(shape(name)[3] // 2 for name in names if name in checkpoint),
        context=shape("upsample_net.conv_in.weight")[2] // 2,
        emphasis=0.85 if config.get("postprocess", "inv_preemphasis") == "inv_preemphasis" else 0.0,
        gain=float(config.get("global_gain_scale", 0.55)) or 1.0,
        smallest_log_scale=_SMALLEST_LOG_SCALE,
    )


def _upsampling(checkpoint: Checkpoint, sizes: WaveNetSizes) -> dict[str, Tensor]:
    is_smoothed = sizes.upsampling == "smoothed"
    weights = checkpoint.layer("upsample_net.conv_in", "upsampling.entry") if is_smoothed else {}
    for stage in range(len(sizes.scales)):
        theirs = _SMOOTHING.format(2 * stage + 1) if is_smoothed else f"upsample_conv.{2 * stage}"
        weights |= checkpoint.layer(theirs, f"upsampling.stages.{stage}")
    return weights


def _network(
    checkpoint: Checkpoint, sizes: WaveNetSizes, skip_scales: list[float]
) -> dict[str, Affine]:
    """Constant factors move into the weights: the root of a half after each layer, each skip's
    scale, and the two halves that turn Declaim's gate into a sigmoid."""
    parts = {"entry": checkpoint.affine("first_conv")}
    halving = torch.tensor([1.0, 0.5]).repeat_interleave(sizes.gate // 2)
    skips, skip_bias = [], torch.zeros(sizes.skip)
    for index, scale in enumerate(skip_scales):
        layer, shrunk = f"conv_layers.{index}", _ROOT_HALF**index
        taps, bias = checkpoint.affine(f"{layer}.conv")
        condition, condition_bias = checkpoint.affine(f"{layer}.conv1x1c")
        gates = torch.cat([taps * shrunk, condition], dim=1)
        parts[f"layers.{index}.gates"] = gates * halving[:, None], (bias + condition_bias) * halving
        weight, bias = checkpoint.affine(f"{layer}.conv1x1_out")
        if index < sizes.layers - 1:
            parts[f"layers.{index}.residual"] = weight / 2 / shrunk, bias / shrunk
        weight, bias = checkpoint.affine(f"{layer}.conv1x1_skip")
        skips.append(weight / 2 * scale)
        skip_bias += bias * scale
    return parts | {
        "skips": (torch.cat(skips, dim=1), skip_bias),
        "hidden": checkpoint.affine("last_conv_layers.1"),
        "output": checkpoint.affine("last_conv_layers.3"),
    }


def _mel(config: dict[str, Any], bands: int, is_2019: bool) -> MelSpec:
    size = config.get("fft_size", 1024)
    spec = MelSpec(
        config.get("sample_rate", 22050),
        size,
        config.get("win_length") or size,
        config.get("hop_size") or 256,
        bands,
        float(config.get("fmin", 125)),
        float(config.get("fmax", 7600)),
    )
    if is_2019:
        return replace(spec, framing="centred", floor=1e-10, scaling="log10")
    return replace(spec, framing="lws", scaling="unit")
