"""A stored graph on ONNX Runtime."""

from typing import Any

import onnxruntime
from numpy.typing import NDArray

from declaim.errors import UsageError
from declaim.speech import Floats
from declaim.voices import Stored
from declaim.voices.card import damaged

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


class Graph:
    """Runs on the calling thread alone: whole phrases side by side use cores best."""

    def __init__(self, stored: Stored, file: str, device: str) -> None:
        if device not in _PROVIDERS:
            raise UsageError(f"there is no device called {device}; choose cpu or cuda")
        if _PROVIDERS[device] not in onnxruntime.get_available_providers():
            raise UsageError(f"this ONNX Runtime cannot use {device}; install onnxruntime-gpu")
        if file not in stored.card.files:
            raise damaged(stored.folder, f"its card does not list {file}")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        # Plans are made for one shape, and no two phrases have the same.
        options.enable_mem_pattern = False
        try:
            self._session = onnxruntime.InferenceSession(
                stored.folder / file, options, [_PROVIDERS[device]]
            )
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise damaged(stored.folder, f"ONNX Runtime cannot load {file}") from error

    def __call__(self, **inputs: NDArray[Any]) -> list[Floats]:
        outputs: list[Floats] = self._session.run(None, inputs)
        return outputs
