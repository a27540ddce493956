"""Puts a narration into the EPUB that it was read from, or into one made of its text."""

import re
import shutil
import uuid
import zipfile
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import accumulate, groupby
from math import inf
from pathlib import Path
from urllib.parse import unquote
from xml.dom.minidom import Element

from declaim.core.script import DEFAULT_LANGUAGE, Paragraph, Phrase, Reading, Script, Span
from declaim.core.speech import TimedWord
from declaim.documents.formats.archive import Archive
from declaim.documents.formats.epub import CONTAINER
from declaim.output.epub.package import SMIL, XHTML, Package, xml_characters
from declaim.output.epub.page import ACTIVE_CLASS, WORD, Page
from declaim.output.formats.base import SYNTHETIC, ChapterMark, Encoding, clock_time, cover_type

_EARLY_SECONDS = 0.02
"""A reader who taps a sentence must hear all of its first sound."""
_LONGEST_SKIP_SECONDS = 0.5
"""More than this before the first sentence is meant to be heard: music, a clip or a silence."""
_PLACE = re.compile(r"(.+), line (\d+)")
_PAGE_PROPERTIES = {"svg": "svg", "math": "mathml"}
_EMPTY_PACKAGE = """
<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:identifier id="id">{}</dc:identifier></metadata><manifest/><spine/></package>"""
_OVERLAY = '<smil xmlns="http://www.w3.org/ns/SMIL" version="3.0"><body>\n{}</body></smil>\n'
_CLIP = '<par><text src="{}"/><audio src="audio.mp3" clipBegin="{}" clipEnd="{}"/></par>\n'
_CONTAINER = """<?xml version="1.0" encoding="UTF-8"?>
<!-- {} -->
<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container" version="1.0"><rootfiles>
<rootfile full-path="{}" media-type="application/oebps-package+xml"/></rootfiles></container>
"""


@dataclass(slots=True)
class _Sentence:
    chapter: int
    paragraph: Paragraph
    span: Span
    word_ends: list[int] = field(default_factory=list)
    """In the script's text."""
    word_starts: list[float] = field(default_factory=list)
    """In seconds."""

    def start_at(self, offset: int) -> float:
        """When the text at an offset is spoken."""
        return self.word_starts[min(bisect_right(self.word_ends, offset), len(self.word_ends) - 1)]


@dataclass(frozen=True, slots=True)
class _Mark:
    """A span in a page, which is lit from `start` until the next one is."""

    start: float
    chapter: int
    page: Element
    name: str


