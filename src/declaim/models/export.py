"""Writes a model as the ONNX graphs that the engine runs, around one weights file."""

import io
import warnings
from collections import defaultdict
from itertools import count
from pathlib import Path

import onnx
import torch
from torch import nn

from declaim.models.graphs import GraphSpec, graphs_of
from declaim.models.linking import link_weights
from declaim.models.simplifying import simplify
from declaim.models.weights import save_weights
from declaim.voices.card import WEIGHTS_FILE, file_digest


def export(model: nn.Module, folder: Path, *, int8: bool = True) -> dict[str, str]:
    """Write the graphs and weights into `folder`, and return each file's digest."""
    model.eval()
    stored = save_weights(model, folder / WEIGHTS_FILE, int8=int8)
    files = [WEIGHTS_FILE]
    with torch.no_grad():
        for name, graph in graphs_of(model).items():
            traced = _trace(model, graph)
            link_weights(traced, stored, folder / WEIGHTS_FILE, "model.", graph)
            simplify(traced)
            files.append(f"{name}.onnx")
            (folder / files[-1]).write_bytes(traced.SerializeToString())
    return {name: file_digest(folder / name) for name in files}


class _Traced(nn.Module):
    """Holds the whole model, so that initializers keep the names of its weights."""

    def __init__(self, model: nn.Module, graph: GraphSpec) -> None:
        super().__init__()
        self.model = model
        self.forward = graph.function


def _trace(model: nn.Module, graph: GraphSpec) -> onnx.ModelProto:
    lengths = defaultdict(count(7, 2).__next__, graph.lengths)
    examples = tuple(
        torch.zeros(
            [lengths[size] if isinstance(size, str) else size for size in shape], dtype=kind
        )
        for shape, kind in graph.inputs.values()
    )
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Traced(model, graph).eval(),
            examples,
            file,  # type: ignore[arg-type]
            input_names=list(graph.inputs),
            output_names=list(graph.outputs),
            dynamic_axes={
                name: {axis: size for axis, size in enumerate(shape) if isinstance(size, str)}
                for name, (shape, _) in graph.inputs.items()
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
