"""Speech recognisers. Whisper knows more words; wav2vec2 does not hide skips and repeats."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from declaim.errors import MissingExtraError
from declaim.evaluation.judging import RATE, fastest_dtype, require, to_judges_rate
from declaim.speech import Floats

_FRAME = RATE // 100
_PAUSE_FRAMES = 15


class Recogniser(ABC):
    """Transcribes English of any length. The model is downloaded on first use."""

    repository: str
    window_seconds: int

    def transcribe(self, samples: Floats, sample_rate: int) -> str:
        return self.transcribe_all([samples], sample_rate)[0]

    def transcribe_all(self, clips: Sequence[Floats], sample_rate: int) -> list[str]:
        """One transcript a clip. Whisper is quicker given many clips at once."""
        longest = self.window_seconds * RATE
        split = [split_at_pauses(to_judges_rate(clip, sample_rate), longest) for clip in clips]
        texts = iter(self._hear([window for windows in split for window in windows]))
        return [
            " ".join(word for _ in windows for word in next(texts).split()) for windows in split
        ]

    @abstractmethod
    def _hear(self, windows: list[Floats]) -> list[str]:
        """Transcribe 16 kHz clips of at most `window_seconds`."""


class Whisper(Recogniser):
    """Whisper base, decoded greedily."""

    repository = "openai/whisper-base"
    window_seconds = 30
    _BATCH = 16
    _MOST_TOKENS = 224
    _TOKENS_A_SECOND = 15
    _PROMPT = ("<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>")

    def __init__(self) -> None:
        self._model, self._processor = _load(
            self.repository, "WhisperForConditionalGeneration", "WhisperProcessor"
        )

    def _hear(self, windows: list[Floats]) -> list[str]:
        import torch

        texts = []
        for start in range(0, len(windows), self._BATCH):
            batch = windows[start : start + self._BATCH]
            with torch.inference_mode():
                encoded = torch.cat([self._encode(window) for window in batch])
                rows = self._decode(encoded, [self._budget(window) for window in batch])
            texts += self._processor.tokenizer.batch_decode(rows, skip_special_tokens=True)
        return texts

    def _budget(self, window: Floats) -> int:
        """More tokens than anyone can say in the time, so that a loop ends soon."""
        return min(self._MOST_TOKENS, self._TOKENS_A_SECOND * (1 + len(window) // RATE))

    def _encode(self, window: Floats) -> Any:
        """(samples,) to (1, 1500, width)."""
        mel = self._processor.feature_extractor(window, sampling_rate=RATE, return_tensors="pt")
        return self._model.model.encoder(mel.input_features.to(self._model.dtype))[0]

    def _decode(self, encoded: Any, budgets: list[int]) -> list[list[int]]:
        """Tokens for each row of (clips, 1500, width). A finished clip leaves the batch."""
        import torch

        rules = self._model.generation_config
        prompt = self._processor.tokenizer.convert_tokens_to_ids(list(self._PROMPT))
        rows: list[list[int]] = [[] for _ in budgets]
        live = list(range(len(rows)))
        tokens, cache = torch.tensor([prompt] * len(rows)), None
        while live:
            step = self._model.model.decoder(
                tokens, encoder_hidden_states=encoded, past_key_values=cache, use_cache=True
            )
            logits = self._model.proj_out(step.last_hidden_state[:, -1])
            logits[:, rules.suppress_tokens] = -torch.inf
            # All that follows the end-of-text token in the vocabulary is markup.
            logits[:, rules.eos_token_id + 1 :] = -torch.inf
            if cache is None:
                logits[:, rules.begin_suppress_tokens] = -torch.inf
            tokens, cache = logits.argmax(1, keepdim=True), step.past_key_values
            going = []
            for place, (clip, token) in enumerate(zip(live, tokens[:, 0].tolist(), strict=True)):
                rows[clip].append(token)
                if token != rules.eos_token_id and len(rows[clip]) < budgets[clip]:
                    going.append(place)
            if len(going) < len(live):
                live, kept = [live[place] for place in going], torch.tensor(going).long()
                tokens, encoded = tokens[kept], encoded[kept]
                cache.batch_select_indices(kept)
        return rows


class Wav2Vec2(Recogniser):
    """wav2vec2 base, with no language model: it writes the letters it hears."""

    repository = "facebook/wav2vec2-base-960h"
    window_seconds = 20
    _MARGIN = RATE // 5

    def __init__(self) -> None:
        self._model, processor = _load(self.repository, "Wav2Vec2ForCTC", "Wav2Vec2Processor")
        self._letters = {
            index: symbol.replace("|", " ").lower() if len(symbol) == 1 else ""
            for symbol, index in processor.tokenizer.get_vocab().items()
        }

    def _hear(self, windows: list[Floats]) -> list[str]:
        import torch

        texts = []
        # This model has no mask for padding, so a batch would change what it hears.
        for window in windows:
            # It learned from recordings with silence around them, and synthesizers trim theirs.
            padded = np.pad(window, self._MARGIN)
            scaled = torch.from_numpy((padded - padded.mean()) / np.sqrt(padded.var() + 1e-7))
            with torch.inference_mode():
                logits = self._model(scaled[None].to(self._model.dtype)).logits[0]
            best = logits.argmax(1).tolist()
            texts.append("".join(self._letters[index] for index, _ in groupby(best)))
        return texts


def split_at_pauses(samples: Floats, longest: int) -> list[Floats]:
    """Cut 16 kHz audio into pieces of at most `longest` samples, at its quietest moments."""
    pieces = []
    while len(samples) > longest:
        # Neither side of a cut is left as a scrap too short to recognise.
        first, last = longest // 2, min(longest, len(samples) - longest // 4)
        frames = samples[first : last - (last - first) % _FRAME].reshape(-1, _FRAME)
        energy = np.convolve(np.square(frames).sum(1), np.ones(_PAUSE_FRAMES), "valid")
        cut = first + (int(energy.argmin()) + _PAUSE_FRAMES // 2) * _FRAME
        pieces.append(samples[:cut])
        samples = samples[cut:]
    return [piece for piece in (*pieces, samples) if piece.any()]


def _load(repository: str, model_class: str, processor_class: str) -> tuple[Any, Any]:
    require("torch")
    require("transformers")
    folder = _download(repository)
    import transformers

    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    model = getattr(transformers, model_class).from_pretrained(
        folder, dtype=fastest_dtype(), use_safetensors=True
    )
    return model.eval(), getattr(transformers, processor_class).from_pretrained(folder)


def _download(repository: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        files = ["*.json", "*.txt", "model.safetensors"]
        return Path(snapshot_download(repository, allow_patterns=files))
    except OSError as error:
        raise MissingExtraError(
            f"cannot download the recogniser {repository} from Hugging Face; "
            "connect to the network once, and it is kept for later"
        ) from error
