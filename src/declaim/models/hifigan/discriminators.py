"""The discriminators of periods and of scales. They are used only in training.

Each takes (batch, samples), and returns every layer's output; the last holds the scores.
"""

from itertools import pairwise

from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.parametrizations import spectral_norm, weight_norm

from declaim.models.hifigan.generator import SLOPE


def discriminators(narrowing: int = 1) -> nn.ModuleList:
    """The published eight, with their widths divided by `narrowing`."""
    periods = [PeriodDiscriminator(period, narrowing) for period in (2, 3, 5, 7, 11)]
    return nn.ModuleList(
        [*periods, *(ScaleDiscriminator(halvings, narrowing) for halvings in range(3))]
    )


class PeriodDiscriminator(nn.Module):
    """Folds the samples into columns, and so judges those that are a period apart."""

    def __init__(self, period: int, narrowing: int) -> None:
        super().__init__()
        self.period = period
        widths = [1, *(width // narrowing for width in (32, 128, 512, 1024, 1024))]
        layers = [
            nn.Conv2d(*pair, (5, 1), (stride, 1), (2, 0))
            for pair, stride in zip(pairwise(widths), (3, 3, 3, 3, 1), strict=True)
        ]
        layers.append(nn.Conv2d(widths[-1], 1, (3, 1), padding=(1, 0)))
        self.layers = nn.ModuleList(map(weight_norm, layers))

    def forward(self, samples: Tensor) -> list[Tensor]:
        padded = functional.pad(samples[:, None], (0, -samples.shape[1] % self.period), "reflect")
        return _outputs(self.layers, padded.view(len(samples), 1, -1, self.period))


class ScaleDiscriminator(nn.Module):
    """Judges the samples as they are, or smoothed to a half or a quarter of their rate."""

    def __init__(self, halvings: int, narrowing: int) -> None:
        super().__init__()
        self.halvings = halvings
        widths = [1, *(width // narrowing for width in (128, 128, 256, 512, 1024, 1024, 1024)), 1]
        kernels, strides = (15, *[41] * 5, 5, 3), (1, 2, 2, 4, 4, 1, 1, 1)
        groups = (max(1, count // narrowing) for count in (1, 4, 16, 16, 16, 16, 1, 1))
        layers = [
            nn.Conv1d(*pair, kernel, stride, kernel // 2, groups=count)
            for pair, kernel, stride, count in zip(
                pairwise(widths), kernels, strides, groups, strict=True
            )
        ]
        self.layers = nn.ModuleList(map(weight_norm if halvings else spectral_norm, layers))

    def forward(self, samples: Tensor) -> list[Tensor]:
        x = samples[:, None]
        for _ in range(self.halvings):
            x = functional.avg_pool1d(x, 4, 2, padding=2)
        return _outputs(self.layers, x)


def _outputs(layers: nn.ModuleList, x: Tensor) -> list[Tensor]:
    outputs = []
    for layer in layers[:-1]:
        outputs.append(x := functional.leaky_relu(layer(x), SLOPE))
    return [*outputs, layers[-1](x)]
