"""Points an exported graph at the weights file, and makes its matrix multiplications 8-bit."""

from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from declaim.models.graphs import GraphSpec
from declaim.models.weights import CODES, SCALES, byte_ranges

_RUNTIME_DOMAIN = "com.microsoft"
_GELU_SLOPE = 1.702
"""GELU(x) is SiLU(1.702 x) / 1.702 to within an 8-bit step, and SiLU takes a third of the time."""
_REARRANGING = ("Transpose", "Flatten")


def link_weights(
    model: onnx.ModelProto, stored: dict[str, Tensor], path: Path, prefix: str, source: GraphSpec
) -> None:
    """Replace each initializer named `prefix` + a stored name with a reference into `path`."""
    graph, ranges = model.graph, byte_ranges(path)

    def reference(name: str) -> TensorProto:
        array = stored[name].numpy()
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=prefix + name, dims=array.shape, data_type=kind)
        tensor.data_location = TensorProto.EXTERNAL
        offset, length = ranges[name]
        for key, value in {"location": path.name, "offset": offset, "length": length}.items():
            tensor.external_data.add(key=key, value=str(value))
        return tensor

    initializers, rewriter = [], _Rewriter(source)
    for tensor in graph.initializer:
        name = tensor.name.removeprefix(prefix)
        if name + CODES in stored:
            initializers += [reference(name + CODES), reference(name + SCALES)]
            rewriter.declare(tensor)
        else:
            initializers.append(reference(name) if name in stored else tensor)
    for node in graph.node:
        rewriter.add(node)
    linked = helper.make_graph(rewriter.nodes, "main", graph.input, graph.output, initializers)
    model.graph.CopyFrom(linked)
    model.opset_import.append(helper.make_opsetid(_RUNTIME_DOMAIN, 1))


class _MatMul(NamedTuple):
    x: str
    codes: str
    scales: str
    bias: str = ""


class _Rewriter:
    """Whatever depends on the weights alone, the runtime works out once, as it loads."""

    def __init__(self, source: GraphSpec) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self._names, self._rough_gelu = (f"int8/{number}" for number in count()), source.rough_gelu
        self._batched = any("batch" in shape for shape, _ in source.inputs.values())
        """Then each row is scaled alone, so that no phrase depends on its neighbours."""
        self._codes: dict[str, tuple[str, str]] = {}
        """For an 8-bit weight, however it is rearranged: its codes likewise, and its scales."""
        self._matmuls: dict[str, _MatMul] = {}
        self._enlarged: dict[str, str] = {}
        """For a GELU's output, the SiLU that is _GELU_SLOPE times it."""

    def declare(self, weight: TensorProto) -> None:
        """Also restores it as floats, for its uses that are no matrix multiplication."""
        shape, codes = self._constant(np.array(weight.dims)), weight.name + CODES
        scales = self._node("Reshape", weight.name + SCALES, self._constant(np.array([-1])))
        self._codes[weight.name] = self._node("Reshape", codes, shape), scales
        floats = self._node("Cast", codes, to=TensorProto.FLOAT)
        steps = self._node("Reshape", scales, self._constant(np.array([-1, 1, 1])))
        restored = [self._node("Mul", floats, steps), shape]
        self.nodes.append(helper.make_node("Reshape", restored, [weight.name]))

    def add(self, node: onnx.NodeProto) -> None:
        """A matmul is written again as each step is folded into it, which leaves unused ones."""
        first, second, *bias = (*node.input, "", "")[: max(2, len(node.input))]
        if node.op_type in ("MatMul", "Gemm") and second in self._codes:
            codes, scales = self._codes[second]
            codes = self._node("Transpose", codes) if node.op_type == "Gemm" else codes
            if first in self._enlarged:
                first, scales = self._enlarged[first], self._times(scales, 1 / _GELU_SLOPE)
            self._name(self._matmul(_MatMul(first, codes, scales, *bias)), node)
        elif node.op_type == "Add" and first.endswith(".bias") and second in self._matmuls:
            self._name(self._matmul(self._matmuls[second]._replace(bias=first)), node)
        elif node.op_type == "Gelu" and self._rough_gelu and first in self._matmuls:
            x, codes, scales, offset = self._matmuls[first]
            steeper = _MatMul(
                x, codes, *(self._times(each, _GELU_SLOPE) for each in (scales, offset))
            )
            silu = self._node("QuickGelu", self._matmul(steeper), alpha=1.0, domain=_RUNTIME_DOMAIN)
            self._enlarged[node.output[0]] = silu
            self._name(self._times(silu, 1 / _GELU_SLOPE), node)
        else:
            if node.op_type in _REARRANGING and first in self._codes:
                codes, scales = self._codes[first]
                settings = {each.name: helper.get_attribute_value(each) for each in node.attribute}
                self._codes[node.output[0]] = self._node(node.op_type, codes, **settings), scales
            self.nodes.append(node)

    def _matmul(self, matmul: _MatMul) -> str:
        x, codes, scales, bias = matmul
        if self._batched:
            peaks = self._node("ReduceMax", self._node("Abs", x), self._constant(np.array([-1])))
            peaks = self._node("Max", peaks, self._constant(np.float32(1e-12)))
            step, zero = self._constant(np.float32(1 / 127)), self._constant(np.uint8(128))
            rows = self._node("QuantizeLinear", self._node("Div", x, peaks), step, zero)
            inputs = (rows, codes, step, scales, zero)
            result = self._node("MatMulIntegerToFloat", *inputs, domain=_RUNTIME_DOMAIN)
            result = self._node("Mul", result, peaks)
            return self._node("Add", result, bias) if bias else result
        inputs = (x, codes, scales, "", bias)
        result = self._node("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME_DOMAIN)
        self._matmuls[result] = matmul
        return result

    def _name(self, result: str, node: onnx.NodeProto) -> None:
        """Let `result` stand for the node's output."""
        self.nodes.append(helper.make_node("Identity", [result], node.output))
        if result in self._matmuls:
            self._matmuls[node.output[0]] = self._matmuls[result]

    def _times(self, value: str, factor: float) -> str:
        return value and self._node("Mul", value, self._constant(np.float32(factor)))

    def _constant(self, value: Any) -> str:
        return self._node("Constant", value=numpy_helper.from_array(np.asarray(value)))

    def _node(self, operation: str, *inputs: str, **settings: Any) -> str:
        self.nodes.append(helper.make_node(operation, inputs, [next(self._names)], **settings))
        return str(self.nodes[-1].output[0])
