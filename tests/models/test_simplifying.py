import numpy as np
import pytest

pytest.importorskip("onnx")

from onnx import parser
from onnx.reference import ReferenceEvaluator

from declaim.models.simplifying import simplify

GRAPH = """
<ir_version: 9, opset_import: ["" : 20]>
main (float[3] x) => (float[3] y, float[3] again) {
    one = Constant <value = float {1}> ()
    twin = Constant <value = float {1}> ()
    two = Add (one, twin)
    written = Constant <value = float {2}> ()
    same = Identity (x)
    a = Mul (x, two)
    b = Mul (same, written)
    unused = Exp (a)
    y = Add (a, b)
    again = Add (a, b)
}
"""


def test_a_simplified_graph_is_smaller_and_gives_the_same_outputs():
    model = parser.parse_model(GRAPH)
    simplify(model)
    assert [node.op_type for node in model.graph.node] == ["Mul", "Add", "Add"]
    assert len(model.graph.initializer) == 1
    outputs = ReferenceEvaluator(model).run(None, {"x": np.float32([1, 2, 3])})
    assert [each.tolist() for each in outputs] == [[4, 8, 12]] * 2
