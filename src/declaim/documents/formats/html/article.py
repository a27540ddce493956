"""Finds the article in a page that was saved from a web site, and marks the rest as furniture.

No rule knows any one site. A page that shows no signs of a site's template is left whole.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from declaim.documents.formats.html.roles import reason_to_omit
from declaim.documents.formats.tree import BLOCK_TAGS, HEADING_TAGS, NOT_TEXT_TAGS, OMIT, Element
from declaim.documents.structure.shapes import ends_sentence, folded

_AROUND = "outside the article"
_NAMES = {
    "comments": "comments? commentlist disqus respond responses",
    "picture": "gallery slideshow carousel",
    "advertisement": r"ads? advert\w* adslot adunit sponsor\w* promo\w*",
    "sharing links": r"share\w* sharing social follow",
    "links to other pages": r"related\w* recommend\w* recirc\w* trending popular teasers? tags"
    " read-?(?:more|next) more-(?:stories|from|in|on) most-read pagination pager",
    "invitation": "newsletter subscribe subscription sign-?up login cookie consent modal popup cta",
    _AROUND: "sidebar rail footer masthead site-header banner complementary contentinfo"
    " sr-only visually-?hidden screen-reader-text",
    "navigation": "menu nav navigation navbar breadcrumbs? toolbar skip",
    "text in a drawing": "graphic chart",
    "embedded media": "player video",
}
"""Words in a class, an id or a role, for each reason."""
_NAMED = {
    reason: re.compile(rf"(?<![a-z])(?:{'|'.join(words.split())})(?![a-z])")
    for reason, words in _NAMES.items()
}
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_NOT_A_NAME = re.compile(r"\b(?:has|with|no|is|tag|category)-|-(?:open|enabled)$")
"""Classes that describe an article and not a part of the page, as "tag-social" does."""
_LABEL = re.compile(
    r"advertis(?:ement|ing)|sponsored|(?:story|article) continues below.{0,20}"
    r"|(?:skip|jump) to .{0,20}",
    re.I,
)
_POINTER = re.compile(r"\s*(?:read (?:more|also|next)|also read|related(?: \w+)?) ?[:|]", re.I)
_NEVER_FURNITURE = HEADING_TAGS | frozenset("html body code pre figcaption tr td th".split())
_LISTS = frozenset({"ul", "ol", "dl"})
_STRUCTURED_TEXT = HEADING_TAGS | frozenset("p li td th dd dt pre figcaption blockquote".split())
_NOT_CONTAINERS = _STRUCTURED_TEXT | _LISTS

_MIN_PROSE = 80
"""Characters that make a block count as running text."""
_MIN_ARTICLE = 240
_MAX_FURNITURE_PROSE = 600
_MIN_SIGNS = 3
_MIN_TEMPLATE_LINKS = 30
_CLUTTER_COST = 0.5
_BODY_SHARE = 0.9


@dataclass(slots=True)
class _Counts:
    """Counts of the characters in an element."""

    prose: int = 0
    links: int = 0
    """In links that are no part of a sentence."""
    scraps: int = 0
    """In short pieces that are not marked as a paragraph, a heading, an item or a cell."""

    @property
    def score(self) -> float:
        return self.prose - _CLUTTER_COST * (self.links + self.scraps)


def mark_furniture(page: Element, headline: Element | None) -> None:
    """Give a reason for omission to all that is not the article or its headline."""
    counts = _measure(page)
    parents = {inner: outer for outer in counts for inner in outer.elements()}
    anchors = [x for x in counts if x.tag == "main" or "articleBody" in x.get("itemprop")]
    protected = {x for anchor in [headline, *anchors] for x in _lineage(anchor, parents)}
    furniture = dict(_named_furniture(page, counts, protected, headline))
    signs = _signs_of_a_site(page) | set(furniture.values())
    if len(signs) < _MIN_SIGNS:
        return
    for element, reason in furniture.items():
        element.attributes[OMIT] = reason
    counts = _measure(page)
    body = _body(page, counts)
    kept = {body, *filter(None, [headline])}
    kept.update([*_lead(page, counts, kept)])
    # A small page may be made by hand, and one with little prose is no article.
    is_sure = signs & {"many links", "Open Graph"} and counts[body].prose >= _MIN_ARTICLE
    for element in _outside(kept, parents):
        is_site_wide = element.tag in ("header", "aside") and parents[element].tag == "body"
        if (is_sure or is_site_wide) and not reason_to_omit(element, ""):
            element.attributes[OMIT] = _AROUND


def _outside(kept: set[Element], parents: dict[Element, Element]) -> Iterator[Element]:
    """The largest elements that hold nothing which is kept. Loose text gets an element."""
    around = {x for each in kept for x in _lineage(parents.get(each), parents)}
    for outer in around:
        if not kept.intersection(_lineage(outer, parents)):
            outer.children = [
                Element("span", {}, [x], outer.line) if isinstance(x, str) else x
                for x in outer.children
            ]
            yield from (x for x in outer.elements() if x not in around and x not in kept)


def _measure(page: Element) -> dict[Element, _Counts]:
    """The text in each element that is not already left out, children before their parents."""
    counts: dict[Element, _Counts] = {}

    def visit(element: Element, in_link: bool) -> tuple[int, int]:
        """Return the characters that belong to the block around it: all, and those in links."""
        text = _Counts()
        in_link |= element.tag == "a" and "href" in element.attributes
        length = len(" ".join(element.own_text().split()))
        linked = length * in_link
        for child in element.elements():
            if child.tag not in NOT_TEXT_TAGS and not reason_to_omit(child, ""):
                more, more_linked = visit(child, in_link)
                length, linked = length + more, linked + more_linked
                for name in _Counts.__slots__:
                    setattr(text, name, getattr(text, name) + getattr(counts[child], name))
        counts[element] = text
        if element.tag not in BLOCK_TAGS:
            return length, linked
        is_structured = element.tag in _STRUCTURED_TEXT and linked < length / 2
        if is_structured or length - linked >= max(_MIN_PROSE, length / 3):
            text.prose += length - linked
        else:
            text.links += linked
            text.scraps += length - linked
        return 0, 0

    visit(page, False)
    return counts


def _lineage(element: Element | None, parents: dict[Element, Element]) -> Iterator[Element]:
    while element:
        yield element
        element = parents.get(element)


def _named_furniture(
    page: Element, counts: dict[Element, _Counts], protected: set[Element], headline: Element | None
) -> Iterator[tuple[Element, str]]:
    waiting, prose_before = [page], 0
    while waiting:
        element = waiting.pop()
        text = counts[element]
        prose_before *= element is not headline
        reason = None if element in protected else _reason(element, text)
        if reason and _fits(reason, text, prose_before, counts[page]):
            yield element, reason
            continue
        inside = [child for child in element.elements() if child in counts]
        prose_before += text.prose - sum(counts[child].prose for child in inside)
        # A name on some words only gives them a style, and a quotation is whole.
        is_sentence = element.tag in _STRUCTURED_TEXT and element.own_text().strip()
        waiting += [] if is_sentence or element.tag == "blockquote" else inside[::-1]


def _reason(element: Element, text: _Counts) -> str | None:
    """What an element's tag, names or label say that it is."""
    if element.tag in _NEVER_FURNITURE:
        return None
    if element.tag == "footer" or (element.tag in ("aside", "form") and text.links > text.prose):
        return _AROUND
    if _LABEL.fullmatch(element.own_text().strip()) and not element.elements():
        return _AROUND
    if element.tag == "p" and text.links and _POINTER.match(element.text()):
        return "links to other pages"
    names = [*element.get("class").split(), element.get("role")]
    heading = next(iter(element.elements(*HEADING_TAGS)), None)
    # An id that is made from a heading, as "related-work" is, says nothing of a section's use.
    if not heading or folded(heading.text()) != folded(element.get("id")):
        names.append(element.get("id"))
    names = [_CAMEL_CASE.sub("-", name).lower() for name in names]
    name = " ".join(name for name in names if not _NOT_A_NAME.search(name))
    reasons = [reason for reason, words in _NAMED.items() if words.search(name)]
    if reasons and text.prose and not element.find("a", "button"):  # As in "follow-up".
        reasons = [reason for reason in reasons if "links" not in reason]
    return next(iter(reasons), None)


