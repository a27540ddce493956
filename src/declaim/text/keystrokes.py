"""A character that is sent alone, as a screen reader sends each key that is typed."""

import unicodedata

from declaim.core.script import Chapter, Hint, Paragraph, Reading, Script

_NAMES = {"`": "backtick", "^": "caret", "'": "apostrophe", "|": "vertical bar"}


def named_if_alone(text: str) -> str | Script:
    """A lone letter is spelled, and a lone sign is given its English name. Emoji are not signs."""
    character = text.strip()
    category = unicodedata.category(character) if len(character) == 1 else ""
    if not category.startswith(("L", "P", "Sm", "Sc", "Sk")):
        return text
    span = (text.index(character), text.index(character) + 1)
    if character.isalpha():
        hint = Hint(span, Reading.CHARACTERS)
    else:
        from declaim.languages.en.rules.web import SIGN_NAMES  # It loads all the English rules.

        name = (SIGN_NAMES | _NAMES).get(character) or unicodedata.name(character).lower()
        hint = Hint(span, Reading.ALIAS, name)
    return Script(text, (Chapter("", (Paragraph(span, hints=(hint,)),)),))
