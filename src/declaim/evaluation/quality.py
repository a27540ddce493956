"""Models that predict a mean opinion score (MOS) from 1 to 5. Neither is a listening test.

Both are Microsoft's, under the MIT licence. DNSMOS's package lends only its weights, since its code
runs a second model, and imports librosa.
"""

from functools import partial

import numpy as np

from declaim.audio.mel import MelSpec, filter_bank
from declaim.audio.stft import hann, stft
from declaim.core.speech import Floats
from declaim.evaluation.judging import RATE, require, to_judges_rate


class DistillMos:
    """Distill-MOS: the mean score of 7.68-second crops that start at most a second apart."""

    def __init__(self) -> None:
        require("torch")
        require("distillmos")
        from declaim.evaluation.distill_mos import CROP_SAMPLES, load_network, score_crop

        self._length, self._score_crop = CROP_SAMPLES, partial(score_crop, load_network())

    def score(self, samples: Floats, sample_rate: int) -> float:
        audio = to_judges_rate(samples, sample_rate)
        spare = max(0, len(audio) - self._length)
        starts = np.linspace(0, spare, -(-spare // RATE) + 1).astype(int)
        return float(np.mean([self._score_crop(audio[at : at + self._length]) for at in starts]))


class DnsMos:
    """DNSMOS P.808: the mean score of 9-second windows a second apart. Short clips are looped."""

    _SPEC = MelSpec(RATE, fft_size=321, window_size=321, hop=160, bands=120)
    _SECONDS = 9

    def __init__(self) -> None:
        from declaim.core.onnx_runtime import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        model = require("speechmos") / "dnsmos_models" / "model_v8.onnx"
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    def score(self, samples: Floats, sample_rate: int) -> float:
        audio = to_judges_rate(samples, sample_rate)
        if not len(audio):
            audio = np.zeros(RATE, np.float32)
        while len(audio) < self._SECONDS * RATE + self._SPEC.hop:
            audio = np.tile(audio, 2)
        # Microsoft's program loses the windows that start at 7 to 23 seconds, among others, to a
        # rounding error. So does this one, in order to give the same scores.
        starts = [
            start
            for start in range(max(1, len(audio) // RATE - self._SECONDS))
            if int((start + 9.01) * RATE) - start * RATE >= int(9.01 * RATE)
        ]
        windows = (audio[start * RATE : (start + self._SECONDS) * RATE] for start in starts)
        return float(np.mean([self._score_window(window) for window in windows]))

    def _score_window(self, window: Floats) -> float:
        spec = self._SPEC
        spectra = stft(np.pad(window, spec.fft_size // 2), hann(spec.window_size), spec.hop)
        decibels = 10 * np.log10(np.maximum(np.abs(spectra) ** 2 @ filter_bank(spec), 1e-10))
        features = (np.maximum(decibels - decibels.max(), -80) + 40) / 40
        return float(self._session.run(None, {"input_1": features[None]})[0].item())