class ReadAlong:
    """It is given a script's phrases as they are spoken, and then their audio as an MP3 file."""

    def __init__(self, script: Script, source: bytes, given: Encoding, tags: Encoding) -> None:
        """`given` holds the user's own title, author and cover, and `tags` the document's too."""
        self._script = script
        self._sentences: list[_Sentence] = []
        self._marks: list[_Mark] = []
        if source.startswith(b"PK") and CONTAINER in (archive := Archive(source)):
            (rootfile, *_) = archive.parse(CONTAINER).find_all("rootfile")
            self._package = Package(archive.files(), unquote(rootfile.get("full-path")))
            self._describe(given)
            return
        identifier = uuid.uuid5(uuid.NAMESPACE_OID, xml_characters(script.text)).urn
        path = "EPUB/package.opf"
        self._package = Package({path: _EMPTY_PACKAGE.format(identifier).encode()}, path)
        self._package.set_field("language", script.language or DEFAULT_LANGUAGE)
        self._package.set_field("title", script.chapters[0].title or "Untitled")
        self._describe(tags)

    def add(self, phrase: Phrase, words: Sequence[TimedWord]) -> None:
        paragraphs = self._script.chapters[phrase.chapter].paragraphs
        following = bisect_right(paragraphs, phrase.span[0], key=lambda each: each.span[0])
        paragraph = paragraphs[following - 1]
        if not (phrase.resumes and self._sentences and self._sentences[-1].paragraph is paragraph):
            self._sentences.append(_Sentence(phrase.chapter, paragraph, phrase.span))
        sentence = self._sentences[-1]
        sentence.span = sentence.span[0], phrase.span[1]
        sentence.word_ends += [word.span[1] for word in words]
        sentence.word_starts += [word.start for word in words]

    def write(self, path: Path, audio: Path, chapters: dict[int, ChapterMark]) -> None:
        """`chapters` are those that are heard, by their index in the script."""
        package, titles = self._package, {index: each.title for index, each in chapters.items()}
        self._mark_own_pages()
        self._add_missing_pages(titles)
        self._marks.sort(key=lambda mark: mark.start)
        if not package.with_property("nav"):
            self._add_contents(titles)
        self._add_overlays(chapters[max(chapters)].end)
        package.add_item("audio.mp3", "audio/mpeg")
        container = _CONTAINER.format(SYNTHETIC, escape(package.path)).encode()
        first = {"mimetype": b"application/epub+zip", CONTAINER: container}
        files = first | package.files | first | {package.path: package.document()}
        files.pop("META-INF/signatures.xml", None)
        with zipfile.ZipFile(path, "w") as archive, audio.open("rb") as sound:
            for name, data in files.items():
                method = zipfile.ZIP_STORED if name in first else zipfile.ZIP_DEFLATED
                archive.writestr(zipfile.ZipInfo(name), data, method)
            entry = zipfile.ZipInfo(package.new_path("audio.mp3"))  # Stored, so players can seek.
            entry.file_size = audio.stat().st_size
            with archive.open(entry, "w") as stored:
                shutil.copyfileobj(sound, stored)

    def _describe(self, tags: Encoding) -> None:
        package = self._package
        for tag, value in (("title", tags.title), ("creator", tags.author)):
            if value and value.strip():
                package.set_field(tag, value)
        if tags.cover:
            for item in package.with_property("cover-image"):
                package.set_property(item, "cover-image", has=False)
            media_type = str(cover_type(tags.cover))
            item = package.add_item(media_type.replace("image/", "cover."), media_type, tags.cover)
            package.set_property(item, "cover-image")

    def _mark_own_pages(self) -> None:
        """A paragraph's place names its page and line, after its source in a book of several."""
        package = self._package
        placed = defaultdict[str, list[tuple[int, _Sentence]]](list)
        for sentence in self._sentences:
            if place := _PLACE.fullmatch(sentence.paragraph.place):
                for path in {place[1], place[1].partition(", ")[2]}:
                    placed[path.casefold()].append((int(place[2]), sentence))
        contents = package.with_property("nav")  # Its lists may hold no spans.
        for item in (item for item in package.pages() if item not in contents):
            self._mark(item, placed[package.path_of(item).casefold()])

    def _add_missing_pages(self, titles: dict[int, str]) -> None:
        """Chapters that are in no page, such as a project's credits, get pages of their own."""
        first_pages = {mark.chapter: mark.page for mark in reversed(self._marks)}
        for chapter, sentences in groupby(self._sentences, lambda sentence: sentence.chapter):
            if chapter not in first_pages:
                body = "\n".join(_paragraphs(self._script, chapter))
                page = self._page(titles[chapter], body)
                item = self._package.add_item(f"chapter-{chapter + 1}.xhtml", XHTML, page)
                later = min((each for each in first_pages if each > chapter), default=-1)
                self._package.add_to_spine(item, before=first_pages.get(later))
                self._mark(item, [(0, sentence) for sentence in sentences])

    def _mark(self, item: Element, sentences: list[tuple[int, _Sentence]]) -> None:
        """Wrap the sentences of one page, each of which starts on or after the given line."""
        package, path = self._package, self._package.path_of(item)
        page = Page(package.text(path))
        lines = [*accumulate((line for line, _ in sentences), max), inf]
        for line, sentence in sentences:
            words = list(WORD.finditer(self._script.text, *sentence.span))
            found = page.find([x[0] for x in words], line, lines[bisect_right(lines, line)])
            starts = {piece: sentence.start_at(words[at].start()) for at, piece in found.items()}
            before = -inf
            for pieces in page.stretches(min(starts), max(starts)) if starts else ():
                start = next((starts[piece] for piece in pieces if piece in starts), -inf)
                if start > before:
                    name = f"{package.prefix}-{len(self._marks) + 1}"
                    page.wrap(pieces, name)
                    first = sentence.word_starts[0] if before == -inf else start
                    self._marks.append(_Mark(first, sentence.chapter, item, name))
                    before = start
        package.files[path] = page.xhtml().encode()
        for tag in sorted(page.tags & _PAGE_PROPERTIES.keys()):
            package.set_property(item, _PAGE_PROPERTIES[tag])

    def _add_contents(self, titles: dict[int, str]) -> None:
        firsts = {mark.chapter: mark for mark in reversed(self._marks)}
        entries = "".join(
            f'<li><a href="{self._target(mark)}">{escape(titles[chapter])}</a></li>\n'
            for chapter, mark in sorted(firsts.items())
        )
        page = self._page("Contents", f'<nav epub:type="toc"><ol>\n{entries}</ol></nav>')
        self._package.set_property(self._package.add_item("nav.xhtml", XHTML, page), "nav")

    def _add_overlays(self, seconds: float) -> None:
        """Each clip ends where the next begins, since players skip whatever lies between."""
        package = self._package
        times = [round(max(mark.start - _EARLY_SECONDS, 0), 3) for mark in self._marks]
        times.append(round(seconds, 3))
        if times[0] > _LONGEST_SKIP_SECONDS:
            times[0] = 0
        by_page = defaultdict[Element, list[int]](list)
        for index, mark in enumerate(self._marks):
            by_page[mark.page].append(index)
        for number, (page, indices) in enumerate(by_page.items(), 1):
            clips = "".join(
                _CLIP.format(self._target(self._marks[at]), *map(clock_time, times[at : at + 2]))
                for at in indices
            )
            item = package.add_item(f"overlay-{number}.smil", SMIL, _OVERLAY.format(clips).encode())
            page.setAttribute("media-overlay", item.getAttribute("id"))
            duration = sum(times[at + 1] - times[at] for at in indices)
            package.add_meta("media:duration", clock_time(duration), item)
        package.add_meta("media:duration", clock_time(times[-1] - times[0]))
        package.add_meta("media:narrator", SYNTHETIC)
        package.add_meta("media:active-class", ACTIVE_CLASS)

    def _target(self, mark: _Mark) -> str:
        return f"{self._package.link(mark.page)}#{mark.name}"

    def _page(self, title: str, body: str) -> bytes:
        language = escape(self._script.language or DEFAULT_LANGUAGE)
        head = f'<html lang="{language}"><head><title>{escape(title)}</title></head>'
        return Page(xml_characters(f"{head}<body>\n{body}\n</body></html>")).xhtml().encode()


def _paragraphs(script: Script, chapter: int) -> Iterator[str]:
    """A chapter's text as XHTML, with its speakers' names and without its pauses and clips."""
    speaker = None
    for paragraph in (x for x in script.chapters[chapter].paragraphs if x.clip is None):
        cuts = (edge for x in paragraph.hints if x.reading is Reading.PAUSE for edge in x.span)
        edges = [paragraph.span[0], *cuts, paragraph.span[1]]
        text = " ".join(script.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        if paragraph.speaker and paragraph.speaker != speaker:
            yield f"<p><b>{escape(paragraph.speaker)}</b></p>"
        speaker, tag = paragraph.speaker, "h2" if paragraph.heading else "p"
        yield f"<{tag}>{escape(text)}</{tag}>"
