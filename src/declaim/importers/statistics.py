"""The mean and deviation of each mel band, for models that work on standardised mels."""

from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import torch
from torch import Tensor

from declaim.errors import CheckpointError


def read_statistics(path: Path | None, bands: int) -> tuple[Tensor, Tensor]:
    """From an .npz of `mean` and `scale`, or of ESPnet's `count`, `sum` and `sum_square`."""
    if path is None:
        return torch.zeros(bands), torch.ones(bands)
    try:
        with np.load(path) as stored:
            if "mean" in stored:
                mean, deviation = stored["mean"], stored["scale"]
            else:
                mean = stored["sum"] / stored["count"]
                variance = stored["sum_square"] / stored["count"] - mean**2
                deviation = np.sqrt(np.maximum(variance, 1e-20))
    except (ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise CheckpointError(
            f"{path} holds no band statistics; give an .npz with the arrays mean and scale"
        ) from error
    return torch.tensor(mean).float(), torch.tensor(deviation).float()
