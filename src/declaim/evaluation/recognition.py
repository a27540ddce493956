"""Speech recognisers. Whisper knows more words; wav2vec2 does not hide skips and repeats."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from declaim.audio.cutting import quiet_cuts
from declaim.core.speech import Floats
from declaim.errors import MissingExtraError
from declaim.evaluation.judging import RATE, require, to_judges_rate

_FRAME = RATE // 100


class Recogniser:
    """Transcribes English of any length, given a way to `hear` 16 kHz windows of limited length."""

    def __init__(self, hear: Callable[[list[Floats]], list[str]], window_seconds: int) -> None:
        self._hear = hear
        self._longest = window_seconds * RATE

    def transcribe(self, samples: Floats, sample_rate: int) -> str:
        return self.transcribe_all([samples], sample_rate)[0]

    def transcribe_all(self, clips: Sequence[Floats], sample_rate: int) -> list[str]:
        """One transcript a clip. Whisper is quicker given many clips at once."""
        cut = [split_at_pauses(to_judges_rate(clip, sample_rate), self._longest) for clip in clips]
        texts = iter(self._hear([window for windows in cut for window in windows]))
        return [" ".join(word for _ in windows for word in next(texts).split()) for windows in cut]


class Whisper(Recogniser):
    """Whisper base, downloaded on first use."""

    def __init__(self) -> None:
        require("tokenizers")
        folder = _download(
            "openai/whisper-base", "config.json", "generation_config.json", "tokenizer.json"
        )
        from declaim.evaluation.whisper import Network

        super().__init__(Network(folder).hear, window_seconds=30)


class Wav2Vec2(Recogniser):
    """wav2vec2 base, downloaded on first use. With no language model, it spells what it hears."""

    def __init__(self) -> None:
        folder = _download("facebook/wav2vec2-base-960h", "vocab.json")
        from declaim.evaluation.wav2vec2 import Network

        super().__init__(Network(folder).hear, window_seconds=20)


def split_at_pauses(samples: Floats, longest: int) -> list[Floats]:
    """Cut 16 kHz audio into pieces of at most `longest` samples, at its quietest moments.

    Pieces of pure silence are dropped, since Whisper would invent words for them.
    """
    energy = np.square(np.pad(samples, (0, -len(samples) % _FRAME))).reshape(-1, _FRAME).sum(1)
    cuts = [cut * _FRAME for cut in quiet_cuts(energy, longest // _FRAME)]
    return [piece for piece in np.split(samples, cuts) if piece.any()]


def _download(repository: str, *settings: str) -> Path:
    for package in ("torch", "safetensors", "huggingface_hub"):
        require(package)
    from huggingface_hub import hf_hub_download

    try:
        for name in settings:
            hf_hub_download(repository, name)
        return Path(hf_hub_download(repository, "model.safetensors")).parent
    except OSError as error:
        raise MissingExtraError(
            f"cannot download the recogniser {repository} from Hugging Face; "
            "connect to the network once, and it is kept for later"
        ) from error
