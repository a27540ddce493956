"""Guesses at words that the dictionary cannot give, with the letter-to-sound model."""

import json
import re
from functools import cache
from pathlib import Path

from declaim.core.arpabet import VOWELS
from declaim.languages.en.pronunciation.dictionary import DATA
from declaim.languages.en.pronunciation.phones import Phones

LETTERS = "'abcdefghijklmnopqrstuvwxyz"
MODEL_FILE = DATA / "letter_to_sound.onnx"

# The model has seen hardly a longer word, and drops sounds from them.
_LONGEST_PIECE = 20
_NEVER_SILENT = r"[tscp]h|ck|([^aeiouy'])\1|[aeiouy]{2,}(?=[^aeiouys]+[aeiouy])"


class Guesser:
    def __init__(self, path: Path) -> None:
        from declaim.core.onnx_runtime import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        metadata = self._session.get_modelmeta().custom_metadata_map
        self._sounds: list[list[str]] = json.loads(metadata["sounds"])
        self._audible = [bool(sound) for sound in self._sounds]
        self._syllabic = [any(phone in VOWELS for phone in sound) for sound in self._sounds]

    def guess(self, word: str) -> Phones:
        """Phones with exactly one primary stress."""
        pieces = -(-len(word) // _LONGEST_PIECE)
        size = -(-len(word) // pieces)
        scored = [
            pair for at in range(0, len(word), size) for pair in self._run(word[at : at + size])
        ]
        vowels = [at for at, (phone, _) in enumerate(scored) if phone in VOWELS]
        primary = max(vowels, key=lambda at: scored[at][1][1])
        phones: list[str] = []
        for at, (phone, chances) in enumerate(scored):
            if phone in VOWELS:
                phones.append(phone + ("1" if at == primary else "0" if chances[0] > 0.5 else "2"))
            elif [phone] != phones[-1:]:
                phones.append(phone)
        return tuple(phones)

    def _run(self, piece: str) -> list[tuple[str, list[float]]]:
        """Each phone, with the probabilities of stress 0, 1 and 2."""
        import numpy as np

        letters = np.array([[LETTERS.index(letter)] for letter in piece], dtype=np.int64)
        sound, stress = self._session.run(None, {"letters": letters})
        chances = np.exp(stress[:, 0] - np.logaddexp.reduce(stress, axis=2)).tolist()
        scores = sound[:, 0] - np.logaddexp.reduce(sound, axis=2)
        chosen = scores.argmax(axis=1)
        # Letters are labelled apart, so each of a group may leave its sound to another.
        groups = [(match.span(), self._audible) for match in re.finditer(_NEVER_SILENT, piece)]
        for (start, end), wanted in (*groups, ((0, len(piece)), self._syllabic)):
            if not any(wanted[number] for number in chosen[start:end]):
                best = np.where(wanted, scores[start:end], -np.inf).argmax()
                at, number = divmod(int(best), len(wanted))
                chosen[start + at] = number
        return [
            (phone, chances[at]) for at, sound in enumerate(chosen) for phone in self._sounds[sound]
        ]


@cache
def bundled_guesser() -> Guesser:
    return Guesser(MODEL_FILE)
