"""Letters that make no sense because the text was decoded in the wrong encoding."""

import re
from collections.abc import Iterator

from declaim.core.script import Hint, Reading, Span

# The bytes that continue a character of UTF-8, as Windows-1252 and Latin-1 show them.
_NEXT = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ\ufffd]"
_CAUSES = {
    "UTF-8 read as Windows-1252": (
        rf"(?:â€™(?=\w)|Ã(?!(?<=[A-ZÇ].)[”’…»—–\xa0]){_NEXT}|[ÄÅÎÏÐÑ](?![”’…»—–\xa0]){_NEXT})",
        rf"Â{_NEXT}|[âï]{_NEXT}{{2}}|â€|ð{_NEXT}{{3}}",
    ),
    "UTF-8 read as Mac Roman": (r"‚Äô(?=\w)|√[©®™´†°¢§ß±≠≥∂∫º]", r"‚Ä[òôúùîì¶¢]"),
    "Mac Roman read as Windows-1252": (
        r"(?<=[a-z])Õ(?=[a-z])",
        r"(?<!\w)Ò(?=[A-Z][a-z])|(?<=[.,?!])Ó(?!\w)",
    ),
    "Windows-1252 read as Mac Roman": (r"(?<=n)í(?=t\b)", r"(?<!\w)ì(?=[A-Z])|(?<=[.,?!])î"),
    "another alphabet read as Windows-1252": (r"(?<!\w)[À-ÖØ-öø-ÿ]{4,}+(?!\w)", "(?!)"),
}
"""For each cause, the patterns of a spoilt letter and of a spoilt sign."""
_SPOILT = [
    (cause, re.compile(rf"(?<!\w)(?:\w{{0,40}}?(?:{letter}))++\w*|(?:{sign})++"))
    for cause, (letter, sign) in _CAUSES.items()
]
_SUSPECT = re.compile("[ÂÃÄÅÎÏÐÑÒÓÕâìíîïð√]|[À-ÿ]{4}")


def mojibake_hints(text: str, span: Span) -> Iterator[Hint]:
    """Mark each spoilt word or sign, such as "donâ€™t", as a problem."""
    if not _SUSPECT.search(text, *span):
        return
    for cause, pattern in _SPOILT:
        for match in pattern.finditer(text, *span):
            reason = f"garbled letters, probably {cause}; save the original as UTF-8"
            yield Hint(match.span(), Reading.UNREADABLE, reason)
