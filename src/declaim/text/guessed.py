"""The start of a lexicon: the words of a text whose pronunciation may be wrong."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise, starmap

from declaim.core.arpabet import to_arpabet
from declaim.core.script import DEFAULT_LANGUAGE, Mark, Phrase
from declaim.languages.items import Item
from declaim.languages.language import Language
from declaim.languages.registry import load_language
from declaim.text.lexicon import TOKEN, Lexicon, fold

_FREQUENT = 3


def format_guessed(phrases: Iterable[Phrase], lexicon: Lexicon | None = None) -> Iterator[str]:
    """Lexicon lines, commonest first: the guessed words, then the names that occur often.

    The dictionary may have such a name and still be wrong for this text. Those that `lexicon`
    holds are left out.
    """
    guessed: Counter[tuple[str, str]] = Counter()
    names: Counter[tuple[str, str]] = Counter()
    common_words: set[str] = set()
    for phrase in phrases:
        written = TOKEN.findall(phrase.text)
        common_words.update(filter(str.islower, written))
        capitalised = {
            fold(word): word
            for before, word in pairwise(written)
            if word.istitle() and len(word) > 2 and (before[-1].isalnum() or before in ",.")
        }
        for word in phrase.words:
            if word.guessed:
                language = load_language(word.language)
                guessed[_without_contraction(word.word, language), word.language] += 1
            elif name := capitalised.get(fold(word.word)):
                names[name, word.language] += 1
    yield from starmap(_lexicon_line, guessed.most_common())
    for (name, code), count in names.most_common():
        is_settled = lexicon and lexicon.hints(name, (0, len(name)), code)
        if count >= _FREQUENT and name.lower() not in common_words and not is_settled:
            yield _lexicon_line((name, code), count)


def _lexicon_line(entry: tuple[str, str], count: int) -> str:
    written, code = entry
    language = load_language(code)
    word = written.lower() if language.keeps_accents else fold(written)
    item = Item(word, 0, len(word), mark=Mark.STOP, written=written)
    language.pronounce([item])
    if code == DEFAULT_LANGUAGE:
        return f"{written} = {' '.join(to_arpabet(item.phonemes, code))}  # {count}"
    return f"{written} = /{''.join(item.phonemes)}/  # {count}"


def _without_contraction(word: str, language: Language) -> str:
    return language.stems(word)[-1][0] if "'" in word else word
