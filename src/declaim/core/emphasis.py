"""Which words in italics or bold a narrator stresses, whatever the format."""

import re

_MAX_WORDS = 4
_SENTENCE_END = re.compile(r"(?:^|[.!?:\n])[\W_]*$")


def is_stress(text: str, before: str, after: str) -> bool:
    """False for a long passage, a label or a title. `before` and `after` are the text around it."""
    words = text.split()
    is_label = not before.strip() and (
        text.rstrip().endswith(":") or after.strip()[:1] in ("", ":")
    )
    if not 0 < len(words) <= _MAX_WORDS or is_label:
        return False
    # A capital that does not start a sentence is a work's or a ship's.
    named = words[1:] if _SENTENCE_END.search(before) else words
    return not any(re.match("[A-Z][a-z]", word) for word in named)
