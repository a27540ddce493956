"""The number format that this processor computes in fastest."""

import torch


def fast_dtype() -> torch.dtype:
    """bfloat16 where the CPU multiplies it natively; emulated, it is slower than float32."""
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
