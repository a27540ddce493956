"""Restores the contrast between formants that a decoder averages away: a cepstral post-filter."""

from pathlib import Path

import torch
from torch.nn import functional

from declaim.models.non_attentive.model import NonAttentiveTacotron
from declaim.models.storage import load_model, save_model
from declaim.voices.finding import find

_ORDERS = range(2, 18)
"""Of the cepstrum: those between the spectrum's tilt and its harmonics."""


def sharpen_voice(folder: Path, amount: float) -> None:
    """In place. Its level has to be set again afterwards."""
    stored = find(folder)
    model = load_model(stored)
    assert isinstance(model, NonAttentiveTacotron)
    sharpen(model, amount)
    save_model(model, stored.card, folder)


@torch.no_grad()
def sharpen(model: NonAttentiveTacotron, amount: float) -> None:
    """Fold the filter into the decoder's output, so that it costs nothing in speaking.

    Its inverse goes into the pre-net, so the decoder is fed back what it was before.
    """
    decoder, bands = model.decoder, model.spec.bands
    angles = torch.pi / bands * (torch.arange(bands) + 0.5).outer(torch.tensor(_ORDERS))
    basis = functional.pad(functional.normalize(angles.cos(), dim=0), (0, 0, 0, 1))  # Not pitch.
    lifter = torch.eye(bands + 1) + amount * basis @ basis.T
    each_frame = torch.kron(torch.eye(model.sizes.frames_per_step), lifter)
    for weights in decoder.output.parameters():
        weights.copy_(each_frame @ weights)
    entry = decoder.prenet.layers[0].get_parameter("weight")
    entry.copy_(entry @ lifter.inverse())
