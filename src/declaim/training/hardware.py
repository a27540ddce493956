"""Getting the most out of the processor that a run trains on."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from declaim.errors import UsageError
from declaim.models.precision import fast_dtype

_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3


def prepare_process(threads: int | None) -> None:
    if threads:
        torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("high" if torch.cuda.is_available() else "highest")
    if platform.libc_ver()[0] == "glibc":
        # Otherwise every large tensor is mapped and zeroed afresh, which doubles a step's time.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 1 << 30)
        libc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)


def check_device(name: str) -> None:
    present = {"cpu": True, "cuda": torch.cuda.is_available(), "mps": torch.mps.is_available()}
    if name not in present:
        raise UsageError(f"there is no device called {name}; choose cpu, cuda or mps")
    if not present[name]:
        raise UsageError(f"this PyTorch finds no {name} device; leave out --device to use the CPU")


@contextmanager
def on_device(name: str) -> Iterator[None]:
    """Make new tensors there. That slows every call a little, so the CPU goes without."""
    if name != "cpu":
        torch.set_default_device(name)
    try:
        yield
    finally:
        torch.set_default_device(None)


def mixed_precision() -> torch.autocast:
    """CUDA uses TF32 instead: under autocast its LSTMs run in float16, where gradients vanish."""
    device = torch.get_default_device().type
    is_fast = device != "cuda" and fast_dtype() is torch.bfloat16
    return torch.autocast(device, torch.bfloat16, enabled=is_fast)
