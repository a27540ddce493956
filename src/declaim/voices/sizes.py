"""The sizes of each architecture, as a voice's card stores them."""

from dataclasses import dataclass

DECODER_LAYERS = 2
MEL_UNIT = 2.0
PITCH_UNIT = 0.2
"""One unit of the duration decoder's standardised frames, in natural logs."""


@dataclass(frozen=True, slots=True)
class Tacotron2Sizes:
    """Tacotron 2 with duration attention. Multiples of 32 are stored and run in 8 bits."""

    embedding: int = 256
    encoder_convolutions: int = 3
    encoder_kernel: int = 5
    prosody: int = 256
    prenet: int = 64
    decoder: int = 320
    frames_per_step: int = 3
    detail: int = 128
    """What the decoder hands the post-net for each frame, beside the mel."""
    postnet: int = 256
    postnet_blocks: int = 4
    noise: int = 32


@dataclass(frozen=True, slots=True)
class SourceFilterSizes:
    pitch_width: int = 128
    pitch_blocks: int = 2
    pitch_classes: int = 160
    width: int = 256
    blocks: int = 7
