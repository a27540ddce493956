"""Convolution by blocks of Fourier transforms, for processors that have no bfloat16.

With kernels of 7 and 11 it takes about a third of the multiplications. Every step is a real
matrix multiplication: each complex product is three real ones (Gauss's trick).
"""

import torch
from torch import Tensor
from torch.nn import functional

_BLOCK_BY_KERNEL = {3: 12, 7: 24, 11: 32}
_VALUES_AT_ONCE = 1 << 19
"""Of the signal, so that its transform stays in the cache."""


class FourierConvolution:
    """A length-preserving convolution, from (time, in) to (time, out)."""

    def __init__(self, weight: Tensor, dilation: int) -> None:
        """`weight` is (out, in, kernel)."""
        self._kernel, self._dilation = weight.shape[2], dilation
        size = _BLOCK_BY_KERNEL[self._kernel]
        self._size, self._stride = size, size - self._kernel + 1
        basis = torch.fft.rfft(torch.eye(size), dim=0)
        self._forward = torch.cat([basis.real + basis.imag, basis.real, basis.imag])
        spectra = torch.fft.rfft(weight.permute(2, 1, 0), size, dim=0).conj()
        parts = [spectra.real, spectra.imag - spectra.real, spectra.real + spectra.imag]
        self._weights = torch.cat(parts).contiguous()
        bins = torch.eye(len(basis), dtype=basis.dtype)
        real, imaginary = (torch.fft.irfft(each, dim=0) for each in (bins, 1j * bins))
        self._inverse = torch.cat([real + imaginary, imaginary, -real], dim=1)[: self._stride]

    def __call__(self, signal: Tensor) -> Tensor:
        (length, channels), reach = signal.shape, self._kernel // 2 * self._dilation
        count = -(-length // (self._stride * self._dilation))
        spare = count * self._stride * self._dilation - length
        # A dilated convolution is an undilated one on interleaved signals, side by side.
        rows = functional.pad(signal, (0, 0, reach, reach + spare)).view(
            -1, self._dilation * channels
        )
        blocks = rows.unfold(0, self._size, self._stride).permute(2, 0, 1)
        made = []
        for chunk in torch.split(blocks, _VALUES_AT_ONCE // blocks[:, 0].numel(), dim=1):
            spectra = self._forward @ chunk.reshape(self._size, -1)
            products = spectra.view(len(spectra), -1, channels) @ self._weights
            samples = self._inverse @ products.flatten(1)
            made.append(samples.view(self._stride, chunk.shape[1], -1).transpose(0, 1))
        return torch.cat(made).view(-1, self._weights.shape[2])[:length]
