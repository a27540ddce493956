"""Restores the contrast between formants that a decoder averages away: a cepstral post-filter."""

from pathlib import Path

import torch

from declaim.models.non_attentive.model import NonAttentiveTacotron
from declaim.models.spectra import formant_lifter
from declaim.models.storage import load_model, save_model
from declaim.voices.finding import find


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
    lifter = torch.eye(bands + 1)  # The last channel is the pitch, which stays as it is.
    lifter[:bands, :bands] = formant_lifter(bands, amount)
    each_frame = torch.kron(torch.eye(model.sizes.frames_per_step), lifter)
    for weights in decoder.output.parameters():
        weights.copy_(each_frame @ weights)
    entry = decoder.prenet.layers[0].get_parameter("weight")
    entry.copy_(entry @ lifter.inverse())
