"""HiFi-GAN's generator, from its authors' repository or from SpeechBrain."""

from itertools import product
from typing import Any

from declaim.audio.mel import MelSpec
from declaim.importers.checkpoint import Checkpoint, Conversion
from declaim.voices import Card
from declaim.voices.sizes import HifiGanSizes

_V3_DILATIONS = ((1, 2), (2, 6), (3, 12))


def recognises(checkpoint: Checkpoint) -> bool:
    is_generator = "conv_pre.weight" in checkpoint or "conv_pre.conv.weight" in checkpoint
    return is_generator or "mpd" in checkpoint.container


def convert(checkpoint: Checkpoint) -> Conversion:
    if "mpd" in checkpoint.container:
        raise checkpoint.refusal("it holds HiFi-GAN's discriminators, and the g_ file speaks")
    is_speechbrain = "conv_pre.conv.weight" in checkpoint
    checkpoint.rename(r"\.conv\.", ".")
    config = checkpoint.config() if is_speechbrain else checkpoint.config("config.json")
    spec = _mel(config, checkpoint.shape("conv_pre.weight")[1], is_speechbrain)
    sizes = _sizes(checkpoint, config, reflects=is_speechbrain)

    weights = checkpoint.layer("conv_pre", "entry") | checkpoint.layer("conv_post", "output")
    kinds = {"convs1": "dilated", "convs2": "plain"} if sizes.paired else {"convs": "dilated"}
    for stage in range(len(sizes.strides)):
        weights |= checkpoint.layer(f"ups.{stage}", f"stages.{stage}.up")
        for block, kind in product(range(len(sizes.block_kernels)), kinds):
            theirs = f"resblocks.{stage * len(sizes.block_kernels) + block}.{kind}"
            weights |= checkpoint.layer(theirs, f"stages.{stage}.blocks.{block}.{kinds[kind]}")
    origin = "SpeechBrain's HiFi-GAN" if is_speechbrain else "HiFi-GAN"
    note = f"strides: {sizes.strides}; dilations: {sizes.dilations}"
    return Conversion(
        origin, Card("", "vocoder", "hifi-gan", sizes, spec, "", ""), weights, (note,)
    )


def _sizes(checkpoint: Checkpoint, config: dict[str, Any], reflects: bool) -> HifiGanSizes:
    paired = "resblocks.0.convs1.0.weight" in checkpoint
    first = "resblocks.{}.convs1.0.weight" if paired else "resblocks.{}.convs.0.weight"
    stages = range(checkpoint.count("ups.{}.weight"))
    kernels = tuple(checkpoint.shape(f"ups.{stage}.weight")[2] for stage in stages)
    blocks = range(checkpoint.count(first) // len(stages))
    usual = ((1, 3, 5),) * len(blocks) if paired else _V3_DILATIONS
    return HifiGanSizes(
        channels=checkpoint.shape("conv_pre.weight")[0],
        strides=tuple(config.get("upsample_rates", [kernel // 2 for kernel in kernels])),
        upsampling_kernels=kernels,
        block_kernels=tuple(checkpoint.shape(first.format(block))[2] for block in blocks),
        dilations=tuple(map(tuple, config.get("resblock_dilation_sizes", usual))),
        paired=paired,
        reflects=reflects,
    )


def _mel(config: dict[str, Any], bands: int, is_centred: bool) -> MelSpec:
    rate = config.get("sampling_rate", 22050)
    return MelSpec(
        rate,
        config.get("n_fft", 1024),
        config.get("win_size", 1024),
        config.get("hop_size", 256),
        bands,
        float(config.get("fmin", 0)),
        float(config.get("fmax", 8000) or rate / 2),
        "centred" if is_centred else "between",
    )
