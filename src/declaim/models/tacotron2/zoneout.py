"""An LSTM whose units may keep their last value (Krueger et al., 2017)."""

import torch
from torch import Tensor, nn

from declaim.models.layers import lstm_step


class ZoneoutLSTM(nn.Module):
    def __init__(self, inputs: int, width: int, zoneout: float) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, width, batch_first=True)
        self.zoneout = zoneout

    def forward(self, x: Tensor) -> Tensor:
        """(batch, steps, inputs) to (batch, steps, width), from rest."""
        if not self.zoneout:
            fused: Tensor = self.lstm(x)[0]
            return fused
        output = cell = torch.zeros(len(x), self.lstm.hidden_size)
        outputs = []
        for inputs in x.unbind(1):
            output, cell = self.step(inputs, output, cell)
            outputs.append(output)
        return torch.stack(outputs, dim=1)

    def step(self, x: Tensor, output: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        next_output, next_cell = lstm_step(self.lstm.all_weights[0], x, output, cell)
        return self._zone_out(output, next_output), self._zone_out(cell, next_cell)

    def _zone_out(self, old: Tensor, new: Tensor) -> Tensor:
        """In training some units keep their old value; in speaking all take the expected mix."""
        if not self.zoneout:
            return new
        if self.training:
            return torch.where(torch.rand_like(new) < self.zoneout, old, new)
        return new + self.zoneout * (old - new)
