"""Characters that no rule reads: other scripts, which are a loss, and pictures, which are not."""

import unicodedata
from functools import lru_cache

from declaim.languages.items import EMOJI, Item, Unspoken

BULLETS = "•‣◦▪●○■□⁃∙"
_OTHER_SCRIPT = Unspoken("not written in the Latin alphabet", is_problem=True)
_DAMAGED = Unspoken("a damaged character; check the file's encoding", is_problem=True)
_SYMBOL = Unspoken("symbol")
_LONGEST_RUN = 200


def unreadable_at(text: str, start: int, limit: int) -> Item | None:
    """The run of like characters at `start`, with the spaces inside it; None for punctuation."""
    kind = _kind(text[start])
    if kind is None:
        return None
    end = start + 1
    for position in range(end, min(limit, start + _LONGEST_RUN)):
        character = text[position]
        if _kind(character) is kind or unicodedata.category(character).startswith("M"):
            end = position + 1
        elif character != " ":
            break
    return Item("", start, end, unspoken=kind)


@lru_cache(maxsize=4096)
def _kind(character: str) -> Unspoken | None:
    category = unicodedata.category(character)
    if character.isascii() or category[0] in "PZ" or character in BULLETS:
        return None
    is_accent_or_apostrophe = "\u02b9" <= character <= "\u02df"
    if category[0] in "LN" and not is_accent_or_apostrophe:
        return _OTHER_SCRIPT
    if character == "\ufffd" or category == "Cs":
        return _DAMAGED
    is_picture = "\u2600" <= character <= "\u2bff" or "\U0001f000" <= character <= "\U0001faff"
    return EMOJI if is_picture else _SYMBOL
