"""One spelling for a reference and a transcript, so that only differences in sound count."""

import unicodedata

from declaim.evaluation.judging import is_english
from declaim.languages.en.transcripts import comparable_words


def normalise(text: str, language: str = "en") -> list[str]:
    """Lower-case words. Outside English, accents count and digits stay digits."""
    if is_english(language):
        return comparable_words(text)
    folded = unicodedata.normalize("NFKC", text).casefold().replace("\u00ad", "")
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded).split()
