"""Batches made ahead of time in other processes, so that a GPU does not wait for them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

import numpy as np
import torch
from torch import Tensor, distributed
from torch.utils.data import DataLoader, Dataset

_WORKERS = 4

Arrays = Sequence[np.ndarray]


class Prefetcher:
    """Gives the batch of each number, on the device in use. On a CPU it is made when asked for."""

    def __init__(self, make: Callable[[int], Arrays]) -> None:
        self._make = make
        self._batches: Iterator[list[Tensor]] | None = None

    def take(self, draw: int) -> list[Tensor]:
        """After the first, `draw` must be the next that this process is to train on."""
        device = torch.get_default_device()
        if device.type != "cuda":
            return list(map(torch.as_tensor, self._make(draw)))
        if self._batches is None:
            draws = count(draw, distributed.get_world_size() if distributed.is_initialized() else 1)
            self._batches = iter(
                DataLoader(
                    _Numbered(self._make),
                    batch_size=None,
                    sampler=draws,
                    num_workers=_WORKERS,
                    collate_fn=_shareable,
                )
            )
        return [tensor.to(device) for tensor in next(self._batches)]


class _Numbered(Dataset[Arrays]):
    def __init__(self, make: Callable[[int], Arrays]) -> None:
        self._make = make

    def __getitem__(self, draw: int) -> Arrays:
        return self._make(draw)


def _shareable(arrays: Arrays) -> list[Tensor]:
    """As tensors on the CPU, arrays pass between processes without being copied."""
    return list(map(torch.from_numpy, arrays))
