"""Muon for hidden matrices and AdamW for the rest, behind one learning rate."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from declaim.models.precision import fast_dtype

_MOMENTUM = 0.92
_WEIGHT_DECAY = 0.03


class Optimiser:
    """Orthogonalising a matrix's update (Jordan et al., 2024) saves steps, which a CPU lacks."""

    def __init__(self, model: nn.Module, smallest_side: int, by_part: bool) -> None:
        """A matrix is left to AdamW if a side of it is below `smallest_side`.

        With `by_part`, AdamW's rate can differ between the model's top-level modules.
        """
        self._matrices: dict[tuple[int, int], list[Tensor]] = defaultdict(list)
        others: dict[str, list[Tensor]] = defaultdict(list)
        for name, weight in model.named_parameters():
            shape = (len(weight), weight[0].numel())
            if min(shape) >= smallest_side and "embedding" not in name and "output" not in name:
                self._matrices[shape].append(weight)
            else:
                others[name.partition(".")[0] if by_part else ""].append(weight)
        self._momenta = {
            shape: torch.zeros(len(weights), *shape) for shape, weights in self._matrices.items()
        }
        self._parts, groups = list(others), [{"params": weights} for weights in others.values()]
        self._adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)

    @torch.no_grad()
    def step(self, rate: float, scales: Mapping[str, float]) -> None:
        for part, group in zip(self._parts, self._adam.param_groups, strict=True):
            group["lr"] = rate * scales.get(part, 1)
        self._adam.step()
        for shape, weights in self._matrices.items():
            gradients = torch.stack([_gradient(weight).reshape(shape) for weight in weights])
            momentum = self._momenta[shape].lerp_(gradients, 1 - _MOMENTUM)
            updates = _orthogonalise(gradients.lerp_(momentum, _MOMENTUM))
            # This scale gives the update the size that AdamW's would have.
            scale = rate * 0.3 * max(shape) ** 0.5
            for weight, update in zip(weights, updates, strict=True):
                weight.mul_(1 - rate * _WEIGHT_DECAY).sub_(
                    update.reshape(weight.shape), alpha=scale
                )

    def state_dict(self) -> dict[str, Any]:
        return {"momenta": list(self._momenta.values()), "adam": self._adam.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for momentum, stored in zip(self._momenta.values(), state["momenta"], strict=True):
            momentum.copy_(stored)
        self._adam.load_state_dict(state["adam"])


def _gradient(weight: Tensor) -> Tensor:
    return torch.zeros_like(weight) if weight.grad is None else weight.grad


def _orthogonalise(matrices: Tensor) -> Tensor:
    """Bring the singular values of (count, rows, columns) near one, by Newton-Schulz iteration."""
    tall = matrices.shape[1] > matrices.shape[2]
    x = matrices.div_(matrices.norm(dim=(1, 2), keepdim=True) + 1e-12).to(fast_dtype())
    for _ in range(4):
        gram = x.mT @ x if tall else x @ x.mT
        factor = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        factor.diagonal(dim1=1, dim2=2).add_(3.4445)
        x = x @ factor if tall else factor @ x
    return x
