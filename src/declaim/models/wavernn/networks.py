"""The three networks that run at the sample rate.

Each takes the samples before, (batch, samples, 1), and the conditioning, (batch, samples,
channels), and gives the outputs that describe each sample's distribution. `step` draws one sample
of each row, with no time axis, and carries a state of (GRUs, batch, width).
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from declaim.voices.sizes import WaveRNNSizes

_BYTE = 256
_HALF_SCALE = _BYTE**2 // 2
_SMALLEST_LOG_SCALE = -7.0


class DualSoftmax(nn.Module):
    """The paper's: half of one GRU predicts a sample's high byte, and the other its low byte."""

    mask: Tensor

    def __init__(self, channels: int, sizes: WaveRNNSizes) -> None:
        super().__init__()
        self.half_width = half = sizes.width // 2
        self.gru = nn.GRU(3 + channels, sizes.width, batch_first=True)
        self.coarse, self.fine = (nn.Linear(half, sizes.hidden) for _ in range(2))
        self.coarse_output, self.fine_output = (nn.Linear(sizes.hidden, _BYTE) for _ in range(2))
        # The first input is the present sample's high byte, which only the second half may see.
        mask = torch.ones(3, 2, half, 3 + channels)
        mask[:, 0, :, 0] = 0
        self.register_buffer("mask", mask.flatten(0, 2), persistent=False)

    def forward(self, previous: Tensor, conditioning: Tensor, samples: Tensor) -> Tensor:
        inputs = self._inputs(_bytes(samples)[..., :1], previous, conditioning)
        masked = {"weight_ih_l0": self.gru.get_parameter("weight_ih_l0") * self.mask}
        states, _ = torch.func.functional_call(self.gru, masked, inputs)
        return torch.stack([self._coarse_logits(states), self._fine_logits(states)], dim=-2)

    def step(
        self, previous: Tensor, conditioning: Tensor, state: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        input_weight, state_weight, input_bias, state_bias = self.gru.all_weights[0]
        weight = input_weight * self.mask
        inputs = self._inputs(torch.zeros_like(previous), previous, conditioning)
        gates = functional.linear(inputs, weight, input_bias)
        recurrent = functional.linear(state[0], state_weight, state_bias)
        coarse = _draw(self._coarse_logits(_gated(gates, recurrent, state[0])), noise[:, :1])
        state = _gated(gates + coarse * (2 / (_BYTE - 1)) * weight[:, 0], recurrent, state[0])
        fine = _draw(self._fine_logits(state), noise[:, 1:])
        return (coarse * _BYTE + fine) / _HALF_SCALE - 1, state[None]

    def cross_entropy(self, outputs: Tensor, samples: Tensor) -> Tensor:
        return _cross_entropy(outputs, _bytes(samples)[..., None]).sum(-1)

    def sample(self, outputs: Tensor, noise: Tensor) -> Tensor:
        coarse, fine = _draw(outputs, noise[..., None]).unbind(-2)
        return (coarse * _BYTE + fine) / _HALF_SCALE - 1

    def _inputs(self, coarse: Tensor, previous: Tensor, conditioning: Tensor) -> Tensor:
        known = torch.cat([coarse, _bytes(previous)], dim=-1)
        return torch.cat([known * (2 / (_BYTE - 1)) - 1, conditioning], dim=-1)

    def _coarse_logits(self, states: Tensor) -> Tensor:
        logits: Tensor = self.coarse_output(self.coarse(states[..., : self.half_width]).relu())
        return logits

    def _fine_logits(self, states: Tensor) -> Tensor:
        logits: Tensor = self.fine_output(self.fine(states[..., self.half_width :]).relu())
        return logits


class MuLaw(nn.Module):
    """torchaudio's: two residual GRUs, two dense layers, and a softmax over mu-law levels.

    The conditioning ends with four auxiliary parts, each of which goes to one layer.
    """

    def __init__(self, channels: int, sizes: WaveRNNSizes) -> None:
        super().__init__()
        width, part, self.mu = sizes.width, sizes.auxiliary // 4, sizes.levels - 1
        self.parts = [channels - 3 * part, part, part, part]
        self.entry = nn.Linear(1 + self.parts[0], width)
        self.first_gru = nn.GRU(width, width, batch_first=True)
        self.second_gru = nn.GRU(width + part, width, batch_first=True)
        self.first_dense = nn.Linear(width + part, sizes.hidden)
        self.second_dense = nn.Linear(sizes.hidden + part, sizes.hidden)
        self.output = nn.Linear(sizes.hidden, sizes.levels)

    def forward(self, previous: Tensor, conditioning: Tensor, samples: Tensor) -> Tensor:
        x, parts = self._enter(previous, conditioning)
        x = x + self.first_gru(x)[0]
        return self._logits(x + self.second_gru(torch.cat([x, parts[1]], dim=-1))[0], parts)

    def step(
        self, previous: Tensor, conditioning: Tensor, state: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        x, parts = self._enter(previous, conditioning)
        first = _gru_step(self.first_gru, x, state[0])
        second = _gru_step(self.second_gru, torch.cat([x + first, parts[1]], dim=-1), state[1])
        sample = self.sample(self._logits(x + first + second, parts), noise)
        return sample, torch.stack([first, second])

    def cross_entropy(self, outputs: Tensor, samples: Tensor) -> Tensor:
        return _cross_entropy(outputs, ((self._compressed(samples) + 1) * self.mu / 2).round())

    def sample(self, outputs: Tensor, noise: Tensor) -> Tensor:
        x = _draw(outputs, noise[..., :1]) * (2 / self.mu) - 1
        return x.sign() * ((x.abs() * math.log1p(self.mu)).exp() - 1) / self.mu

    def _compressed(self, samples: Tensor) -> Tensor:
        return samples.sign() * (1 + self.mu * samples.abs()).log() / math.log1p(self.mu)

    def _enter(self, previous: Tensor, conditioning: Tensor) -> tuple[Tensor, tuple[Tensor, ...]]:
        parts = torch.split(conditioning, self.parts, -1)
        return self.entry(torch.cat([self._compressed(previous), parts[0]], dim=-1)), parts

    def _logits(self, x: Tensor, parts: tuple[Tensor, ...]) -> Tensor:
        x = self.first_dense(torch.cat([x, parts[2]], dim=-1)).relu()
        logits: Tensor = self.output(self.second_dense(torch.cat([x, parts[3]], dim=-1)).relu())
        return logits


class Logistic(nn.Module):
    """One GRU, one dense layer, and the mean and scale of one logistic distribution."""

    def __init__(self, channels: int, sizes: WaveRNNSizes) -> None:
        super().__init__()
        self.gru = nn.GRU(1 + channels, sizes.width, batch_first=True)
        self.dense = nn.Linear(sizes.width + 1 + channels, sizes.hidden)
        self.output = nn.Linear(sizes.hidden, 2)

    def forward(self, previous: Tensor, conditioning: Tensor, samples: Tensor) -> Tensor:
        inputs = torch.cat([previous, conditioning], dim=-1)
        return self._outputs(self.gru(inputs)[0], inputs)

    def step(
        self, previous: Tensor, conditioning: Tensor, state: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        inputs = torch.cat([previous, conditioning], dim=-1)
        state = _gru_step(self.gru, inputs, state[0])
        return self.sample(self._outputs(state, inputs), noise), state[None]

    def cross_entropy(self, outputs: Tensor, samples: Tensor) -> Tensor:
        """Of a density, so it may be negative."""
        log_scales = outputs[..., 1].clamp(min=_SMALLEST_LOG_SCALE)
        distances = (samples - outputs)[..., 0] * (-log_scales).exp()
        return log_scales + distances + 2 * functional.softplus(-distances)

    def sample(self, outputs: Tensor, noise: Tensor) -> Tensor:
        return outputs[..., :1] + outputs[..., 1:].exp() * noise

    def _outputs(self, states: Tensor, inputs: Tensor) -> Tensor:
        outputs: Tensor = self.output(self.dense(torch.cat([states, inputs], dim=-1)).relu())
        return outputs


def _gru_step(gru: nn.GRU, x: Tensor, state: Tensor) -> Tensor:
    """Written out, so that its matrix multiplications can be exported in 8 bits."""
    input_weight, state_weight, input_bias, state_bias = gru.all_weights[0]
    gates = functional.linear(x, input_weight, input_bias)
    return _gated(gates, functional.linear(state, state_weight, state_bias), state)


def _gated(gates: Tensor, recurrent: Tensor, state: Tensor) -> Tensor:
    """A GRU's next state, from what its input and its state add to the three gates."""
    width = int(state.shape[-1])
    (reset, update, new), past = torch.split(gates, width, -1), torch.split(recurrent, width, -1)
    candidate = (new + (reset + past[0]).sigmoid() * past[2]).tanh()
    return candidate + (update + past[1]).sigmoid() * (state - candidate)


def _bytes(samples: Tensor) -> Tensor:
    """The high and the low byte of (..., 1) samples in 16 bits: (..., 2)."""
    levels = ((samples + 1) * _HALF_SCALE).round().clamp(0, _BYTE**2 - 1)
    coarse = (levels / _BYTE).floor()
    return torch.cat([coarse, levels - coarse * _BYTE], dim=-1)


def _draw(logits: Tensor, uniform: Tensor) -> Tensor:
    """The class, (..., 1), at that quantile. Like distributions then draw like classes."""
    return (logits.softmax(-1).cumsum(-1)[..., :-1] < uniform).float().sum(-1, keepdim=True)


def _cross_entropy(logits: Tensor, classes: Tensor) -> Tensor:
    return -logits.log_softmax(-1).gather(-1, classes.long())[..., 0]
