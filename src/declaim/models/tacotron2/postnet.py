"""Convolutions that see the whole predicted mel, and correct it."""

from itertools import pairwise

from torch import Tensor, nn
from torch.nn import functional

from declaim.models.layers import Conv, batch_normalised
from declaim.voices.sizes import Tacotron2Sizes, TransformerSizes


class PostNet(nn.Module):
    def __init__(self, bands: int, sizes: Tacotron2Sizes | TransformerSizes) -> None:
        super().__init__()
        widths = [bands, *[sizes.postnet] * (sizes.postnet_layers - 1), bands]
        self.convolutions = nn.ModuleList(
            Conv(inputs, outputs, sizes.postnet_kernel) for inputs, outputs in pairwise(widths)
        )
        norms = [nn.BatchNorm1d(width) for width in widths[1:]]
        nn.init.constant_(norms[-1].weight, 0.1)  # It starts by changing little.
        self.norms = nn.ModuleList(norms)
        self.dropout = sizes.dropout

    def forward(self, mel: Tensor, mask: Tensor | None = None) -> Tensor:
        """What to add to the mel; both are (batch, frames, bands)."""
        x = mel
        for index, (convolution, norm) in enumerate(
            zip(self.convolutions, self.norms, strict=True)
        ):
            x = batch_normalised(convolution(x, mask), norm)
            if index < len(self.norms) - 1:
                x = functional.dropout(x.tanh(), self.dropout, self.training)
        return x
