"""Citation marks in running text: "[3]", "(Okoro et al., 2019)", "[citation needed]"."""

import re
from collections.abc import Iterator

from declaim.core.script import Kind, Span
from declaim.documents.manuscript import Block, Manuscript
from declaim.documents.structure.shapes import YEAR, awaits_name
from declaim.languages.document_words import any_of, is_common_word

_NUMBER = r"[1-9]\d{0,2}"
_NUMBERS = rf"\[{_NUMBER}(?:\s?[,;–-]\s?{_NUMBER}){{0,20}}(?:,\s?pp?\.\s?[\d–-]{{1,9}})?\]"
_SURNAME = r"(?:(?:van|von|de|der|den|la|le)\s){0,2}[A-ZÀ-ÞĀ-Ž][\w'’-]{1,30}"
_AUTHORS = rf"{_SURNAME}(?:(?:,?\s(?:and|&)|,)?\s{_SURNAME}){{0,5}}(?:,?\set\sal\.?)?"
_YEAR = rf"{YEAR}[a-z]?"
_PAGES = r"(?:(?:,\s?pp?\.|:|,)\s?\d[\d–-]{0,8})?"
_LEAD = rf"(?:{any_of('citation_leads')},?\s){{0,2}}"
_WORK = rf"{_LEAD}{_AUTHORS},?\s{_YEAR}(?:[,;]\s?{_YEAR}){{0,5}}{_PAGES}"
_MARK = re.compile(
    rf"(?=[\[(【])(?:(?P<numbers>{_NUMBERS}(?:[,–-]?\s?{_NUMBERS}){{0,20}})"
    rf"|[(\[](?P<works>{_WORK}(?:[;,]\s?{_WORK}){{0,20}}+)[)\]]"
    rf"|\((?P<author>{_SURNAME})(?:\sand\s{_SURNAME}|\set\sal\.)?\s\d{{1,3}}(?:[–-]\d{{1,3}})?\)"
    rf"|\[{any_of('editorial_marks')}\]|\[-?@\w[^\[\]]{{0,200}}\]|【\d[^【】]{{0,60}}】)"
)
_SURELY_A_WORK = re.compile(r"\bet\sal\b|\bpp?\.\s?\d|\d{4}[a-h]\b")
_TWO_AUTHORS = re.compile(r"\s&\s[^;]*,\s\d{4}")
_NAME = re.compile(r"[A-ZÀ-ÞĀ-Ž][\w'’-]+")
_AUTHOR = re.compile(
    r"([A-ZÀ-ÞĀ-Ž][\w'’-]+)(?=,? [A-Z]\b|, [A-Z][a-z]+(?:[.,]| [A-Z]\.)| [A-Z][a-z])"
)
"""A surname before initials or a given name, or the start of an organization's name."""


def omit_citations(manuscript: Manuscript) -> None:
    """ "[2]" and "(Paris, 1889)" are citations only where the document shows that it cites."""
    marks = [(block, list(_marks(manuscript.text, block))) for block in manuscript.blocks]
    found = [mark for _, in_block in marks for mark in in_block]
    listed = " ".join(x.text for x in manuscript.omitted if x.kind == Kind.REFERENCES)
    # "London" and "March" stand in a list of references too, but not as an author does.
    cited_names = {name for name in _NAME.findall(listed) if not is_common_word(name)}
    cited_names.update(_AUTHOR.findall(listed))
    works = " ; ".join(mark["works"] or "" for mark in found)
    cites_works = bool(_SURELY_A_WORK.search(works)) or len(_TWO_AUTHORS.findall(works)) > 1
    numbered = [mark for mark in found if mark["numbers"]]
    cites_numbers = bool(listed) or _count_up(numbered) or _has_numbered_list(manuscript)

    def is_citation(mark: re.Match[str]) -> bool:
        if mark["numbers"]:
            return cites_numbers or mark.string[mark.start() - 1] in ".,;!?”"
        if author := mark["author"]:  # With a page and no year, as in "(Okoro 45)".
            return author in cited_names and f"{author}, " in listed
        if work := mark["works"]:
            name = _NAME.findall(work)[0]
            is_surname = not is_common_word(name) or bool(_TWO_AUTHORS.search(work))
            is_likely = name in cited_names if listed else cites_works and is_surname
            return is_likely or bool(_SURELY_A_WORK.search(work))
        return True

    for block, in_block in marks:
        spans = [_with_space(mark) for mark in in_block if is_citation(mark)]
        manuscript.silence(block, spans, "citation")


def _marks(text: str, block: Block) -> Iterator[re.Match[str]]:
    """Not a mark that opens a paragraph, or that its sentence needs, as in "shown in [3]"."""
    for mark in _MARK.finditer(text, block.start, block.end):
        before = text[max(mark.start() - 12, block.start) : mark.start()]
        if before and not awaits_name(before) and not before.rstrip().endswith(tuple("=∈:(")):
            yield mark


def _count_up(marks: list[re.Match[str]]) -> bool:
    """Whether the first marks are 1 and 2, and one of them closes a clause."""
    numbers = list(dict.fromkeys(n for mark in marks[:9] for n in re.findall(r"\d+", mark[0])))
    is_closing = any(mark.string.startswith((".", ","), mark.end()) for mark in marks)
    is_spaced = any(mark.string[mark.start() - 1].isspace() for mark in marks)
    return len(marks) > 1 and numbers[:2] == ["1", "2"] and is_closing and is_spaced


def _has_numbered_list(manuscript: Manuscript) -> bool:
    """A list of references that is kept, or that has no heading."""
    return any(manuscript.text.startswith("[1] ", block.start) for block in manuscript.blocks)


def _with_space(mark: re.Match[str]) -> Span:
    return mark.start() - mark.string[mark.start() - 1].isspace(), mark.end()
