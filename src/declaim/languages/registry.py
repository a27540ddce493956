"""The languages, by their codes. Each loads on first use, since much of Declaim never reads."""

from functools import cache

from declaim.errors import UsageError
from declaim.languages.language import Language


@cache
def load_language(code: str) -> Language:
    """The language for a tag such as "en-GB", in any case. Plain "en" is American."""
    tag = code.lower().replace("_", "-")
    if tag in ("en-gb", "en-uk"):
        from declaim.languages.en.british.british import British

        return British()
    if tag.partition("-")[0] == "en":
        from declaim.languages.en.english import English

        return English()
    raise UsageError(f"the language {code!r} cannot be read; choose en-US or en-GB")
