"""A stored graph on ONNX Runtime."""

import time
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

    def __init__(self, stored: Stored, file: str, device: str, keeps_memory: bool = False) -> None:
        """`keeps_memory` is for tensors so large that the system would map and clear each anew."""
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
        # An arena grows, by doubling, to its own graph's worst case.
        options.enable_cpu_mem_arena = keeps_memory
        # Without this, 8-bit products overflow on processors that have AVX2 but no VNNI.
        options.add_session_config_entry("session.x64quantprecision", "1")
        try:
            self._session = onnxruntime.InferenceSession(
                stored.folder / file, options, [_PROVIDERS[device]]
            )
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise damaged(stored.folder, f"ONNX Runtime cannot load {file}") from error
        # Where CUDA's libraries are missing, ONNX Runtime quietly takes the CPU.
        if _PROVIDERS[device] not in self._session.get_providers():
            raise UsageError(
                f"ONNX Runtime cannot start {device}; install CUDA and cuDNN, or use cpu"
            )
        self.shapes: dict[str, list[int | str]] = {
            each.name: each.shape for each in self._session.get_inputs()
        }
        """Of each input. A name stands for a length that varies."""
        self.seconds = 0.0
        """Spent in it so far. Threads that share it may undercount."""

    def __call__(self, **inputs: NDArray[Any]) -> list[Floats]:
        started = time.perf_counter()
        outputs: list[Floats] = self._session.run(None, inputs)
        self.seconds += time.perf_counter() - started
        return outputs
