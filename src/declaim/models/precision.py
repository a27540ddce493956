"""The number format that the device in use computes in fastest."""

import torch


def fast_dtype() -> torch.dtype:
    """bfloat16 where the hardware multiplies it natively; emulated, it is slower than float32."""
    device = torch.get_default_device().type
    if device == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    elif device == "mps":
        is_native = torch.backends.mps.is_macos_or_newer(14, 0)
    else:
        is_native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if is_native else torch.float32
