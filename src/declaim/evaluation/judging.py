"""What every judge needs: its packages, its arithmetic and 16 kHz audio."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import soxr

from declaim.errors import MissingExtraError
from declaim.speech import Floats

if TYPE_CHECKING:
    import torch

RATE = 16000


def require(package: str) -> Path:
    """The folder of a package of the `evaluate` extra, found without importing it."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise MissingExtraError(
            f"judging speech needs the package {package}; run: pip install 'declaim[evaluate]'"
        )
    return Path(spec.origin).parent


def fastest_dtype() -> "torch.dtype":
    """bfloat16 where the CPU multiplies it natively, several times as fast as float32."""
    import torch

    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def to_judges_rate(samples: Floats, sample_rate: int) -> Floats:
    return np.asarray(soxr.resample(np.asarray(samples, np.float32), sample_rate, RATE))
