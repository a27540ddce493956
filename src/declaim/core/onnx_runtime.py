"""ONNX Runtime with its telemetry off. Import it from here, since only the first import counts."""

import os

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

__all__ = ["onnxruntime"]
