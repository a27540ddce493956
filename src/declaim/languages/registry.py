"""The languages, by their codes. Each loads on first use, since much of Declaim never reads."""

from functools import cache

from declaim.core.script import primary_language
from declaim.languages.generic import load_generic
from declaim.languages.language import Language


@cache
def load_language(code: str) -> Language:
    """The language for a tag such as "en-GB", in any case. Plain "en" is American.

    Other languages have one reading each, whatever the region: Portuguese is Brazil's.
    """
    tag = code.lower().replace("_", "-")
    if tag in ("en-gb", "en-uk"):
        from declaim.languages.en.british.british import British

        return British()
    if primary_language(tag) == "en":
        from declaim.languages.en.english import English

        return English()
    return load_generic(primary_language(tag))
