"""What every judge needs: its packages, the language, and 16 kHz audio."""

from importlib.util import find_spec
from pathlib import Path

from declaim.audio.resampling import resample
from declaim.core.script import primary_language
from declaim.core.speech import Floats
from declaim.errors import missing_extra

RATE = 16000


def require(package: str) -> Path:
    """The folder of a package of the `evaluate` extra, found without importing it."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise missing_extra(f"judging speech needs the package {package}", "evaluate")
    return Path(spec.origin).parent


def is_english(language: str) -> bool:
    return primary_language(language) == "en"


def to_judges_rate(samples: Floats, sample_rate: int) -> Floats:
    return resample(samples, sample_rate, RATE)


def use_threads(threads: int | None) -> None:
    """Limit the judges' threads. None leaves them one a core."""
    if threads:
        require("torch")
        import torch

        torch.set_num_threads(threads)
