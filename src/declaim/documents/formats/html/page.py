"""An HTML file: its title, its author and its text."""

import re
from collections.abc import Iterator

from declaim.documents.formats.html.article import mark_furniture
from declaim.documents.formats.html.parsing import parse_page
from declaim.documents.formats.html.reader import PageReader
from declaim.documents.formats.html.styles import apply_stylesheets
from declaim.documents.formats.tree import Element
from declaim.documents.manuscript import Manuscript, Writer, one_line
from declaim.documents.structure.shapes import folded

_SEPARATOR = re.compile(r" [-–—|·•:»/]{1,2} ")
_LINKED_AUTHOR = re.compile(
    r'"author"\s*:\s*(?:\[\s*)?(?:\{[^{}]{0,500}?"name"\s*:\s*)?"([^"\\]+)"'
)
_AUTHOR_NAMES = ("author", "dc.creator", "citation_author", "byl", "article:author")
_BYLINE = re.compile(r"byline|author", re.I)
_NAME = re.compile(r"(?i:(?:written |posted )?by:? )?([^\d/|·•@:]{3,80}?)(?: ?[|·•].*| on .*|,?)")


def read_html(text: str, writer: Writer) -> Manuscript:
    page = parse_page(text)
    apply_stylesheets(page)
    metadata = {
        (tag.get("name") or tag.get("property")).lower(): one_line(tag.get("content"))
        for tag in page.find_all("meta")
    }
    title, headline = _title(page, metadata)
    names = (_NAME.fullmatch(one_line(byline)) for byline in _bylines(page, metadata))
    author = next((name[1] for name in names if name), None)
    mark_furniture(page, headline)
    PageReader(writer, "line").read(page)
    manuscript = writer.finish()
    manuscript.title, manuscript.author = title or None, author
    manuscript.language = (page.find("html") or page).get("lang")
    return manuscript


def _title(page: Element, metadata: dict[str, str]) -> tuple[str, Element | None]:
    """The title without the site's name, and the heading that shows it."""
    tag = (page.find("head") or page).find("title")
    titles = [metadata.get("og:title", ""), one_line(tag.text()) if tag else ""]
    site = folded(metadata.get("og:site_name", ""))
    parts = [[x for x in _SEPARATOR.split(title) if folded(x) != site] for title in titles]
    longest = [max(each, key=len, default="") for each in parts]
    wanted = set(map(folded, [*titles, *longest])) - {"", site}
    headings = sorted(page.find_all("h1", "h2", "h3"), key=lambda heading: heading.tag)
    for heading in headings:
        if folded(heading.text()) in wanted:
            return one_line(heading.text()), heading
    title = " - ".join(parts[0]) or titles[1]
    content = page.find("main") or page
    tops = [x for x in content.find_all("h1") if folded(x.text()) not in ("", site)]
    return title, max(tops, key=lambda heading: len(heading.text().split()), default=None)


def _bylines(page: Element, metadata: dict[str, str]) -> Iterator[str]:
    """Texts that may name the author, the most trusted first."""
    yield from (metadata.get(name, "") for name in _AUTHOR_NAMES)
    for script in page.find_all("script"):
        if script.get("type") == "application/ld+json":
            yield from _LINKED_AUTHOR.findall(script.text())
    for names in (("rel", "itemprop"), ("class",)):
        for element in page.find_all("a", "span", "p", "div", "address"):
            if any(_BYLINE.search(element.get(name)) for name in names):
                yield element.text()
