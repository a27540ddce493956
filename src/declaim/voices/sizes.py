"""The sizes of each architecture, as a voice's card stores them.

The defaults are the `compact` preset.
"""

from dataclasses import dataclass, field, fields
from typing import Any, Literal

DECODER_LAYERS = 2
MEL_UNIT = 2.0
PITCH_UNIT = 0.2
"""One unit of the duration decoder's standardised frames, in natural logs."""
PRENET_DROPOUT = 0.5
WINDOW_BEHIND, WINDOW_AHEAD = 1, 4
"""The tokens that guarded attention may see, around the furthest that it has settled on."""

_MAY_BE_ZERO = {"least": 0}


@dataclass(frozen=True, slots=True)
class DurationSizes:
    """Tacotron 2 with duration attention."""

    embedding: int = 256
    encoder_convolutions: int = 3
    encoder_kernel: int = 5
    prosody: int = 256
    prenet: int = 64
    decoder: int = 320
    frames_per_step: int = 3
    detail: int = 128
    """What the decoder hands the post-net for each frame, beside the mel."""
    postnet: int = 256
    postnet_blocks: int = 4
    noise: int = 32
    speaker: int = field(default=0, metadata=_MAY_BE_ZERO)
    """The size of a speaker's embedding. Formats 1 and 2 have none: one speaker, in English."""


@dataclass(frozen=True, slots=True)
class Tacotron2Sizes:
    """Tacotron 2 with location-sensitive or forward attention."""

    embedding: int = 256
    encoder_convolutions: int = 3
    encoder_kernel: int = 5
    prenet: int = 128
    prenet_layers: int = 2
    attention_lstm: int = 256
    attention: int = 64
    location_filters: int = 16
    location_kernel: int = 31
    decoder_lstm: int = 384
    frames_per_step: int = 3
    postnet: int = 192
    postnet_layers: int = 5
    postnet_kernel: int = 5
    dropout: float = 0.0
    """After each convolution, in training."""
    zoneout: float = 0.0


@dataclass(frozen=True, slots=True)
class TransformerSizes:
    embedding: int = 192
    encoder_convolutions: int = field(default=3, metadata=_MAY_BE_ZERO)
    encoder_channels: int = 192
    encoder_kernel: int = 5
    prenet: int = 128
    prenet_layers: int = 2
    width: int = 192
    heads: int = 4
    encoder_layers: int = 3
    encoder_hidden: int = 576
    encoder_hidden_kernel: int = 1
    encoder_norms_first: bool = True
    decoder_layers: int = 4
    decoder_hidden: int = 768
    decoder_norms_first: bool = True
    frames_per_step: int = 3
    postnet: int = 192
    postnet_layers: int = 5
    postnet_kernel: int = 5
    dropout: float = 0.0
    """After each convolution, in training."""


@dataclass(frozen=True, slots=True)
class SourceFilterSizes:
    pitch_width: int = 128
    pitch_blocks: int = 2
    pitch_classes: int = 160
    width: int = 256
    blocks: int = 7


@dataclass(frozen=True, slots=True, kw_only=True)
class AutoregressiveSizes:
    """How WaveNet or WaveRNN is conditioned, and what signal it models."""

    upsampling: Literal["pitched", "transposed", "smoothed", "auxiliary"] = "pitched"
    scales: tuple[int, ...] = ()
    """The stages of any upsampling but "pitched"; their product is the hop."""
    context: int = field(default=1, metadata=_MAY_BE_ZERO)
    """The frames, or if "transposed" the bands, on each side that upsampling mixes."""
    prediction_order: int = field(default=24, metadata=_MAY_BE_ZERO)
    """If not zero, the network models what linear prediction from the mel leaves over."""
    emphasis: float = 0.0
    gain: float = 1.0
    """Without linear prediction, it models gain * (x[t] - emphasis * x[t - 1])."""


