"""British English, as a `Language`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from declaim.core.phonemes import is_vowel
from declaim.core.script import Mark, Reading
from declaim.languages.en import scanner
from declaim.languages.en.british.accent import nearest_british
from declaim.languages.en.british.dictionary import british_phonemes
from declaim.languages.en.british.numbers import with_and
from declaim.languages.en.english import English
from declaim.languages.items import Item


class British(English):
    code = "en-GB"

    def scan(self, text: str, start: int, end: int, in_heading: bool = False) -> Iterator[Item]:
        items = scanner.scan(text, start, end, in_heading, is_british=True)
        return with_and(items, lambda item: text.endswith(("2nd", "2ND"), item.start, item.end))

    def read_as(self, reading: Reading, written: str, start: int, end: int) -> list[Item]:
        items = super().read_as(reading, written, start, end)
        return list(with_and(items, lambda _: reading is Reading.ORDINAL))

    def pronounce(self, words: Sequence[Item]) -> None:
        given = [item.phonemes for item in words]
        super().pronounce(words)
        ends_in_r = [item.phonemes[-1].endswith(("ɹ", "ɚ", "ɝ")) for item in words]
        for item, own in zip(words, given, strict=True):
            if own:
                item.phonemes = nearest_british(own, item.word)
            else:
                item.phonemes = british_phonemes(item.word, item.phonemes)
        # A final r is heard only when a vowel follows directly: "far away".
        for (item, following), has_r in zip(pairwise(words), ends_in_r, strict=False):
            is_between_vowels = is_vowel(item.phonemes[-1]) and is_vowel(following.phonemes[0])
            if has_r and is_between_vowels and item.mark is Mark.NONE:
                item.phonemes += ("ɹ",)
