"""EPUB 2 and 3: order from the spine, chapters and their titles from the contents."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from urllib.parse import unquote

from declaim.documents.formats.archive import Archive
from declaim.documents.formats.html.parsing import parse_xhtml
from declaim.documents.formats.html.reader import PageReader
from declaim.documents.formats.html.roles import BY_ROLE
from declaim.documents.formats.html.styles import apply_stylesheets
from declaim.documents.formats.tree import HEADING_TAGS, OMIT, Element
from declaim.documents.manuscript import Manuscript, Writer, one_line
from declaim.documents.structure.shapes import DIVISIONS, SUBDIVISIONS, label_of
from declaim.errors import DocumentError

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_MAX_IMPRINT = 3000
"""Characters."""
_PICTURE_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG")


@dataclass(frozen=True, slots=True)
class _Entry:
    """A line of the contents."""

    title: str
    path: str
    fragment: str
    children: tuple["_Entry", ...]


class _Package:
    def __init__(self, archive: Archive) -> None:
        rootfile = archive.parse(CONTAINER).find("rootfile")
        if rootfile is None:
            raise DocumentError(f"the EPUB is broken: {CONTAINER} names no package; save it again")
        self.name = _resolve("", rootfile.get("full-path"))
        self.root = archive.parse(self.name)
        self.items = {item.get("id"): item for item in self.root.find_all("item")}

    def path(self, item: Element) -> str:
        return _resolve(self.name, item.get("href"))

    def with_property(self, name: str) -> list[Element]:
        return [item for item in self.items.values() if name in item.get("properties").split()]

    def spine(self) -> dict[str, bool]:
        """The path of each page in reading order, and whether it is part of the main text."""
        pages: dict[str, bool] = {}
        for reference in self.root.find_all("itemref"):
            item = self.items.get(reference.get("idref"))
            if item is None:
                raise DocumentError(
                    f"the EPUB is broken: {self.name}, line {reference.line}, puts"
                    f' "{reference.get("idref")}" in the spine but not the manifest; save it again'
                )
            if not item.get("media-type").startswith("image/") or "svg" in item.get("media-type"):
                pages.setdefault(self.path(item), reference.get("linear") != "no")
        return pages

    def guide(self) -> dict[str, str]:
        """The types that EPUB 2 gives to whole pages, such as "copyright-page"."""
        whole = (x for x in self.root.find_all("reference") if "#" not in x.get("href"))
        return {self.path(reference): reference.get("type") for reference in whole}

    def metadata(self, tag: str) -> list[str]:
        """The text of these elements, but for those of illustrators, translators and the like."""
        roles = [x for x in self.root.find_all("meta") if x.get("property") == "role"]
        others = {x.get("refines") for x in roles}
        others -= {x.get("refines") for x in roles if x.text().strip() == "aut"}
        elements = [x for x in self.root.find_all(tag) if x.get("role") in ("", "aut")]
        elements = [x for x in elements if f"#{x.get('id')}" not in others] or elements
        return [text for element in elements if (text := one_line(element.text()))]


def read_epub(archive: Archive, writer: Writer) -> Manuscript:
    package = _Package(archive)
    spine = package.spine()
    _refuse_encrypted(archive, spine)
    archive.check_size(list(spine))
    offsets: dict[tuple[str, str], int] = {}
    guide = package.guide()
    read_once = cache(lambda path: archive.read(path) if path in archive else b"")

    def read_link(base: str, link: str) -> str:
        return read_once(_resolve(base, link)).decode("utf-8-sig", "replace")

    for path, is_linear in spine.items():
        page = _page(archive, path)
        apply_stylesheets(page, partial(read_link, path))
        body = page.find("body") or page
        if reason := _reason_to_omit(body, guide.get(path, ""), is_linear):
            body.attributes[OMIT] = reason
        if is_linear:
            offsets[path, ""] = writer.offset
        reader = PageReader(writer, f"{path}, line")
        reader.read(page)
        offsets |= {(path, name): offset for name, offset in reader.anchors.items() if is_linear}
    manuscript = writer.finish()
    for entry in _chapter_entries(_contents(archive, package)):
        offset = offsets.get((entry.path, entry.fragment), offsets.get((entry.path, "")))
        if offset is not None and entry.title:
            manuscript.starts.append((offset, entry.title))
    manuscript.title = next(iter(package.metadata("title")), None)
    manuscript.author = ", ".join(package.metadata("creator")) or None
    manuscript.language = next(iter(package.metadata("language")), "")
    manuscript.cover = _cover(archive, package)
    return manuscript


def _page(archive: Archive, path: str) -> Element:
    """A page that is only a drawing, as in a picture book, is read for the text in it."""
    page = archive.parse(path, parse_xhtml)
    drawings = list(page.find_all("svg"))
    if len(drawings) == 1 and drawings[0].text().split() == page.text().split():
        for element in [drawings[0], *drawings[0].find_all("text", "tspan", "desc")]:
            if element.tag == "desc":
                element.attributes[OMIT] = "picture"
            elif element.tag != "tspan" or {"x", "dy"} & element.attributes.keys():
                element.children.insert(0, " ")
        drawings[0].tag = "body"
    return page


def _reason_to_omit(body: Element, guide_type: str, is_linear: bool) -> str | None:
    """The guide says where a part begins, so it is believed only of a page that holds no more."""
    if not is_linear:
        return "outside the reading order"
    if guide_type in ("copyright-page", "colophon", "imprint") and len(body.text()) < _MAX_IMPRINT:
        return BY_ROLE[guide_type] if len(list(body.find_all(*HEADING_TAGS))) < 2 else None
    return None


def _resolve(base: str, link: str) -> str:
    """The name in the archive that a link points to. It is never a path on the disk."""
    target = unquote(link.partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), target)) if target else base


def _refuse_encrypted(archive: Archive, spine: dict[str, bool]) -> None:
    """Fonts are often scrambled in books whose text is not."""
    if _ENCRYPTION not in archive:
        return
    for reference in archive.parse(_ENCRYPTION).find_all("CipherReference"):
        if (path := _resolve("", reference.get("URI")).lstrip("/")) in spine:
            raise DocumentError(f"{path} is encrypted (DRM); use a copy of the book without DRM")


def _contents(archive: Archive, package: _Package) -> tuple[_Entry, ...]:
    """EPUB 3's list, or else EPUB 2's. Each is read leniently, as it often holds a bare "&"."""
    older = [item for item in package.items.values() if "dtbncx" in item.get("media-type")]
    for path in map(package.path, [*package.with_property("nav"), *older]):
        if path in archive:
            lists = list(archive.parse(path, parse_xhtml).find_all("nav", "navmap"))
            lists.sort(key=lambda nav: "toc" not in nav.get("epub:type").split())
            if lists and (entries := tuple(_entries(lists[0], path))):
                return entries
    return ()


def _entries(parent: Element, base: str) -> Iterator[_Entry]:
    for item in (parent.find("ol", "ul") or parent).elements("li", "navpoint"):
        label = item.find("a", "span", "navlabel") or item
        link = item.find("a", "content") or label
        target = link.get("href") or link.get("src")
        path, fragment = _resolve(base, target), unquote(target.partition("#")[2])
        yield _Entry(one_line(label.text()), path, fragment, tuple(_entries(item, base)))


def _chapter_entries(entries: tuple[_Entry, ...]) -> Iterator[_Entry]:
    """Go down into parts, but not into the sections of a chapter."""
    for entry in entries:
        yield entry
        if len(entries) == 1 or _holds_chapters(entry):
            yield from _chapter_entries(entry.children)


def _holds_chapters(entry: _Entry) -> bool:
    if label := label_of(entry.title):
        return label in DIVISIONS
    return any(
        child.path != entry.path or label_of(child.title) not in ("", *SUBDIVISIONS)
        for child in entry.children
    )


def _cover(archive: Archive, package: _Package) -> bytes | None:
    """The cover, if it is a JPEG or a PNG: audio files hold no other kind."""
    named = [x.get("content") for x in package.root.find_all("meta") if x.get("name") == "cover"]
    guessed = [name for name, item in package.items.items() if "cover" in item.get("href").lower()]
    others = [package.items[name] for name in [*named, *guessed] if name in package.items]
    for item in [*package.with_property("cover-image"), *others]:
        if item.get("media-type").startswith("image/") and package.path(item) in archive:
            picture = archive.read(package.path(item))
            return picture if picture.startswith(_PICTURE_SIGNATURES) else None
    return None
