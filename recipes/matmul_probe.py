"""Makes the graph that tells the engine whether 8-bit matrix multiplication overflows.

python -m recipes.matmul_probe
"""

from onnx import parser

from declaim.engine.runtime import PROBE

_GRAPH = """
<ir_version: 10, opset_import: ["" : 20]>
probe (uint8[4, 4] x) => (int32[4, 1] y) <int8[4, 1] w = {127, 127, 127, 127}> {
    y = MatMulInteger(x, w)
}
"""

if __name__ == "__main__":
    PROBE.write_bytes(parser.parse_model(_GRAPH).SerializeToString())
