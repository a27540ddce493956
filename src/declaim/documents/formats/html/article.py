"""Finds the article in a page that was saved from a web site, and marks the rest as furniture.

No rule knows any one site. A page that shows no signs of a site's template is left whole.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from declaim.documents.formats.html.roles import OMIT, reason_to_omit
from declaim.documents.formats.tree import BLOCK_TAGS, HEADING_TAGS, NOT_TEXT_TAGS, Element

_AROUND = "outside the article"
_NAMES = {
    "comments": "comments? commentlist discussion disqus respond responses reviews",
    "advertisement": "ads? advert\\w* adslot adunit sponsor\\w* promo\\w* outbrain taboola",
    "sharing links": "share sharing sharedaddy sharebar social follow",
    "links to other pages": "related\\w* recommend\\w* recirc\\w* trending popular teasers? tags"
    " read-?(?:more|next) more-(?:stories|from|in|on) most-read pagination pager",
    "navigation": "menu nav navigation navbar breadcrumbs? toolbar skip",
    "invitation": "newsletter subscribe subscription sign-?up login paywall cookies? consent"
    " modal popup cta donate",
    _AROUND: "sidebar rail footer masthead site-header banner complementary contentinfo search"
    " author-(?:bio|box|info) sr-only visually-?hidden screen-reader-text",
}
"""Words in a class, an id or a role, for each reason."""
_NAMED = {
    reason: re.compile(rf"(?<![a-z])(?:{'|'.join(words.split())})(?![a-z])")
    for reason, words in _NAMES.items()
}
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_NOT_A_NAME = re.compile(r"^(?:has|with|no|is|tag|category)-|-(?:open|enabled)$")
"""Classes that describe an article and not a part of the page, as "tag-social" does."""
_LABEL = re.compile(r"advertisement|sponsored|(?:story|article) continues below.{0,20}", re.I)
_STRUCTURED_TEXT = HEADING_TAGS | frozenset("p li td th dd dt pre figcaption blockquote".split())

_MIN_PROSE = 80
"""Characters that make a block count as running text."""
_MIN_SIGNS = 3
_MIN_SITE_LINKS = 30
_LINK_COST = 1.0
_SCRAP_COST = 0.5
_CORE_SHARE = 0.9


@dataclass(slots=True)
class _Text:
    """Counts of the characters in an element."""

    prose: int = 0
    links: int = 0
    """In links that are no part of a sentence."""
    scraps: int = 0
    """In short pieces that are not marked as a paragraph, a heading, an item or a cell."""
    total: int = 0

    @property
    def score(self) -> float:
        return self.prose - _LINK_COST * self.links - _SCRAP_COST * self.scraps


def mark_furniture(page: Element, headline: Element | None) -> None:
    """Give a reason for omission to all that is not the article or its headline."""
    texts = _measure(page)
    parents = {inner: outer for outer in [page, *page.find_all()] for inner in outer.elements()}
    anchors = [x for x in texts if x.tag == "main" or "articleBody" in x.get("itemprop")]
    protected = {x for anchor in [headline, *anchors] for x in _lineage(anchor, parents)}
    furniture = dict(_named_furniture(page, texts, protected))
    if not _is_from_site(page, furniture):
        return
    for element, reason in furniture.items():
        element.attributes[OMIT] = reason
    texts = _measure(page)
    containers = (x for x in texts if x.tag in BLOCK_TAGS - _STRUCTURED_TEXT or x is page)
    best = max(containers, key=lambda element: texts[element].score)
    if texts[best].score <= 0:
        return
    core = _core(best, texts)
    kept = {core, *_lead(page, headline, core, texts), *filter(None, [headline])}
    around = {x for each in kept for x in _lineage(parents.get(each), parents)}
    for outer in around - set(core.find_all()) - kept:
        for index, child in enumerate(outer.children):
            if isinstance(child, str):
                if child.strip():
                    outer.children[index] = Element("div", {OMIT: _AROUND}, [child], outer.line)
            elif child in texts and child not in around and child not in kept:
                child.attributes[OMIT] = _AROUND


def _measure(page: Element) -> dict[Element, _Text]:
    """The text in each element that is not already left out, children before their parents."""
    texts: dict[Element, _Text] = {}

    def visit(element: Element, in_link: bool) -> tuple[int, int]:
        """Return the characters that belong to the block around it: all, and those in links."""
        text = _Text()
        in_link |= element.tag == "a" and "href" in element.attributes
        length = len(" ".join(element.own_text().split()))
        linked = length * in_link
        for child in element.elements():
            if child.tag not in NOT_TEXT_TAGS and not reason_to_omit(child, ""):
                more, more_linked = visit(child, in_link)
                length, linked = length + more, linked + more_linked
                for name in _Text.__slots__:
                    setattr(text, name, getattr(text, name) + getattr(texts[child], name))
        texts[element] = text
        if element.tag not in BLOCK_TAGS:
            return length, linked
        text.total += length
        if length - linked >= _MIN_PROSE or (element.tag == "p" and linked < length / 2):
            text.prose += length - linked
        else:
            text.links += linked
            text.scraps += (length - linked) * (element.tag not in _STRUCTURED_TEXT)
        return 0, 0

    visit(page, False)
    return texts


def _lineage(element: Element | None, parents: dict[Element, Element]) -> Iterator[Element]:
    while element:
        yield element
        element = parents.get(element)


def _named_furniture(
    page: Element, texts: dict[Element, _Text], protected: set[Element]
) -> Iterator[tuple[Element, str]]:
    """A wrapper of most of the prose is no furniture, unless it is comments on what came first."""
    waiting, prose_before = [page], 0
    while waiting:
        element = waiting.pop()
        text = texts[element]
        reason = None if element in protected else _reason(element, text)
        is_follower = reason == "comments" and prose_before > 3 * _MIN_PROSE
        if reason and (is_follower or text.prose <= texts[page].prose / 3):
            yield element, reason
        else:
            inside = [child for child in element.elements() if child in texts]
            prose_before += text.prose - sum(texts[child].prose for child in inside)
            waiting += inside[::-1]


def _reason(element: Element, text: _Text) -> str | None:
    if element.tag in ("html", "body", "a", "code", "pre", "figcaption", *HEADING_TAGS):
        return None
    if element.tag == "footer" or (element.tag in ("aside", "form") and text.links > text.prose):
        return _AROUND
    if 0 < text.total < _MIN_PROSE and _LABEL.fullmatch(element.text().strip()):
        return "advertisement"
    # An id that is made from a heading's words says nothing of what the section is for.
    names = [*element.get("class").split(), element.get("role"), element.get("id")]
    names = [_CAMEL_CASE.sub("-", name).lower() for name in names]
    name = " ".join(name for name in names if not _NOT_A_NAME.search(name))
    return next((reason for reason, words in _NAMED.items() if words.search(name)), None)


def _is_from_site(page: Element, furniture: dict[Element, str]) -> bool:
    signs = set(furniture.values()) | {x.tag for x in page.find_all("nav", "main", "script")}
    signs |= {"og" for meta in page.find_all("meta") if meta.get("property").startswith("og:")}
    return len(signs) >= _MIN_SIGNS


def _core(best: Element, texts: dict[Element, _Text]) -> Element:
    """Go down to the element that holds nearly all of the best one's worth."""
    core = best
    while inner := [x for x in core.elements() if x in texts and x.tag not in _STRUCTURED_TEXT]:
        largest = max(inner, key=lambda element: texts[element].score)
        has_paragraphs = any(texts[x].prose for x in core.elements("p") if x in texts)
        if has_paragraphs or texts[largest].score < _CORE_SHARE * texts[best].score:
            break
        core = largest
    return core


def _lead(
    page: Element, headline: Element | None, core: Element, texts: dict[Element, _Text]
) -> Iterator[Element]:
    """The prose between the headline and the article's body."""
    order = [element for element in page.find_all() if element in texts]
    if headline in order and core in order:
        for element in order[order.index(headline) : order.index(core)]:
            is_innermost = not any(x.tag in BLOCK_TAGS for x in element.elements())
            if is_innermost and texts[element].prose >= _MIN_PROSE:
                yield element