@dataclass(frozen=True, slots=True)
class WaveNetSizes(AutoregressiveSizes):
    layers: int = 12
    cycle: int = 6
    """The layers after which the dilation starts again from 1."""
    kernel: int = 3
    residual: int = 32
    gate: int = 64
    """Both halves: the tanh's and the sigmoid's."""
    skip: int = 64
    components: int = 10
    smallest_log_scale: float = -16.0

    @property
    def dilations(self) -> list[int]:
        return [2 ** (layer % self.cycle) for layer in range(self.layers)]

    @property
    def receptive_field(self) -> int:
        return (self.kernel - 1) * sum(self.dilations) + 1

    @property
    def draws(self) -> int:
        """The uniform random numbers that choose a sample's component."""
        return self.components


@dataclass(frozen=True, slots=True)
class WaveRNNSizes(AutoregressiveSizes):
    width: int = 64
    """Of a GRU's state."""
    hidden: int = 64
    output: Literal["logistic", "dual-softmax", "mu-law"] = "logistic"
    levels: int = 256
    """Of a "mu-law" output."""
    auxiliary: int = 128
    """The channels that "auxiliary" upsampling adds to the mel's. Its network's sizes follow."""
    auxiliary_width: int = 128
    auxiliary_blocks: int = 10

    @property
    def grus(self) -> int:
        return 2 if self.output == "mu-law" else 1

    @property
    def draws(self) -> int:
        """The uniform random numbers that choose a sample's classes."""
        return {"dual-softmax": 2, "mu-law": 1}.get(self.output, 0)


@dataclass(frozen=True, slots=True)
class HifiGanSizes:
    """The defaults are V2."""

    channels: int = 128
    strides: tuple[int, ...] = (8, 8, 2, 2)
    upsampling_kernels: tuple[int, ...] = (16, 16, 4, 4)
    block_kernels: tuple[int, ...] = (3, 7, 11)
    dilations: tuple[tuple[int, ...], ...] = ((1, 3, 5),) * 3
    paired: bool = True
    """Whether an undilated convolution follows each dilated one (V1 and V2)."""
    reflects: bool = False
    """Whether convolutions pad by reflection, as SpeechBrain's do, and not with zeros."""


@dataclass(frozen=True, slots=True)
class WaveGlowSizes:
    flow_widths: tuple[int, ...] = (8,) * 4 + (6,) * 4 + (4,) * 4
    """The channels that pass through each flow; the first is the samples in a group."""
    channels: int = 256
    layers: int = 8
    kernel: int = 3
    upsampling_kernel: int = 1024
    alternates: bool = False
    """Whether odd flows read the second half of the channels and change the first."""
    sigma: float = 0.666
    denoising: float = 0.01


Sizes = (
    DurationSizes
    | Tacotron2Sizes
    | TransformerSizes
    | SourceFilterSizes
    | WaveNetSizes
    | WaveRNNSizes
    | HifiGanSizes
    | WaveGlowSizes
)


def sizes_class(architecture: str, attention: str | None) -> type[Sizes] | None:
    """None for Griffin-Lim, which has no network."""
    classes: dict[str, type[Sizes] | None] = {
        "tacotron2": DurationSizes if attention == "duration" else Tacotron2Sizes,
        "transformer": TransformerSizes,
        "source-filter": SourceFilterSizes,
        "wavenet": WaveNetSizes,
        "wavernn": WaveRNNSizes,
        "hifi-gan": HifiGanSizes,
        "waveglow": WaveGlowSizes,
        "griffin-lim": None,
    }
    return classes[architecture]


def parse_sizes(kind: type[Sizes], stored: dict[str, Any]) -> Sizes:
    """Sizes from JSON. Raises ValueError or TypeError for any that no network could have."""
    sizes = kind(**{name: _frozen(value) for name, value in stored.items()})
    for each in fields(sizes):
        value = getattr(sizes, each.name)
        if type(value) is not type(each.default) or not _counts(value, each.metadata.get("least")):
            raise ValueError(f"{value!r} is no size for {each.name}")
    return sizes


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _counts(value: Any, least: int | None) -> bool:
    if isinstance(value, tuple):
        return all(type(item) in (int, tuple) and _counts(item, None) for item in value)
    return type(value) is not int or value >= (1 if least is None else least)
