"""Getting the most out of the processor that a run trains on."""

import ctypes
import platform

import torch

from declaim.models.precision import fast_dtype

_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3


def prepare_process(threads: int | None) -> None:
    if threads:
        torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    if platform.libc_ver()[0] == "glibc":
        # Otherwise every large tensor is mapped and zeroed afresh, which doubles a step's time.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 1 << 30)
        libc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)


def mixed_precision() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=fast_dtype() is torch.bfloat16)
