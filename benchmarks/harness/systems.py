"""Declaim's voices and its peers, behind one interface."""

from abc import ABC, abstractmethod
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING

import numpy as np

from benchmarks.harness.store import Store, digest
from declaim.core.speech import Floats
from declaim.errors import NothingToSayError
from declaim.render.speech import Speech
from declaim.text import spoken_words

if TYPE_CHECKING:
    from recipes.teachers.piper import PiperTeacher

PIPER = "piper"
KOKORO = "kokoro:"
SYSTEM_HELP = "Declaim voices by name or folder, VOICE@VOCODER, piper, or kokoro:VOICE"


class System(ABC):
    name: str
    note = ""
    """How it is run, where a reader of the figures should know."""

    @abstractmethod
    def say(self, text: str) -> Speech: ...

    def reading(self, text: str) -> str:
        """The words that it sets out to say, against which skips and repeats are counted."""
        return " ".join(word.word for word in spoken_words(text))


class Declaim(System):
    """Speaks afresh every time, which costs little; its verdicts are kept by their samples."""

    def __init__(self, name: str, threads: int | None) -> None:
        from declaim.render.voice import load_voice

        self.name = name
        voice, _, vocoder = name.partition("@")
        self.voice = load_voice(voice, vocoder=vocoder or None, threads=threads)

    def say(self, text: str) -> Speech:
        return self.voice.say(text)


class Peer(System):
    """Another synthesizer. It is slow and has no seed, so its first rendering is kept."""

    sample_rate: int

    def __init__(self, store: Store) -> None:
        self._store = store

    def say(self, text: str) -> Speech:
        if not any(map(str.isalnum, text)):
            raise NothingToSayError("peers are not given text without words")
        key = digest(self.name, self._input(text))
        if (data := self._store.get(key)) is None:
            data = self._read(text).astype(np.float32).tobytes()
            self._store.put(key, data)
        return Speech(np.frombuffer(data, np.float32).copy(), self.sample_rate)

    @abstractmethod
    def _input(self, text: str) -> str:
        """All that determines the sound, besides the system's name."""

    @abstractmethod
    def _read(self, text: str) -> Floats: ...


class Piper(Peer):
    name = PIPER
    note = "`piper` is Piper's `en_US-ljspeech-medium`, given the text as written."
    sample_rate = 22050

    def reading(self, text: str) -> str:
        return text

    def _input(self, text: str) -> str:
        return f"{version('piper-tts')} {text}"

    def _read(self, text: str) -> Floats:
        return self._teacher.read(text)

    @cached_property
    def _teacher(self) -> "PiperTeacher":
        from recipes.teachers.piper import PiperTeacher

        return PiperTeacher()


class Kokoro(Peer):
    note = (
        "`kokoro` is Kokoro-82M as the recipes run it: given Declaim's phonemes, and with its "
        "waveform generator in bfloat16 where the processor has that."
    )
    sample_rate = 24000

    def __init__(self, name: str, store: Store, language: str) -> None:
        super().__init__(store)
        self.name, self._language = name, language

    def _input(self, text: str) -> str:
        from recipes.teachers.kokoro_phonemes import kokoro_phonemes

        return kokoro_phonemes(spoken_words(text, language=self._language))

    def _read(self, text: str) -> Floats:
        from recipes.teachers.kokoro import load_kokoro

        return load_kokoro().speak(self._input(text), {self.name.removeprefix(KOKORO): 1})


def load_system(name: str, store: Store, threads: int | None, language: str) -> System:
    """`language` is that of the texts for Kokoro. Declaim's voices know their own."""
    if name == PIPER:
        return Piper(store)
    return Kokoro(name, store, language) if name.startswith(KOKORO) else Declaim(name, threads)
