"""torchaudio's WaveRNN, the vocoder of its Tacotron 2 pipelines."""

from dataclasses import replace

from torch import Tensor

from declaim.importers.checkpoint import Checkpoint, Conversion
from declaim.importers.tacotron2 import WAVERNN_MEL
from declaim.voices import Card
from declaim.voices.sizes import WaveRNNSizes

_RESIDUAL = "upsample.resnet.melresnet_model."
_STAGE = "upsample.upsample_layers.{}"
_FIRST_BLOCK = 3
"""Its place in the residual network, after a convolution, a normalisation and a ReLU."""
_NETWORK = {
    "fc": "entry",
    "rnn1": "first_gru",
    "rnn2": "second_gru",
    "fc1": "first_dense",
    "fc2": "second_dense",
    "fc3": "output",
}


def recognises(checkpoint: Checkpoint) -> bool:
    return _RESIDUAL + "0.weight" in checkpoint


def convert(checkpoint: Checkpoint) -> Conversion:
    shape = checkpoint.shape
    width, bands, kernel = shape(_RESIDUAL + "0.weight")
    levels, hidden = shape("fc3.weight")
    if levels.bit_count() != 1:  # torchaudio's training script can also make a mixture.
        raise checkpoint.refusal("its output is not a softmax over mu-law levels")
    block = _RESIDUAL + "{}.resblock_model"
    blocks = checkpoint.count(block + ".0.weight", start=_FIRST_BLOCK)
    last = f"{_RESIDUAL}{_FIRST_BLOCK + blocks}"
    stages = [
        name for name in map(_STAGE.format, range(1, 20, 2)) if name + ".weight" in checkpoint
    ]
    sizes = WaveRNNSizes(
        width=shape("fc.weight")[0],
        hidden=hidden,
        output="mu-law",
        levels=levels,
        auxiliary=shape(last + ".weight")[0],
        auxiliary_width=width,
        auxiliary_blocks=blocks,
        upsampling="auxiliary",
        scales=tuple(shape(name + ".weight")[3] // 2 for name in stages),
        context=kernel // 2,
        prediction_order=0,
    )
    names = {theirs: f"network.{ours}" for theirs, ours in _NETWORK.items()}
    names |= {f"{_RESIDUAL}{index}": f"upsampling.entry.{index}" for index in range(2)}
    names |= {block.format(_FIRST_BLOCK + at): f"upsampling.blocks.{at}" for at in range(blocks)}
    names |= {name: f"upsampling.stages.{index}" for index, name in enumerate(stages)}
    weights: dict[str, Tensor] = {}
    for theirs, ours in (names | {last: "upsampling.output"}).items():
        weights |= checkpoint.layer(theirs, ours)
    card = Card("", "vocoder", "wavernn", sizes, replace(WAVERNN_MEL, bands=bands), "", "")
    return Conversion("torchaudio's WaveRNN", card, weights, (f"samples: {levels} mu-law levels",))
