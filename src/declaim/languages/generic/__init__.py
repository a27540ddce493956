"""Every language but English: shared rules, a table for each language, and espeak-ng's sounds."""

from functools import cache
from importlib.util import find_spec

from declaim.errors import missing_extra
from declaim.languages.language import Language


@cache
def has_extra() -> bool:
    """Whether the packages of the `languages` extra are installed."""
    return all(map(find_spec, ("espeakng_loader", "unicode_rbnf", "babel")))


@cache
def load_generic(code: str) -> Language:
    """The language for a code with no region, such as "pt"."""
    if not has_extra():
        raise missing_extra(f"reading the language {code!r} needs the languages extra", "languages")
    from declaim.languages.generic.language import GenericLanguage

    return GenericLanguage(code)
