"""Letters that make no sense because the text was decoded in the wrong encoding."""

import re
from collections.abc import Iterator

from declaim.core.script import Hint, Reading, Span
from declaim.languages.document_words import is_given_name
from declaim.languages.en.pronunciation.dictionary import look_up

# The bytes that continue a character of UTF-8, as Windows-1252 and Latin-1 show them.
_NEXT = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ\ufffd]"
_AS_MAC_ROMAN = "Windows-1252 read as Mac Roman"
_CAUSES = {
    "UTF-8 read as Windows-1252": (
        rf"(?:â€™(?=\w)|Ã(?!(?<=[A-ZÇ].)[”’…»—–\xa0]){_NEXT}|[ÄÅÎÏÐÑ](?![”’…»—–\xa0]){_NEXT})",
        rf"Â{_NEXT}|[âï]{_NEXT}{{2}}|â€|ð{_NEXT}{{3}}",
    ),
    "UTF-8 read as Mac Roman": (r"‚Äô(?=\w)|√[©®™´†°¢§ß±≠≥∂∫º]", r"‚Ä[òôúùîì¶¢]"),
    "Mac Roman read as Windows-1252": (
        r"(?<=[a-z])Õ(?=[a-z])|(?<=[a-z]{2})[ŽÑÉŸÐ]|Û(?=\d)",
        r"(?<!\w)Ò(?=[A-Z][a-z])|(?<=[.,?!])Ó(?!\w)|(?<=\d)Ð(?=[\d£$])",
    ),
    _AS_MAC_ROMAN: (
        r"(?<=n)í(?=t\b)|(?<=[a-z]{2})[ÈËÖ]|(?:(?<=\bI)|(?<=[a-z]{2}))í(?=(?:ll|ve|re)\b)"
        r"|(?<=\bI)í(?=[md]\b)|(?<=\d)[ñó](?=\d)|Ä(?=\d)|\bë(?=[a-z]{1,30}í\b)"
        r"|(?<=[a-z]{2})ó(?=(?:and|but|or|not?|the|that|it|is|I|we|you|s?he|they|which|if|so)\b)",
        r"(?<!\w)(?:ì(?=[A-Z])|ë(?=[A-Z][a-z]))|(?<=[.,?!])[îí]|(?<=\d)∞(?=[CF]\b)",
    ),
    "another alphabet read as Windows-1252": (r"(?<!\w)[À-ÖØ-öø-ÿ]{4,}+(?!\w)", "(?!)"),
}
"""For each cause, the patterns of a spoilt letter and of a spoilt sign."""
_SPOILT_APOSTROPHE = r"\b([A-Za-z]{2,30})í[sd]\b"
"""As in "Itís" and "Annís". Spanish has "país", so the part before it must be an English word."""
_SUSPECT = re.compile("[ÂÃÄÅÈÉËÎÏÐÑÒÓÕÖÛŸŽâëìíîïðñó√∞]|[À-ÿ]{4}")


def mojibake_hints(text: str, span: Span) -> Iterator[Hint]:
    """Mark each spoilt word or sign, such as "donâ€™t", as a problem."""
    if not _SUSPECT.search(text, *span):
        return
    found = []
    for cause, (letter, sign) in _CAUSES.items():
        spoilt = re.compile(rf"(?<!\w)(?:\w{{0,40}}?(?:{letter}))++\w*|(?:{sign})++")
        found += [(cause, match) for match in spoilt.finditer(text, *span)]
    apostrophes = re.compile(_SPOILT_APOSTROPHE).finditer(text, *span)
    found += [(_AS_MAC_ROMAN, match) for match in apostrophes if _takes_apostrophe(match[1])]
    for cause, match in found:
        reason = f"garbled letters, probably {cause}; save the original as UTF-8"
        yield Hint(match.span(), Reading.UNREADABLE, reason)


def _takes_apostrophe(stem: str) -> bool:
    is_pronoun = stem.lower() in "it he she we you they that there here what who let".split()
    return is_pronoun or (
        len(stem) > 2 and is_given_name(stem) and not look_up(f"{stem.lower()}is")
    )
