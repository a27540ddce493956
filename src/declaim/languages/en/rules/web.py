"""Addresses on the web, e-mail, file names, paths, handles and hashtags."""

import re

from declaim.languages.en.rules.capitals import spelled
from declaim.languages.en.rules.rule import DIGITS, END, LETTERS, Found, Piece, Said, rule, table
from declaim.languages.en.rules.spelling import read_code
from declaim.languages.en.vocabulary import SENTENCE_OPENERS

SIGN_NAMES = table(
    r""".=dot; /=slash; \=backslash; :=colon; -=dash; _=underscore; @=at; +=plus; ?=question mark;
    &=and; #=hash; %=percent; ~=tilde; *=star; !=exclamation mark; $=dollar; ,=comma"""
) | {"=": "equals", ";": "semicolon"}
_SPELLED_ENDINGS = frozenset("edu io ai us it in me py exe ini iso avi".split())
_ENDINGS = (
    "com|org|net|edu|gov|mil|int|info|biz|io|ai|app|dev|co|tv|fm|uk|ca|de|fr|au|eu|xyz|example|test"
    "|txt|pdf|html?|docx?|xlsx?|pptx?|csv|json|xml|ya?ml|toml|md|py|js|ts|css|exe|dll|zip|gz|tar|png"
    "|jpe?g|gif|svg|mp[34]|wav|epub|log|ini|cfg|sh|rs|cpp|php|c|h"
)
_HOST = r"[A-Za-z0-9][\w-]*+(?:\.[A-Za-z0-9][\w-]*+)"
_PATH = r"[\w./?&=#%+~:@;,!*$-]*[\w/]"


@rule(
    rf"(?P<scheme>(?i:https?://))?(?:(?(scheme)|(?=[a-z]{{2,6}}://|www\.)){_PATH}"
    rf"|(?:[A-Za-z0-9][\w-]*+\.)+(?:{_ENDINGS}|COM|ORG|NET|TXT|PDF){END}(?:[/:?#]{_PATH})?)",
    starts=LETTERS + DIGITS,
)
def address(found: Found) -> Said:
    pieces = _read_out(found, len(found["scheme"]))
    return [(found.start, *pieces[0][1:]), *pieces[1:]]


@rule(rf"[A-Za-z0-9][\w.+%-]*+@{_HOST}+", starts=LETTERS + DIGITS)
def email(found: Found) -> Said:
    return _read_out(found)


@rule(
    r"(?:[A-Z]:|\\)?\\[\w.\\$-]*\w|(?<!\S)(?:~|\.\.?)?/[A-Za-z.][\w./-]*\w",
    starts=LETTERS + "/\\~.",
)
def path(found: Found) -> Said:
    return _read_out(found)


@rule(rf"(?<![\w.])\.(?:{_ENDINGS}|NET|[a-z]{{3,}})(?:\.[a-z]{{2,}})*{END}", starts=".")
def ending_alone(found: Found) -> Said:
    return _read_out(found) if found.follows(r"^|[a-z,] |\(") else None


@rule(rf"[A-Za-z_]\w++(?:\.([a-z_]\w++))+(?:/{_PATH})?|[a-z](?:\.[a-z]\w++){{2,}}", starts=LETTERS)
def dotted_name(found: Found) -> Said:
    """A site or a name in code, unless a space is missing after a full stop."""
    is_run_on = found[1] in SENTENCE_OPENERS or found[1] in ("al", "cit")
    is_run_on &= found.text.count(".") == 1 and not found.precedes(r"\(")
    return None if is_run_on else _read_out(found)


@rule(r"(?<![\w#&])([@#])([A-Za-z]\w*)", starts="@#")
def handle_or_hashtag(found: Found) -> Said:
    sign = "at" if found[1] == "@" else "hashtag"
    return [(found.start, found.start + 1, sign), *_read_out(found, 1)]


def _read_out(found: Found, skip: int = 0) -> list[Piece]:
    pieces: list[Piece] = []
    for part in re.finditer(r"[A-Za-z0-9]+|.", found.text[skip:].rstrip("/") or "/"):
        start, end = (found.start + skip + offset for offset in part.span())
        is_ending = bool(pieces) and pieces[-1][2] == "dot" and part[0] in _SPELLED_ENDINGS
        if part[0] in SIGN_NAMES or is_ending:
            pieces.append((start, end, SIGN_NAMES.get(part[0]) or spelled(part[0])))
        else:
            pieces += read_code(part[0], start)
    return pieces
