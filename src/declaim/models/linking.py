"""Points an exported graph at the weights file, and makes its matrix products 8-bit."""

from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from declaim.models.weights import CODES, SCALES, ZERO_CODE, byte_ranges

_RUNTIME_DOMAIN = "com.microsoft"
_INT8_ARITHMETIC = 4


def link_weights(
    model: onnx.ModelProto, stored: dict[str, Tensor], path: Path, prefix: str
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

    initializers, decoders, packed = [], [], {}
    for tensor in graph.initializer:
        name = tensor.name.removeprefix(prefix)
        if name + CODES in stored:
            packed[tensor.name] = tuple(stored[name + CODES].shape)
            initializers += [reference(name + CODES), reference(name + SCALES)]
            decoders += _decoder(tensor)
        else:
            initializers.append(reference(name) if name in stored else tensor)
    nodes = _needed(decoders + _with_int8_products(list(graph.node), packed), graph)
    model.graph.CopyFrom(helper.make_graph(nodes, "main", graph.input, graph.output, initializers))
    model.opset_import.append(helper.make_opsetid(_RUNTIME_DOMAIN, 1))


def _decoder(weight: TensorProto) -> list[onnx.NodeProto]:
    """Nodes that restore a float weight. The runtime runs them once, as it loads."""
    name = weight.name
    constants = {
        f"{name}/zero": np.array(ZERO_CODE, np.float32),
        f"{name}/axis": np.array([2]),
        f"{name}/shape": np.array(weight.dims),
    }
    node = helper.make_node
    return [
        *(
            node("Constant", [], [k], value=numpy_helper.from_array(v))
            for k, v in constants.items()
        ),
        node("Cast", [name + CODES], [f"{name}/float"], to=TensorProto.FLOAT),
        node("Sub", [f"{name}/float", f"{name}/zero"], [f"{name}/signed"]),
        node("Unsqueeze", [name + SCALES, f"{name}/axis"], [f"{name}/step"]),
        node("Mul", [f"{name}/signed", f"{name}/step"], [f"{name}/blocks"]),
        node("Reshape", [f"{name}/blocks", f"{name}/shape"], [name]),
    ]


def _with_int8_products(
    nodes: list[onnx.NodeProto], packed: dict[str, tuple[int, ...]]
) -> list[onnx.NodeProto]:
    """MatMulNBits scales each row's activations alone, so a batch's rows stay independent."""
    transposed = {node.output[0]: node.input[0] for node in nodes if node.op_type == "Transpose"}
    result = []
    for node in nodes:
        weight = {
            "MatMul": transposed.get(node.input[-1]) if node.input else None,
            "Gemm": node.input[1] if len(node.input) > 1 else None,
        }.get(node.op_type)
        if weight not in packed:
            result.append(node)
            continue
        rows, blocks, block = packed[weight]
        bias = ["", "", node.input[2]] if len(node.input) > 2 else []
        inputs = [node.input[0], weight + CODES, weight + SCALES, *bias]
        product = helper.make_node(
            "MatMulNBits",
            inputs,
            node.output,
            domain=_RUNTIME_DOMAIN,
            K=blocks * block,
            N=rows,
            bits=8,
            block_size=block,
            accuracy_level=_INT8_ARITHMETIC,
        )
        result.append(product)
    return result


def _needed(nodes: list[onnx.NodeProto], graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    wanted, kept = {output.name for output in graph.output}, []
    for node in reversed(nodes):
        if wanted.intersection(node.output):
            wanted.update(node.input)
            kept.append(node)
    return kept[::-1]
