"""Batches made ahead of time in other processes, so that a GPU does not wait for them."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, distributed
from torch.utils.data import DataLoader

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
            self._batches = made_ahead(self._make, draw)
        return [tensor.to(device) for tensor in next(self._batches)]


def made_ahead(make: Callable[[int], Arrays], first: int) -> Iterator[list[Tensor]]:
    """This process's batches, from number `first` on, without end."""
    processes = distributed.get_world_size() if distributed.is_initialized() else 1
    draws: Any = range(first, sys.maxsize, processes)
    collate: Any = partial(_shareable, make)
    return iter(DataLoader(draws, batch_size=None, num_workers=_WORKERS, collate_fn=collate))


def _shareable(make: Callable[[int], Arrays], draw: int) -> list[Tensor]:
    """As tensors on the CPU, arrays pass between processes without being copied."""
    return list(map(torch.from_numpy, make(draw)))
