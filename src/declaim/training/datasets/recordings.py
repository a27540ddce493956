"""Makes a dataset from recordings that have no transcript."""

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from declaim.audio.reading import read_audio
from declaim.core.inputs import read_text_file
from declaim.core.script import DEFAULT_LANGUAGE, primary_language
from declaim.core.speech import Floats
from declaim.errors import TrainingError
from declaim.evaluation.recognition import Whisper
from declaim.training.datasets.diarization import main_speaker
from declaim.training.datasets.known_text import corrected
from declaim.training.datasets.segmenting import Transcript, sentences, stretches
from declaim.training.features import BASE_MEL
from declaim.voices.card import file_digest
from declaim.voices.writing import atomic_folder

log = logging.getLogger(__name__)

LEAST_SECONDS = 20
_MOST_SECONDS = 3600
_RATE = BASE_MEL.sample_rate
_PASSAGE_SECONDS = Whisper.window_seconds - 1
_PASSAGES_AT_ONCE = 8


@dataclass(frozen=True, slots=True)
class Recordings:
    files: tuple[Path, ...]
    text: Path | None = None
    """Holds what is said in them all, if that is known."""
    language: str | None = None
    """None stands for the default language, if Whisper hears no other."""

    def dataset_in(self, work: Path, show: Callable[[str, float], None]) -> Path:
        """The folder of their dataset. One made earlier is kept, with any corrections."""
        sources = [*self.files, *filter(None, [self.text])]
        identity = " ".join([*map(file_digest, sources), self.language or DEFAULT_LANGUAGE])
        folder = work / f"dataset-{hashlib.sha256(identity.encode()).hexdigest()[:6]}"
        if not folder.exists():
            _save(self._clips(show), folder)
        log.info("The clips and their transcripts are in %s", folder)
        return folder

    def _clips(self, show: Callable[[str, float], None]) -> list[Transcript]:
        import transformers  # noqa: F401  Its lack is told before the wait, and not after.

        known = read_text_file(self.text) if self.text else ""
        show("Listening", 0)
        passages = list(_joined(self._speech()))
        texts = self._transcripts(passages, show)
        transcripts = list(map(Transcript, passages, corrected(texts, known)))
        clips = list(sentences(transcripts, self.language or DEFAULT_LANGUAGE))
        check_enough(_seconds([clip.samples for clip in clips]), "hold words")
        is_own = main_speaker([clip.samples for clip in clips], _RATE)
        if others := [clip.samples for clip, own in zip(clips, is_own, strict=True) if not own]:
            log.warning("Left out %.0f seconds that sound like someone else", _seconds(others))
        return [clip for clip, own in zip(clips, is_own, strict=True) if own]

    def _speech(self) -> list[Floats]:
        found, left = [], _MOST_SECONDS
        for path in self.files:
            samples = read_audio(path, _RATE, left)
            found += stretches(samples)
            if (left := left - round(len(samples) / _RATE)) <= 0:
                log.warning("Only the first hour of the recordings is used")
                break
        if not found:
            raise TrainingError(
                f"no sound is heard in {', '.join(path.name for path in self.files)}; "
                "check the microphone, and record about a minute of speech"
            )
        if unclear := [each.samples for each in found if not each.is_clear]:
            log.warning("Left out %.0f seconds with music or noise", _seconds(unclear))
        clear = [each.samples for each in found if each.is_clear]
        check_enough(_seconds(clear), "are speech without music or noise")
        return clear

    def _transcripts(self, passages: list[Floats], show: Callable[[str, float], None]) -> list[str]:
        whisper, language, texts = Whisper(), self.language or DEFAULT_LANGUAGE, []
        if not self.language:  # Told the wrong language, Whisper would translate.
            heard = whisper.language_of(passages[len(passages) // 2], _RATE)
            if heard != primary_language(language):
                raise TrainingError(
                    f"the speech does not sound like English, but like {heard!r}; "
                    "name its language with --language"
                )
        for start in range(0, len(passages), _PASSAGES_AT_ONCE):
            show("Transcribing", start / len(passages))
            texts += whisper.transcribe_all(
                passages[start : start + _PASSAGES_AT_ONCE], _RATE, language
            )
        return texts


def check_enough(seconds: float, condition: str) -> None:
    if seconds < LEAST_SECONDS:
        raise TrainingError(
            f"there is too little speech: only {int(seconds)} seconds {condition}, and a voice "
            f"needs {LEAST_SECONDS}; record a minute or more of one person in a quiet room"
        )


def _joined(sounds: Sequence[Floats]) -> Iterator[Floats]:
    """Passages that fill Whisper's window, which costs the same however little is in it."""
    passage: list[Floats] = []
    for sound in sounds:
        if _seconds([*passage, sound]) > _PASSAGE_SECONDS:
            yield np.concatenate(passage)
            passage = []
        passage.append(sound)
    yield np.concatenate(passage)


def _seconds(sounds: Sequence[Floats]) -> float:
    return sum(map(len, sounds)) / _RATE


def _save(clips: Sequence[Transcript], target: Path) -> None:
    """In the LJ Speech layout."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with atomic_folder(target) as folder:
        (folder / "wavs").mkdir(parents=True)
        rows = []
        for number, (samples, text) in enumerate(clips, 1):
            name = f"clip-{number:04}"  # A spreadsheet would drop a bare number's zeros.
            with (folder / "wavs" / f"{name}.wav").open("wb") as file:
                soundfile.write(file, 0.9 * samples / np.abs(samples).max(), _RATE, format="WAV")
            rows.append(f"{name}|{text.replace('|', ' ')}\n")
        (folder / "metadata.csv").write_text("".join(rows), encoding="utf-8")