def _fits(reason: str, text: _Counts, prose_before: int, whole: _Counts) -> bool:
    """Whether an element's text bears its name out. A restaurant's "menu" is no list of links."""
    if reason in ("comments", "picture") and prose_before >= _MIN_ARTICLE:
        return True
    if reason in ("navigation", "embedded media"):
        return text.links + text.scraps > text.prose
    is_slight = text.prose < _MAX_FURNITURE_PROSE or text.links > text.prose / 4
    return is_slight and text.prose <= whole.prose / 3


def _signs_of_a_site(page: Element) -> set[str]:
    signs = {element.tag for element in page.find_all("nav", "main", "script")}
    if any(meta.get("property").startswith("og:") for meta in page.find_all("meta")):
        signs.add("Open Graph")
    if sum(x.get("href")[:1] not in "#" for x in page.find_all("a")) >= _MIN_TEMPLATE_LINKS:
        signs.add("many links")
    return signs


def _body(page: Element, counts: dict[Element, _Counts]) -> Element:
    """The smallest element that holds nearly all of the page's prose, and little clutter."""

    def score(element: Element) -> float:
        return counts[element].score

    containers = dict.fromkeys(x for x in counts if x.tag not in _NOT_CONTAINERS)
    best = body = max(containers, key=score)
    while inner := [x for x in body.elements() if x in containers]:
        largest = max(inner, key=score)
        worthy = [x for x in body.elements() if x is largest or (x in counts and score(x) > 0)]
        later = worthy[worthy.index(largest) + 1 :]
        goes_on = any(x.tag in ("p", *_LISTS) or _is_alike(x, largest) for x in later)
        if goes_on or score(largest) < _BODY_SHARE * score(best):
            break
        body = largest
    return body if score(best) > 0 else page


def _is_alike(one: Element, other: Element) -> bool:
    is_named = one.tag != "div" or one.get("class")
    return bool(is_named) and (one.tag, one.get("class")) == (other.tag, other.get("class"))


def _lead(page: Element, counts: dict[Element, _Counts], ends: set[Element]) -> Iterator[Element]:
    """The prose between the headline and the article's body."""
    order = [element for element in page.find_all() if element in counts]
    indexes = [index for index, element in enumerate(order) if element in ends]
    for element in order[indexes[0] : indexes[-1]] if indexes else ():
        is_innermost = not any(x.tag in BLOCK_TAGS for x in element.elements())
        score = counts[element].score
        is_sentence = element.tag == "p" and score > 0 and ends_sentence(element.text().strip())
        if is_sentence or ((is_innermost or element.tag in _LISTS) and score >= _MIN_PROSE):
            yield element
