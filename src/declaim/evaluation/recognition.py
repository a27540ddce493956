"""Speech recognisers. Whisper knows more words; wav2vec2 does not hide skips and repeats.

Both run on `transformers`, are decoded greedily, and are downloaded on first use.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from declaim.audio.cutting import quiet_cuts
from declaim.core.script import primary_language
from declaim.core.speech import Floats
from declaim.errors import MissingExtraError, UsageError
from declaim.evaluation.judging import RATE, is_english, require, to_judges_rate

_FRAME = RATE // 100


class Recogniser(ABC):
    """Transcribes speech of any length, by cutting it into windows that a model can take."""

    window_seconds: int

    def transcribe(self, samples: Floats, sample_rate: int, language: str = "en") -> str:
        return self.transcribe_all([samples], sample_rate, language)[0]

    def transcribe_all(
        self, clips: Sequence[Floats], sample_rate: int, language: str = "en"
    ) -> list[str]:
        """One transcript a clip. Whisper is quicker given many clips at once."""
        longest = self.window_seconds * RATE
        cut = [split_at_pauses(to_judges_rate(clip, sample_rate), longest) for clip in clips]
        texts = iter(self._hear([window for windows in cut for window in windows], language))
        return [" ".join(word for _ in windows for word in next(texts).split()) for windows in cut]

    @abstractmethod
    def _hear(self, windows: list[Floats], language: str) -> list[str]:
        """Transcribe each of these 16 kHz windows."""


class Whisper(Recogniser):
    """Whisper base (Radford et al., 2022), which knows about a hundred languages."""

    window_seconds = 30
    _BATCH = 8
    _MOST_TOKENS = 224
    _TOKENS_A_SECOND = 15
    """More than anyone can say, so that only a loop is cut short."""

    def __init__(self) -> None:
        self._processor, self._model = _load("openai/whisper-base", "AutoModelForSpeechSeq2Seq")

    def language_of(self, samples: Floats, sample_rate: int) -> str:
        """The code of the language that is spoken in the first 30 seconds."""
        token = self._model.detect_language(self._mels([to_judges_rate(samples, sample_rate)]))
        return str(self._processor.decode(token[0]).strip("<|>"))

    def _mels(self, windows: list[Floats]) -> Any:
        mels = self._processor(windows, sampling_rate=RATE, return_tensors="pt").input_features
        return mels.to(self._model.dtype)

    def _hear(self, windows: list[Floats], language: str) -> list[str]:
        token = f"<|{primary_language(language)}|>"
        if token not in self._model.generation_config.lang_to_id:
            raise UsageError(f"Whisper does not know the language {language}, and cannot judge it")
        texts = []
        for start in range(0, len(windows), self._BATCH):
            batch = windows[start : start + self._BATCH]
            budget = self._TOKENS_A_SECOND * (1 + max(map(len, batch)) // RATE)
            tokens = self._model.generate(
                self._mels(batch),
                language=token,
                task="transcribe",
                max_new_tokens=min(budget, self._MOST_TOKENS),
                force_unique_generate_call=True,
            )
            texts += self._processor.batch_decode(tokens, skip_special_tokens=True)
        return texts


class Wav2Vec2(Recogniser):
    """wav2vec2 base (Baevski et al., 2020). With no language model, it spells what it hears."""

    window_seconds = 20
    _MARGIN = RATE // 5
    """The model learned from recordings with silence around them, and synthesizers trim theirs."""

    def __init__(self) -> None:
        self._processor, self._model = _load("facebook/wav2vec2-base-960h", "AutoModelForCTC")

    def _hear(self, windows: list[Floats], language: str) -> list[str]:
        if not is_english(language):
            raise UsageError(f"wav2vec2 knows only English, not {language}; use Whisper")
        texts = []
        for window in windows:  # One at a time, since padding would change what is heard.
            padded = np.pad(window, self._MARGIN)
            inputs = self._processor(padded, sampling_rate=RATE, return_tensors="pt").input_values
            letters = self._model(inputs.to(self._model.dtype)).logits[0].argmax(-1)
            texts.append(self._processor.decode(letters).lower())
        return texts


def split_at_pauses(samples: Floats, longest: int) -> list[Floats]:
    """Cut 16 kHz audio into pieces of at most `longest` samples, at its quietest moments.

    Pieces of pure silence are dropped, since Whisper would invent words for them.
    """
    energy = np.square(np.pad(samples, (0, -len(samples) % _FRAME))).reshape(-1, _FRAME).sum(1)
    cuts = [cut * _FRAME for cut in quiet_cuts(energy, longest // _FRAME)]
    return [piece for piece in np.split(samples, cuts) if piece.any()]


def _load(repository: str, model_class: str) -> tuple[Any, Any]:
    """The processor and the model of a repository on Hugging Face."""
    for package in ("torch", "transformers"):
        require(package)
    import transformers

    from declaim.models.precision import fast_dtype

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        processor = transformers.AutoProcessor.from_pretrained(repository)
        model = getattr(transformers, model_class).from_pretrained(repository, dtype=fast_dtype())
    except OSError as error:
        raise MissingExtraError(
            f"cannot download the recogniser {repository} from Hugging Face; "
            "connect to the network once, and it is kept for later"
        ) from error
    return processor, model.requires_grad_(False)
