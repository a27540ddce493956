"""NVIDIA's WaveGlow, in each of its layouts."""

from dataclasses import replace

import torch

from declaim.importers.checkpoint import Affine, Checkpoint, Conversion
from declaim.importers.tacotron2 import NVIDIA_MEL
from declaim.voices import Card
from declaim.voices.sizes import WaveGlowSizes


def recognises(checkpoint: Checkpoint) -> bool:
    return "convinv.0.conv.weight" in checkpoint


def convert(checkpoint: Checkpoint) -> Conversion:
    shape, settings, usual = checkpoint.shape, checkpoint.settings, WaveGlowSizes()
    flows = range(checkpoint.count("convinv.{}.conv.weight"))
    bands, _, upsampling_kernel = shape("upsample.weight")
    _, channels, kernel = shape("WN.0.in_layers.0.weight")
    sizes = WaveGlowSizes(
        tuple(shape(f"convinv.{flow}.conv.weight")[0] for flow in flows),
        channels,
        checkpoint.count("WN.0.in_layers.{}.weight"),
        kernel,
        upsampling_kernel,
        alternates=checkpoint.pickled_as == "glow_old.WaveGlow",
        sigma=usual.sigma if settings.sigma is None else settings.sigma,
        denoising=usual.denoising if settings.denoising is None else settings.denoising,
    )
    weights = checkpoint.layer("upsample", "upsampling")
    for flow in flows:
        mixing = checkpoint.take(f"convinv.{flow}.conv.weight")[..., 0]
        weights[f"flows.{flow}.unmix.weight"] = mixing.double().inverse().float()
        for name, (weight, bias) in _coupling(checkpoint, f"WN.{flow}", sizes).items():
            weights |= {f"flows.{flow}.{name}.weight": weight, f"flows.{flow}.{name}.bias": bias}
    card = Card("", "vocoder", "waveglow", sizes, replace(NVIDIA_MEL, bands=bands), "", "")
    note = f"sigma: {sizes.sigma:g}; denoising: {sizes.denoising:g}"
    return Conversion("NVIDIA's WaveGlow", card, weights, (note,))


def _coupling(checkpoint: Checkpoint, prefix: str, sizes: WaveGlowSizes) -> dict[str, Affine]:
    layers, width = range(sizes.layers), sizes.channels
    if f"{prefix}.cond_layer.weight" in checkpoint:
        fused = checkpoint.affine(f"{prefix}.cond_layer")
        conditions = list(zip(*(part.chunk(sizes.layers) for part in fused), strict=True))
    else:
        conditions = [checkpoint.affine(f"{prefix}.cond_layers.{index}") for index in layers]
    parts, skips = {"entry": checkpoint.affine(f"{prefix}.start")}, []
    for index, (condition, condition_bias) in zip(layers, conditions, strict=True):
        taps, bias = checkpoint.affine(f"{prefix}.in_layers.{index}")
        parts[f"layers.{index}.gates"] = torch.cat([taps, condition], dim=1), bias + condition_bias
        is_last = index == layers[-1]
        if f"{prefix}.skip_layers.{index}.weight" in checkpoint:
            skips.append(checkpoint.affine(f"{prefix}.skip_layers.{index}"))
            residual = skips[-1] if is_last else checkpoint.affine(f"{prefix}.res_layers.{index}")
        else:
            weight, bias = checkpoint.affine(f"{prefix}.res_skip_layers.{index}")
            skips.append((weight[-width:], bias[-width:]))
            residual = weight[:width].clone(), bias[:width].clone()
        if not is_last:
            parts[f"layers.{index}.residual"] = residual
    end, bias = checkpoint.affine(f"{prefix}.end")
    skip_weights, skip_biases = zip(*skips, strict=True)
    output = end @ torch.cat(skip_weights, dim=1), bias + end @ torch.stack(skip_biases).sum(0)
    return parts | {"output": output}
