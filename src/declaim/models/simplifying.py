"""Takes out of a traced graph what the runtime would otherwise work out at every load."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator


def simplify(model: onnx.ModelProto) -> None:
    """In place: fold constants, merge twins and drop what is unused. Weights stay in their file."""
    graph, opsets = model.graph, {each.domain: each.version for each in model.opset_import}
    outputs = {output.name for output in graph.output}
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    aliases: dict[str, str] = {}
    first_names: dict[object, list[str]] = {}
    nodes = []

    def is_twin(key: object, names: list[str]) -> bool:
        first = first_names.setdefault(key, names)
        aliases.update(zip(names, [aliases.get(name, name) for name in first], strict=True))
        return first is not names

    for node in graph.node:
        node.input[:] = [aliases.get(name, name) for name in node.input]
        node.ClearField("name")
        settings = tuple(each.SerializeToString() for each in node.attribute)
        if outputs.intersection(node.output):
            nodes.append(node)
        elif node.op_type == "Identity":
            aliases[node.output[0]] = node.input[0]
        elif is_twin((node.op_type, *node.input, settings, len(node.output)), list(node.output)):
            continue
        elif folded := _folded(node, tensors, opsets):
            for tensor in folded:
                if not is_twin((tensor.data_type, *tensor.dims, tensor.raw_data), [tensor.name]):
                    tensors[tensor.name] = tensor
        else:
            nodes.append(node)
    wanted, kept = set(outputs), []
    for node in reversed(nodes):
        if wanted.intersection(node.output):
            wanted.update(node.input)
            kept.append(node)
    used = [tensor for name, tensor in tensors.items() if name in wanted]
    model.graph.CopyFrom(helper.make_graph(kept[::-1], "main", graph.input, graph.output, used))


def _folded(
    node: onnx.NodeProto, tensors: dict[str, TensorProto], opsets: dict[str, int]
) -> list[TensorProto]:
    """The node's outputs, if its inputs are all constants that the graph itself holds."""
    given = [tensors.get(name) for name in node.input if name]
    held = [each for each in given if each and each.data_location != TensorProto.EXTERNAL]
    if node.domain or len(held) < len(given):
        return []
    inputs = {tensor.name: numpy_helper.to_array(tensor) for tensor in held}
    values = ReferenceEvaluator(node, opsets=opsets).run(None, inputs)
    return [
        numpy_helper.from_array(np.asarray(value), name)
        for value, name in zip(values, node.output, strict=True)
    ]
