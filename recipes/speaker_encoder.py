"""Stores Resemblyzer's speaker encoder in 8 bits: `python -m recipes.speaker_encoder`.

It needs `pip install --no-deps resemblyzer`.
"""

from benchmarks.harness.networks import Resemblyzer
from declaim.models.weights import save_weights
from declaim.training.datasets.diarization import BUNDLED_ENCODER

if __name__ == "__main__":
    save_weights(Resemblyzer(), BUNDLED_ENCODER, int8=True)
