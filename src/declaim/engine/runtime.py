"""A stored graph on ONNX Runtime."""

import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from declaim.core.cancelling import check_cancelled
from declaim.core.onnx_runtime import onnxruntime
from declaim.core.speech import Floats
from declaim.errors import UsageError
from declaim.voices import Stored
from declaim.voices.card import damaged

PROBE = Path(__file__).with_name("probe.onnx")
_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


class Graph:
    """Runs on the calling thread alone: whole phrases side by side use cores best."""

    def __init__(self, stored: Stored, file: str, device: str) -> None:
        if device not in _PROVIDERS:
            raise UsageError(f"there is no device called {device}; choose cpu or cuda")
        if _PROVIDERS[device] not in onnxruntime.get_available_providers():
            raise UsageError(
                f"this ONNX Runtime cannot use {device}; install onnxruntime-gpu in its place"
            )
        if file not in stored.card.files:
            raise damaged(stored.folder, f"its card does not list {file}")
        options = _options()
        _share_memory()
        options.add_session_config_entry("session.use_env_allocators", "1")
        if _matmul_overflows():  # The exact kernels take half as long again.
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
        """The shape of each input. A name in it stands for a length that varies."""
        self.seconds = 0.0
        """The time spent running this graph so far. Threads that share it may undercount."""

    def __call__(self, **inputs: NDArray[Any]) -> list[Floats]:
        check_cancelled()
        started = time.perf_counter()
        outputs: list[Floats] = self._session.run(None, inputs)
        self.seconds += time.perf_counter() - started
        return outputs


def _options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # Plans are made for one shape, and no two phrases have the same.
    options.enable_mem_pattern = False
    return options


@cache
def _share_memory() -> None:
    """One arena serves all graphs. The system would map and clear each large tensor anew."""
    memory = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    with suppress(Exception):  # The program that uses Declaim may have registered one already.
        onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))


@cache
def _matmul_overflows() -> bool:
    """Whether 8-bit matrix multiplication overflows, as with AVX2 but no VNNI (16-bit sums)."""
    probe = onnxruntime.InferenceSession(PROBE, _options(), [_PROVIDERS["cpu"]])
    (sums,) = probe.run(None, {"x": np.full((4, 4), 255, np.uint8)})
    return bool((sums != 4 * 255 * 127).any())
