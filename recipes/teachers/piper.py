"""Piper's LJ Speech voice. Piper is GPL, so only recipes and benchmarks use it."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from piper import PiperConfig, PiperVoice


def download_piper(speaker: str = "ljspeech") -> Path:
    """The model file, with its settings file beside it."""
    model = f"en/en_US/{speaker}/medium/en_US-{speaker}-medium.onnx"
    hf_hub_download("rhasspy/piper-voices", model + ".json")
    return Path(hf_hub_download("rhasspy/piper-voices", model))


class PiperTeacher:
    """Reads text on one thread."""

    sample_rate = 22050

    def __init__(self, speaker: str = "ljspeech") -> None:
        model = download_piper(speaker)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        settings = json.loads(Path(f"{model}.json").read_text(encoding="utf-8"))
        self._voice = PiperVoice(
            session=onnxruntime.InferenceSession(model, options),
            config=PiperConfig.from_dict(settings),
        )

    def read(self, text: str) -> NDArray[np.float32]:
        return np.concatenate([chunk.audio_float_array for chunk in self._voice.synthesize(text)])
