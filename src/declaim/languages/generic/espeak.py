"""espeak-ng's pronunciations, word by word. It is GPL, and comes with the `languages` extra."""

import ctypes
import locale
import re
import threading
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache, lru_cache
from itertools import accumulate, pairwise

import espeakng_loader

from declaim.errors import UsageError

# espeak-ng keeps words and clauses in buffers of a fixed size, and does not check them all.
_LONG_WORD = re.compile(r"\S{40}(?=\S)")
_MOST_LETTERS_AT_ONCE = 250
# Three lack their dictionaries, and Greenlandic ends the process on ordinary words.
_BROKEN = ("fo", "kaa", "xex", "kl")
# Values from speak_lib.h.
_NO_PLAYBACK, _DO_NOT_EXIT, _UTF8, _IPA = 2, 0x8000, 1, 2
_SEPARATOR = "_"
_LANGUAGE_SWITCH = re.compile(r"\([a-z-]+\)")
_BOUNDARY = " "
# The library has one current voice, and one buffer for its answers.
_LOCK = threading.RLock()


class _EspeakVoice(ctypes.Structure):
    """The first fields of `espeak_VOICE`. `languages` starts with a byte of priority."""

    _fields_ = tuple((name, ctypes.c_char_p) for name in ("name", "languages", "identifier"))


class _Library:
    def __init__(self) -> None:
        self._calls = calls = ctypes.CDLL(espeakng_loader.get_library_path())
        calls.espeak_TextToPhonemes.restype = ctypes.c_char_p
        calls.espeak_ListVoices.restype = ctypes.POINTER(ctypes.POINTER(_EspeakVoice))
        folder = espeakng_loader.get_data_path()
        path = folder.encode(locale.getencoding(), "replace")
        if calls.espeak_Initialize(_NO_PLAYBACK, 0, path, _DO_NOT_EXIT) <= 0:
            raise UsageError(f"espeak-ng cannot open {folder}; install it under a shorter path")
        self.voices: dict[str, bytes] = {}
        for voice in calls.espeak_ListVoices(None):
            if not voice:
                break
            self.voices[voice[0].languages[1:].decode().lower()] = voice[0].identifier
        self._current = ""

    def transcribe(self, voice: str, text: str) -> list[list[str]]:
        """The phonemes of each word, where espeak-ng has its own idea of what a word is."""
        if voice != self._current:
            self._calls.espeak_SetVoiceByName(self.voices[voice])
            self._current = voice
        encoded = _LONG_WORD.sub(r"\g<0> ", text).encode()
        rest, clauses = ctypes.c_char_p(encoded), []
        while rest.value:
            mode = ord(_SEPARATOR) << 8 | _IPA
            clauses.append(self._calls.espeak_TextToPhonemes(ctypes.byref(rest), _UTF8, mode))
        ipa = _LANGUAGE_SWITCH.sub("", b" ".join(clauses).decode(errors="ignore"))
        return [re.findall(f"[^{_SEPARATOR}]+", word) for word in ipa.split() if word.strip("_")]


@cache
def _library() -> _Library:
    return _Library()


def voices() -> list[str]:
    """The languages that espeak-ng reads, as lower-case tags such as "nl" and "pt-br"."""
    with _LOCK:
        return [voice for voice in _library().voices if voice not in _BROKEN]


def phonemize(voice: str, words: Sequence[str]) -> list[Sequence[str]]:
    """Each word's phonemes in espeak-ng's IPA, when all are said in one breath.

    A sound that links two words, as in French liaison, stays with the first.
    """
    if len(words) > 1 and sum(map(len, words)) > _MOST_LETTERS_AT_ONCE:
        half = len(words) // 2
        return phonemize(voice, words[:half]) + phonemize(voice, words[half:])
    alone = [_alone(voice, word) for word in words]
    with _LOCK:
        together = _library().transcribe(voice, " ".join(words))
    if len(together) == len(words) and all(len(parts) == 1 for parts in alone):
        return list(together)
    return _shared_out(_joined(together), [_joined(parts) for parts in alone])


@lru_cache(maxsize=1 << 15)
def _alone(voice: str, word: str) -> list[list[str]]:
    with _LOCK:
        return _library().transcribe(voice, word)


def _joined(words: list[list[str]]) -> list[str]:
    return [phoneme for word in words for phoneme in (*word, _BOUNDARY)]


def _shared_out(together: list[str], alone: list[list[str]]) -> list[Sequence[str]]:
    """Cut `together` into words, by aligning it with what each word sounds like alone.

    This is needed where espeak-ng joins words ("es ist") or parts one ("VIP").
    """
    expected = [phoneme.lstrip("ˈˌ") for word in alone for phoneme in word]
    found = [phoneme.lstrip("ˈˌ") for phoneme in together]
    # Where in `together` each expected phoneme ends.
    ends = [0]
    for _, start, end, first, last in SequenceMatcher(None, expected, found, False).get_opcodes():
        ends += [min(first + step, last) for step in range(1, end - start)] + [last] * (end > start)
    cuts = [0, *(ends[length] for length in accumulate(map(len, alone[:-1]))), len(together)]
    return [
        [phoneme for phoneme in together[start:end] if phoneme != _BOUNDARY]
        or [phoneme for phoneme in word if phoneme != _BOUNDARY]
        for word, (start, end) in zip(alone, pairwise(cuts), strict=True)
    ]
