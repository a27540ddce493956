"""Writes a model as the ONNX graphs that the engine runs, around one weights file."""

import io
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import onnx
import torch
from torch import Tensor, nn

from declaim.models.linking import link_weights
from declaim.models.source_filter import SourceFilter
from declaim.models.tacotron2.model import Tacotron2
from declaim.models.weights import save_weights
from declaim.voices.card import WEIGHTS_FILE, file_digest
from declaim.voices.sizes import DECODER_LAYERS


class _Graph(NamedTuple):
    function: Callable[..., tuple[Tensor, ...]]
    inputs: dict[str, tuple[Tensor, int]]
    """An example of each input, and the axis whose length varies."""
    outputs: tuple[str, ...]


def export(model: Tacotron2 | SourceFilter, folder: Path, *, int8: bool = True) -> dict[str, str]:
    """Write the graphs and weights into `folder`, and return each file's digest."""
    model.eval()
    stored = save_weights(model, folder / WEIGHTS_FILE, int8=int8)
    graphs = _tacotron2(model) if isinstance(model, Tacotron2) else _source_filter(model)
    for name, graph in graphs.items():
        traced = _trace(model, graph)
        link_weights(traced, stored, folder / WEIGHTS_FILE, prefix="model.")
        (folder / name).write_bytes(traced.SerializeToString())
    return {name: file_digest(folder / name) for name in (*graphs, WEIGHTS_FILE)}


def _tacotron2(model: Tacotron2) -> dict[str, _Graph]:
    sizes, width = model.sizes, model.spec.bands + 1
    tokens, frames, batch = 7, 4 * sizes.frames_per_step, 5

    def encode(tokens: Tensor) -> tuple[Tensor, ...]:
        encodings, log_durations, tone = model.encode(tokens)
        scale = torch.cat([model.liveliness, torch.ones(1)])
        return encodings, log_durations.exp(), tone * scale

    def step(context: Tensor, previous: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, ...]:
        made, detail, state = model.decoder.step(context, previous, (hidden, cell))
        return made, detail, *state

    def render(frames: Tensor, detail: Tensor, noise: Tensor) -> tuple[Tensor, ...]:
        return (model.render(frames, detail, noise),)

    return {
        "encoder.onnx": _Graph(
            encode,
            {"tokens": (torch.ones(1, tokens).long(), 1)},
            ("encodings", "durations", "tone"),
        ),
        "attention.onnx": _Graph(
            lambda *inputs: model.attention(*inputs),
            {
                "encodings": (torch.zeros(1, tokens, sizes.embedding), 1),
                "tone": (torch.zeros(1, tokens, 2), 1),
                "owners": (torch.zeros(1, frames).long(), 1),
                "timing": (torch.zeros(1, frames, 4), 1),
            },
            ("hints", "contexts"),
        ),
        "decoder.onnx": _Graph(
            step,
            {
                "context": (torch.zeros(batch, sizes.decoder), 0),
                "previous": (torch.zeros(batch, width), 0),
                "hidden": (torch.zeros(DECODER_LAYERS, batch, sizes.decoder), 1),
                "cell": (torch.zeros(DECODER_LAYERS, batch, sizes.decoder), 1),
            },
            ("frames", "detail", "next_hidden", "next_cell"),
        ),
        "postnet.onnx": _Graph(
            render,
            {
                "frames": (torch.zeros(1, frames, width), 1),
                "detail": (torch.zeros(1, frames, sizes.detail), 1),
                "noise": (torch.zeros(1, frames, sizes.noise), 1),
            },
            ("mel",),
        ),
    }


def _source_filter(model: SourceFilter) -> dict[str, _Graph]:
    def predict(mel: Tensor) -> tuple[Tensor, ...]:
        logits, bend, filters = model(mel)
        return model.pitch.estimate(logits) * bend.exp(), *filters

    inputs = {"mel": (torch.zeros(1, 9, model.spec.bands), 1)}
    return {"filters.onnx": _Graph(predict, inputs, ("hz", "real", "imaginary", "noise"))}


class _Traced(nn.Module):
    """Holds the whole model, so that initializers keep the names of its weights."""

    def __init__(self, model: nn.Module, graph: _Graph) -> None:
        super().__init__()
        self.model = model
        self.forward = graph.function


def _trace(model: nn.Module, graph: _Graph) -> onnx.ModelProto:
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            _Traced(model, graph).eval(),
            tuple(example for example, _ in graph.inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(graph.inputs),
            output_names=list(graph.outputs),
            dynamic_axes={
                name: {axis: f"{name}_length"} for name, (_, axis) in graph.inputs.items()
            },
            opset_version=20,
            do_constant_folding=False,
            dynamo=False,
        )
    traced = onnx.load_from_string(file.getvalue())
    for output in traced.graph.output:  # Tracing mistakes some lengths for constants.
        output.type.tensor_type.ClearField("shape")
    for node in traced.graph.node:
        node.ClearField("doc_string")
        node.ClearField("metadata_props")
    return traced
