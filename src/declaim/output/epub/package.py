"""An EPUB's files and the package document that lists them, brought up to EPUB 3."""

import posixpath
import re
from typing import cast
from urllib.parse import quote, unquote
from xml.dom import expatbuilder
from xml.dom.minidom import Element

from declaim.core.inputs import decode_text
from declaim.documents.formats.tree import mend_xml

XHTML, SMIL = "application/xhtml+xml", "application/smil+xml"
_NO_DATE = "1980-01-01T00:00:00Z"
"""The clock would make each run's bytes differ."""
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_characters(text: str) -> str:
    return _NOT_XML.sub(" ", text)


class Package:
    """`files` holds the archive's contents by name, and `path` names the package document."""

    def __init__(self, files: dict[str, bytes], path: str) -> None:
        self.files = files
        self._names = {name.casefold(): name for name in files} | {name: name for name in files}
        self.path = self._name(path)
        text = mend_xml(self.text(self.path))
        self._document = expatbuilder.parseString(text, namespaces=False)
        self._root = cast("Element", self._document.documentElement)
        self._prefix = self._root.tagName.removesuffix("package")
        self._metadata, self._manifest, self._spine = (
            self.all(tag)[0] for tag in ("metadata", "manifest", "spine")
        )
        self._remove_overlays()
        self.prefix = "narration"
        """Begins each new id and names the folder of new files, unlike anything in the book."""
        while any(f"{self.prefix}-".encode() in data for data in files.values()):
            self.prefix += "x"
        if not self._root.getAttribute("version").startswith("3"):
            self._upgrade()
        if not any(x.getAttribute("property") == "dcterms:modified" for x in self.all("meta")):
            self.add_meta("dcterms:modified", _NO_DATE)

    def all(self, tag: str) -> list[Element]:
        elements = self._root.getElementsByTagName("*")
        return [x for x in elements if x.tagName.rpartition(":")[2] == tag]

    def text(self, path: str) -> str:
        return decode_text(self.files[path], path)

    def path_of(self, item: Element) -> str:
        link = unquote(item.getAttribute("href").partition("#")[0])
        return self._name(posixpath.normpath(posixpath.join(posixpath.dirname(self.path), link)))

    def link(self, item: Element) -> str:
        """How a new file refers to an item."""
        return quote(posixpath.relpath(f"/{self.path_of(item)}", f"/{self.new_path('')}"))

    def new_path(self, name: str) -> str:
        return posixpath.join(posixpath.dirname(self.path), self.prefix, name)

    def pages(self) -> list[Element]:
        """The items of the XHTML pages, in reading order."""
        items = {item.getAttribute("id"): item for item in self.all("item")}
        listed = dict.fromkeys(items[x.getAttribute("idref")] for x in self.all("itemref"))
        return [item for item in listed if "html" in item.getAttribute("media-type")]

    def with_property(self, name: str) -> list[Element]:
        return [x for x in self.all("item") if name in x.getAttribute("properties").split()]

    def set_property(self, item: Element, name: str, *, has: bool = True) -> None:
        others = [each for each in item.getAttribute("properties").split() if each != name]
        item.setAttribute("properties", " ".join(others + [name] * has))
        if not item.getAttribute("properties"):
            item.removeAttribute("properties")

    def add_item(self, name: str, media_type: str, data: bytes | None = None) -> Element:
        if data is not None:
            self.files[self.new_path(name)] = data
        names = {"id": f"{self.prefix}-{name}", "href": f"{self.prefix}/{name}"}
        return self._add(self._manifest, f"{self._prefix}item", names | {"media-type": media_type})

    def add_to_spine(self, item: Element, *, before: Element | None) -> None:
        added = self._add(self._spine, f"{self._prefix}itemref", {"idref": item.getAttribute("id")})
        if before:
            references = {x.getAttribute("idref"): x for x in self.all("itemref")}
            self._spine.insertBefore(added, references[before.getAttribute("id")])

    def add_meta(self, name: str, value: str, refines: Element | None = None) -> None:
        about = {"refines": f"#{refines.getAttribute('id')}"} if refines else {}
        self._add(self._metadata, f"{self._prefix}meta", {"property": name} | about, value)

    def set_field(self, tag: str, value: str) -> None:
        """Replace a field of Dublin Core, such as "title"."""
        self._remove(self.all(tag))
        namespace = {"xmlns:dc": "http://purl.org/dc/elements/1.1/"}
        self._add(self._metadata, f"dc:{tag}", namespace, value)

    def document(self) -> bytes:
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{self._root.toxml()}\n'.encode()

    def _name(self, path: str) -> str:
        """Books made on Windows often differ from their own links in case."""
        return self._names.get(path) or self._names.get(path.casefold(), path)

    def _add(
        self, parent: Element, tag: str, attributes: dict[str, str], text: str = ""
    ) -> Element:
        document = self._document
        element = document.createElement(tag)
        for name, value in attributes.items():
            element.setAttribute(name, value)
        if text:
            element.appendChild(document.createTextNode(xml_characters(text)))
        parent.appendChild(element)
        parent.appendChild(document.createTextNode("\n"))
        return element

    def _remove(self, elements: list[Element]) -> None:
        """Take out elements, and what is said of them."""
        names = {f"#{element.getAttribute('id')}" for element in elements}
        about = [x for x in self.all("meta") if x.getAttribute("refines") in names]
        for element in {*elements, *about}:
            cast("Element", element.parentNode).removeChild(element)

    def _remove_overlays(self) -> None:
        """An earlier narration goes, with the audio that no page plays itself."""
        pages = b"".join(self.files[self.path_of(item)] for item in self.pages())
        old = [x for x in self.all("item") if x.getAttribute("media-type") == SMIL]
        for item in self.all("item") if old else ():
            name = posixpath.basename(item.getAttribute("href")).encode()
            if item.getAttribute("media-type").startswith("audio/") and name not in pages:
                old.append(item)
            if item.hasAttribute("media-overlay"):
                item.removeAttribute("media-overlay")
        for item in old:
            self.files.pop(self.path_of(item), None)
        self._remove(old + [x for x in self.all("meta") if "media:" in x.getAttribute("property")])

    def _upgrade(self) -> None:
        """EPUB 3 allows one date, and says in `meta` elements what EPUB 2 said in attributes."""
        self._root.setAttribute("version", "3.0")
        fields = [
            x for x in self._metadata.getElementsByTagName("*") if x.tagName.startswith("dc:")
        ]
        self._remove([*self.all("date")[1:], *(x for x in fields if not x.childNodes)])
        for number, field in enumerate(x for x in fields if x.parentNode):
            for name, value in list(field.attributes.items()):
                if name.startswith(("opf:", "xsi:")):
                    field.removeAttribute(name)
                if name in ("opf:role", "opf:file-as") and value:
                    field.setAttribute(
                        "id", field.getAttribute("id") or f"{self.prefix}-dc{number}"
                    )
                    self.add_meta(name.removeprefix("opf:"), value, field)
