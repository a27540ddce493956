"""The ONNX graphs that each network is cut into. The engine does what lies between them."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from declaim.models.autoregressive import Autoregressive
from declaim.models.hifigan.generator import HifiGan
from declaim.models.non_attentive.model import NonAttentiveTacotron
from declaim.models.source_filter import SourceFilter
from declaim.models.waveglow import WaveGlow
from declaim.models.wavenet.model import WaveNet
from declaim.models.wavenet.upsampling import Pitched
from declaim.models.wavernn.model import WaveRNN
from declaim.voices.sizes import DECODER_LAYERS

Shape = tuple[int | str, ...]
"""A name stands for a length that varies."""


class Input(NamedTuple):
    shape: Shape
    dtype: torch.dtype = torch.float32


class GraphSpec(NamedTuple):
    """A part of a network to export as one ONNX graph."""

    function: Callable[..., tuple[Tensor, ...]]
    inputs: dict[str, Input]
    outputs: tuple[str, ...]
    lengths: dict[str, int] = {}  # noqa: RUF012
    """Examples of the varying lengths, where not any will do."""
    rough_gelu: bool = False
    """Whether a quicker curve may stand in. In an acoustic model that lowers predicted MOS."""


def graphs_of(model: nn.Module) -> dict[str, GraphSpec]:
    match model:
        case NonAttentiveTacotron():
            return _non_attentive(model)
        case Autoregressive():
            return _autoregressive(model)
        case SourceFilter():
            return _source_filter(model)
        case WaveNet():
            return _wavenet(model) | _upsampling(model)
        case WaveRNN():
            return _wavernn(model) | _upsampling(model)
        case HifiGan():
            return {"generator": GraphSpec(lambda mel: (model(mel),), _mel(model), ("samples",))}
        case WaveGlow():
            inputs = _mel(model) | {"noise": Input((1, "groups", model.group))}
            lengths = {"frames": 5, "groups": 5 * model.spec.hop // model.group}
            return {
                "flows": GraphSpec(lambda *given: (model(*given),), inputs, ("samples",), lengths)
            }
    raise TypeError(f"{type(model).__name__} has no graphs")


def _mel(model: SourceFilter | WaveNet | WaveRNN | HifiGan | WaveGlow) -> dict[str, Input]:
    return {"mel": Input((1, "frames", model.spec.bands))}


def _non_attentive(model: NonAttentiveTacotron) -> dict[str, GraphSpec]:
    sizes, width = model.sizes, model.spec.bands + 1
    state = Input((DECODER_LAYERS, "batch", sizes.decoder))

    # A model with no table of speakers takes neither input.
    speaker = {"speaker": Input((1, sizes.speaker + width))} if sizes.speaker else {}
    language = {"language": Input((1,), torch.long)} if sizes.speaker else {}

    def encode(tokens: Tensor, *given: Tensor) -> tuple[Tensor, ...]:
        vector, index = given or (model.speaker_vectors(), torch.zeros(1))
        encodings, log_durations, tone = model.encode(tokens, vector, index)
        scale = torch.cat([model.liveliness, torch.ones(1)])
        return encodings, log_durations.exp(), tone * scale

    def render(frames: Tensor, detail: Tensor, noise: Tensor, *given: Tensor) -> tuple[Tensor, ...]:
        (vector,) = given or (model.speaker_vectors(),)
        return (model.render(frames, detail, noise, vector),)

    def step(context: Tensor, previous: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, ...]:
        made, detail, state = model.decoder.step(context, previous, (hidden, cell))
        return made, detail, *state

    return {
        "encoder": GraphSpec(
            encode,
            {"tokens": Input((1, "tokens"), torch.long), **speaker, **language},
            ("encodings", "durations", "tone"),
        ),
        "attention": GraphSpec(
            lambda *inputs: model.attention(*inputs),
            {
                "encodings": Input((1, "tokens", sizes.embedding)),
                "tone": Input((1, "tokens", 2)),
                "owners": Input((1, "frames"), torch.long),
                "timing": Input((1, "frames", 4)),
            },
            ("hints", "contexts"),
            {"frames": 4 * sizes.frames_per_step},
        ),
        "decoder": GraphSpec(
            step,
            {
                "context": Input(("batch", sizes.decoder)),
                "previous": Input(("batch", width)),
                "hidden": state,
                "cell": state,
            },
            ("frames", "detail", "next_hidden", "next_cell"),
        ),
        "postnet": GraphSpec(
            render,
            {
                "frames": Input((1, "frames", width)),
                "detail": Input((1, "frames", sizes.detail)),
                "noise": Input((1, "frames", sizes.noise)),
                **speaker,
            },
            ("mel",),
        ),
    }


def _autoregressive(model: Autoregressive) -> dict[str, GraphSpec]:
    sizes, bands = model.sizes, model.spec.bands

    def remember(tokens: Tensor) -> tuple[Tensor, ...]:
        return tuple(model.remember(model.encode(tokens)))

    def step(
        previous: Tensor, keep: Tensor, places: Tensor, lengths: Tensor, *parts: Tensor
    ) -> tuple[Tensor, ...]:
        made = model.step(
            previous, keep, places, lengths, parts[: len(memory)], parts[len(memory) :]
        )
        return made.frames, made.stop, made.alignment, made.heads, *made.state

    memory = {
        f"memory_{index}": Input(("batch", *part.shape[1:-2], "tokens", part.shape[-1]))
        for index, part in enumerate(remember(torch.zeros(1, 2).long()))
    }
    state = {
        f"state_{index}": Input(("batch", *shape))
        for index, shape in enumerate(model.state_shapes())
    }
    controls = {
        "previous": Input(("batch", sizes.frames_per_step, bands)),
        "keep": Input(("batch", sizes.prenet_layers, sizes.prenet)),
        "places": Input(("batch", "window"), torch.long),
        "lengths": Input(("batch", 1), torch.long),
    }
    return {
        "encoder": GraphSpec(remember, {"tokens": Input((1, "tokens"), torch.long)}, tuple(memory)),
        "decoder": GraphSpec(
            step,
            controls | memory | state,
            ("frames", "stop", "alignment", "heads", *(f"next_{name}" for name in state)),
        ),
        "postnet": GraphSpec(
            lambda frames: tuple(mel * 1 for mel in model.refine(frames)),
            {"frames": Input((1, "frames", bands))},
            ("before", "after"),
        ),
    }


def _source_filter(model: SourceFilter) -> dict[str, GraphSpec]:
    def predict(mel: Tensor) -> tuple[Tensor, ...]:
        logits, bend, filters = model(mel, post_filter=True)
        return model.pitch.estimate(logits) * bend.exp(), *filters

    outputs = ("hz", "real", "imaginary", "noise")
    return {"filters": GraphSpec(predict, _mel(model), outputs, rough_gelu=True)}


def _wavenet(model: WaveNet) -> dict[str, GraphSpec]:
    sizes, upsampling = model.sizes, model.upsampling

    def step(
        previous: Tensor, conditioning: Tensor, past: Tensor, gumbel: Tensor, logistic: Tensor
    ) -> tuple[Tensor, ...]:
        mixture, inputs = model.step(previous, conditioning, past)
        return mixture.sample(gumbel, logistic), inputs

    inputs = {
        "previous": Input(("batch", 1)),
        "conditioning": Input(("batch", upsampling.channels)),
        "past": Input((sizes.layers * (sizes.kernel - 1), "batch", sizes.residual)),
        "gumbel": Input(("batch", sizes.components)),
        "logistic": Input(("batch", 1)),
    }
    return {"step": GraphSpec(step, inputs, ("sample", "inputs"))}


def _wavernn(model: WaveRNN) -> dict[str, GraphSpec]:
    inputs = {
        "previous": Input(("batch", 1)),
        "conditioning": Input(("batch", model.upsampling.channels)),
        "state": Input((model.sizes.grus, "batch", model.sizes.width)),
        "noise": Input(("batch", model.sizes.draws or 1)),
    }
    return {"step": GraphSpec(model.network.step, inputs, ("sample", "next_state"))}


def _upsampling(model: WaveNet | WaveRNN) -> dict[str, GraphSpec]:
    upsampling = model.upsampling

    def upsample(*given: Tensor) -> tuple[Tensor, ...]:
        return (upsampling(*given),)

    if not isinstance(upsampling, Pitched):
        return {"upsampling": GraphSpec(upsample, _mel(model), ("conditioning",))}

    def read(mel: Tensor) -> tuple[Tensor, ...]:
        summary, pitch_logits, voicing_logits = upsampling.read(mel)
        return summary, upsampling.pitch.estimate(pitch_logits), voicing_logits.sigmoid()

    inputs = {"summary": Input((1, "frames", upsampling.channels)), "cycles": Input((1, "samples"))}
    lengths = {"frames": 5, "samples": 5 * model.spec.hop}
    return {
        "reading": GraphSpec(read, _mel(model), ("summary", "hz", "voicing")),
        "upsampling": GraphSpec(upsample, inputs, ("conditioning",), lengths),
    }
