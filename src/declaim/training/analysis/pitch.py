"""The pitch of a recording, and the phase of its fundamental."""

from collections.abc import Sequence

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from declaim.audio.excitation import HIGHEST_HZ, LOWEST_HZ
from declaim.core.speech import Floats

PHASE_HOP = 32
"""Samples between the points of a phase track."""

_ANALYSIS_RATE = 8000
_WINDOW = 160
_CANDIDATES = 5
_VOICING_THRESHOLD = 0.45
_OCTAVE_JUMP_COST = 1.2
_VOICING_CHANGE_COST = 0.35
_TYPICAL_HZ = 160.0


def track_pitch(samples: Floats, sample_rate: int, hop: int) -> tuple[Floats, NDArray[np.bool_]]:
    """Pitch in Hz and voicing, each (frames,), for frames centred on (t + 1/2) * hop.

    The pitch is interpolated through unvoiced frames.
    """
    times = (np.arange(len(samples) // hop) + 0.5) * hop / sample_rate
    hz, strength = _candidates(soxr.resample(samples, sample_rate, _ANALYSIS_RATE), times)
    clear = strength[:, 0] > 0.8
    if not clear.any():
        return np.full(len(times), _TYPICAL_HZ, np.float32), np.zeros(len(times), np.bool_)
    octaves = np.log2(hz)
    # Far from the speaker's usual pitch, a peak is more likely a multiple or a formant.
    distance = np.abs(octaves - np.median(octaves[clear, 0]))
    choice = _cheapest_path(octaves, 1 - strength + 0.6 * np.maximum(0, distance - 0.65))
    voiced = choice < _CANDIDATES
    frames = np.flatnonzero(voiced) if voiced.any() else np.flatnonzero(clear)
    contour = np.interp(times, times[frames], octaves[frames, choice[frames] % _CANDIDATES])
    return np.exp2(contour).astype(np.float32), voiced


def _candidates(samples: Floats, times: NDArray[np.floating]) -> tuple[Floats, Floats]:
    """The best peaks of the normalised cross-correlation: Hz and strength, (frames, candidates)."""
    longest = int(_ANALYSIS_RATE / LOWEST_HZ) + 1
    size = _WINDOW + 2 * longest
    starts = np.round(times * _ANALYSIS_RATE).astype(np.int64)
    frames = sliding_window_view(np.pad(samples, (size // 2, size)), size)[starts]
    frames = frames - frames.mean(axis=1, keepdims=True)
    centre = frames[:, longest : longest + _WINDOW]
    spectrum = np.fft.rfft(frames, 512) * np.fft.rfft(centre, 512).conj()
    products = np.fft.irfft(spectrum)[:, : 2 * longest + 1]
    running = np.cumsum(np.pad(frames.astype(np.float64) ** 2, ((0, 0), (1, 0))), axis=1)
    energy = running[:, _WINDOW:] - running[:, :-_WINDOW]
    # Adding a share of the loudest frame's energy keeps near-silence from looking periodic.
    energy += 1e-4 * energy.max(initial=0) + 1e-12
    similarity = products / np.sqrt(energy * energy[:, longest, None])
    # Comparing both backwards and forwards keeps the estimate centred on the frame.
    earlier, later = similarity[:, longest::-1], similarity[:, longest:]
    by_lag = 0.25 * (earlier + later) + 0.5 * np.maximum(earlier, later)

    shortest = int(_ANALYSIS_RATE / HIGHEST_HZ) + 1
    left, middle, right = (
        by_lag[:, shortest - 1 : -2],
        by_lag[:, shortest:-1],
        by_lag[:, shortest + 1 :],
    )
    shift = np.clip(0.5 * (left - right) / np.minimum(left - 2 * middle + right, -1e-9), -0.5, 0.5)
    lags = np.arange(shortest, longest) + shift
    peaks = middle - 0.25 * (left - right) * shift - 0.04 * np.log2(lags / shortest)
    peaks[(middle < left) | (middle < right)] = -1
    best = np.argsort(-peaks, axis=1)[:, :_CANDIDATES]
    hz = _ANALYSIS_RATE / np.take_along_axis(lags, best, axis=1)
    return hz.astype(np.float32), np.take_along_axis(peaks, best, axis=1).astype(np.float32) + 0.06


def _cheapest_path(octaves: Floats, costs: Floats) -> NDArray[np.int64]:
    """Viterbi over (frames, candidates), with one more state for an unvoiced frame."""
    states = _CANDIDATES + 1
    moves = np.full((len(costs) - 1, states, states), _VOICING_CHANGE_COST)
    moves[:, :-1, :-1] = _OCTAVE_JUMP_COST * np.abs(octaves[1:, :, None] - octaves[:-1, None, :])
    moves[:, -1, -1] = 0
    local = np.pad(costs, ((0, 0), (0, 1)), constant_values=1 - _VOICING_THRESHOLD)
    moves += local[1:, :, None]
    total = local[0]
    for move in moves:
        move += total
        total = move.min(axis=1)
    path = [int(total.argmin())]
    for origins in moves.argmin(axis=2)[::-1].tolist():
        path.append(origins[path[-1]])
    return np.array(path[::-1])


def locked_phase(
    samples: Floats,
    sample_rate: int,
    hz: Floats,
    voiced: NDArray[np.bool_],
    hop: int,
    pulses: Sequence[float] = (),
) -> NDArray[np.float64]:
    """The fundamental's phase in cycles at every PHASE_HOP-th sample, both ends included.

    Integrated pitch drifts from the recording. Demodulating by it leaves that drift as an angle,
    which is added back, so that harmonics made from the result line up with the recording's.
    `pulses` are positions outside the voiced frames at which a cycle is known to begin.
    """
    step = 4
    narrow = soxr.resample(samples, sample_rate, sample_rate / step)
    positions = np.arange(len(narrow)) * step
    centres = (np.arange(len(hz)) + 0.5) * hop
    cycles = np.cumsum(np.interp(positions, centres, hz)) * step / sample_rate
    typical_hz = float(np.median(hz[voiced])) if voiced.any() else _TYPICAL_HZ
    # Four periods put the neighbouring harmonics well outside the window's main lobe.
    window = np.hanning(2 * round(2 * sample_rate / step / typical_hz) + 1)
    demodulated = np.convolve(narrow * np.exp(-2j * np.pi * cycles), window)
    demodulated = demodulated[len(window) // 2 :][: len(narrow)]
    # In noise the angle is random: following it would teach a vocoder to hiss with harmonics.
    trusted = np.interp(positions, centres, voiced) > 0.5
    angles = np.angle(demodulated) / (2 * np.pi)
    marks = np.minimum(np.asarray(pulses) // step, len(narrow) - 1).astype(np.int64)
    angles[marks], trusted[marks] = -cycles[marks], True
    if trusted.any():
        drift = np.unwrap(angles[trusted], period=1)
        cycles += np.interp(positions, positions[trusted], drift)
    return np.interp(np.arange(0, len(hz) * hop + 1, PHASE_HOP), positions, cycles)
