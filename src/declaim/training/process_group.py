"""The processes that share a run: one, or those that `torchrun` starts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

import torch
from torch import distributed, nn

from declaim.errors import UsageError

_LONGEST_WAIT = timedelta(hours=6)
"""The others wait while the leader measures a dataset."""


@dataclass(frozen=True, slots=True)
class ProcessGroup:
    """This process's place among those of a run.

    A step's gradient is the mean over `batches`, each with randomness of its own.
    Which process computes a batch changes nothing, so one process can stand in for several.
    """

    rank: int = 0
    size: int = 1
    batches: int = 1

    @property
    def is_leader(self) -> bool:
        return self.rank == 0

    def draws(self, step: int) -> range:
        """The numbers of this process's batches."""
        return range(step * self.batches + self.rank, (step + 1) * self.batches, self.size)

    def broadcast(self, value: float) -> float:
        """Every process gets the leader's value."""
        if self.size == 1:
            return value
        shared = torch.tensor([value], dtype=torch.float64)
        distributed.broadcast(shared, 0)
        return shared.item()

    def average_gradients(self, module: nn.Module) -> None:
        for weight in module.parameters() if self.size > 1 else ():
            if weight.grad is not None:
                distributed.all_reduce(weight.grad.div_(self.size))

    @contextmanager
    def leader_first(self) -> Iterator[None]:
        """For work that is cached: the others find it done."""
        if not self.is_leader:
            distributed.barrier()
        yield
        if self.is_leader and self.size > 1:
            distributed.barrier()


@contextmanager
def joined_group(device: str, batches: int | None) -> Iterator[ProcessGroup]:
    """Join the other processes of the run, if there are any, until the block ends."""
    size = int(os.environ.get("WORLD_SIZE", 1))
    if (batches or size) % size:
        raise UsageError(f"{size} processes cannot share {batches} batches; choose a multiple")
    if size == 1:
        yield ProcessGroup(batches=batches or 1)
        return
    if device == "cuda":
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if device == "cuda" else "gloo", timeout=_LONGEST_WAIT)
    try:
        yield ProcessGroup(distributed.get_rank(), size, batches or size)
    finally:
        distributed.destroy_process_group()
