"""Copy synthesis: a recording's own mel through a vocoder, which shows its error alone."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import numpy as np

from declaim.audio.cutting import quiet_cuts
from declaim.audio.mel import MelSpec, mel_spectrogram, natural_logs
from declaim.audio.reading import read_audio
from declaim.core.speech import Floats
from declaim.engine.vocoders import Vocoder
from declaim.engine.vocoders.pieces import in_pieces
from declaim.errors import AudioError

_PIECE_FRAMES = 1600
_LARGEST_VALUE = 100


def read_mel(path: Path, spec: MelSpec) -> Floats:
    """(frames, bands) of a recording, or of an .npy file with its bands along either axis."""
    if path.suffix.lower() != ".npy":
        return mel_of(read_audio(path, spec.sample_rate), spec, str(path))
    try:
        stored = np.load(path, mmap_mode="r")
        mel = np.array(stored[0] if stored.shape[:-2] == (1,) else stored, np.float32)
    except (ValueError, EOFError, AttributeError) as error:
        raise AudioError(f"{path} holds no array of numbers; save a mel with numpy.save") from error
    if mel.ndim != 2 or spec.bands not in mel.shape or not mel.size:
        raise AudioError(f"{path} has the shape {mel.shape}; give a mel of {spec.bands} bands")
    if not (np.abs(mel) < _LARGEST_VALUE).all():
        raise AudioError(f"{path} holds values that no mel has; give {spec.scaling} magnitudes")
    return np.ascontiguousarray(mel.T if mel.shape[0] == spec.bands else mel)


def mel_of(samples: Floats, spec: MelSpec, name: str = "the audio") -> Floats:
    if len(samples) < spec.fft_size:
        raise AudioError(f"{name} is too short to have a mel; give a longer recording")

    def analyse(frames: slice) -> Floats:
        piece = samples[frames.start * spec.hop : frames.stop * spec.hop]
        return mel_spectrogram(piece, spec).ravel()

    frames, margin = len(samples) // spec.hop, spec.fft_size // spec.hop + 1
    return in_pieces(analyse, frames, spec.bands, _PIECE_FRAMES, margin).reshape(frames, -1)


def resynthesize(
    mel: Floats, spec: MelSpec, vocoder: Vocoder, seed: int = 0, threads: int = 1
) -> Iterator[Floats]:
    """The samples, in pieces that are cut in pauses."""
    energy = np.exp(natural_logs(mel, spec).clip(max=20)).sum(axis=1)
    pieces = np.split(mel, quiet_cuts(energy, _PIECE_FRAMES))

    def vocode(index: int, piece: Floats) -> Floats:
        return np.nan_to_num(vocoder.vocode(piece, np.random.default_rng([abs(seed), index])))

    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(vocode, count(), pieces)
