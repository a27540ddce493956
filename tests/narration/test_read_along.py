import io
import posixpath
import re
import shutil
import subprocess
import zipfile
from itertools import pairwise
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

import declaim
from declaim.documents import load_document
from declaim.errors import OutputError, UsageError
from declaim.output.epub.page import Page

CONTAINER = """<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="a.opf" media-type="application/oebps-package+xml"/></rootfiles>
</container>"""
PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf" version="2.0" unique-identifier="id">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:opf="http://www.idpf.org/2007/opf">
<dc:identifier id="id" opf:scheme="ISBN">harbour</dc:identifier><dc:title>Harbour</dc:title>
<dc:creator opf:role="aut" opf:file-as="Vale, Ann">Ann Vale</dc:creator><dc:subject/>
<dc:date opf:event="creation">1900</dc:date><dc:date>1901</dc:date><dc:language>en</dc:language>
</metadata><manifest><item id="one" href="one%20page.html" media-type="application/xhtml+xml"/>
<item id="two" href="two.html" media-type="application/xhtml+xml"/>
<item id="css" href="a.css" media-type="text/css"/></manifest>
<spine><itemref idref="one"/><itemref idref="two"/></spine></package>"""
WELL_FORMED = """<?xml version="1.0"?>
<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "http://www.w3.org/TR/xhtml11/DTD/xhtml11.dtd">
<html xmlns="http://www.w3.org/1999/xhtml"><head><title>One</title>
<meta http-equiv="Content-Type" content="application/xhtml+xml; charset=utf-8"/>
<link rel="stylesheet" href="a.css" type="text/css"/></head><body>
<h1>Chapter 1</h1>
<p style="display: none">The boats came in.</p>
<p class="first"><b>T</b>he boats came in.<sup><a href="two.html#n">1</a></sup> &ldquo;Yes.
Yes.&rdquo; It <i>rained all night. Nobody</i> slept,<br/>at the caf&eacute; &amp; inn.</p>
<table><tr><th>Boat</th><th>Catch</th></tr><tr><td>Gull</td><td>cod</td></tr></table>
</body></html>"""
TAG_SOUP = "<title>Two</title><h1>Chapter 2</h1><p id=n>We left & slept.<br><p>It was late."


@pytest.fixture
def old_book(tmp_path):
    """An EPUB 2."""
    files = {"mimetype": "application/epub+zip", "META-INF/container.xml": CONTAINER}
    files |= {"a.opf": PACKAGE, "one page.html": WELL_FORMED, "two.html": TAG_SOUP, "a.css": "p {}"}
    with zipfile.ZipFile(tmp_path / "old.epub", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return tmp_path / "old.epub"


def overlays(path):
    """Each clip's text, start and end, in reading order, as a player finds them."""

    def follow(base, link):
        return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link)))

    def seconds(clock):
        return sum(float(part) * 60**at for at, part in enumerate(reversed(clock.split(":"))))

    with zipfile.ZipFile(path) as book:
        container = ElementTree.fromstring(book.read("META-INF/container.xml"))
        name = container.find(".//{*}rootfile").get("full-path")
        package, clips = ElementTree.fromstring(book.read(name)), []
        items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
        pages = (items[each.get("idref")] for each in package.iterfind(".//{*}itemref"))
        for page in (page for page in pages if page.get("media-overlay")):
            tree = ElementTree.fromstring(book.read(follow(name, page.get("href"))))
            texts = {
                each.get("id"): " ".join("".join(each.itertext()).split()) for each in tree.iter()
            }
            smil = follow(name, items[page.get("media-overlay")].get("href"))
            for text, audio in ElementTree.fromstring(book.read(smil)).iterfind(".//{*}par"):
                times = (seconds(audio.get(key)) for key in ("clipBegin", "clipEnd"))
                clips.append((texts[text.get("src").partition("#")[2]], *times))
        sound = soundfile.info(io.BytesIO(book.read(follow(smil, audio.get("src")))))
    assert all(before[2] == after[1] > before[1] for before, after in pairwise(clips))
    assert clips[-1][2] == pytest.approx(sound.duration, abs=0.002)
    return clips


def first_words(clips, report):
    """The word that is spoken within 50 ms of each clip's start."""
    return [next(x.word for x in report.words if 0 <= x.start - at < 0.05) for _, at, _ in clips]


def test_a_plain_text_becomes_a_book_that_marks_each_sentence(tmp_path, narrate, book):
    report = narrate(f"{book}\nA <b> & [pause 1s] \x08c.", "a.epub", title="A & <B>", author="Ann")
    clips = overlays(tmp_path / "a.epub")
    assert [text for text, *_ in clips[2:5]] == [
        "The boats came in at dusk.",
        "Nobody had paid the $5 toll.",
        "It rained all night.",
    ]
    assert first_words(clips, report)[:5] == ["chapter", "the", "the", "nobody", "it"]
    assert [file.name for file in report.files] == ["a.epub"]
    again = load_document(tmp_path / "a.epub")
    assert (again.title, again.author) == ("A & <B>", "Ann")
    assert [each.title for each in again.chapters] == [each.title for each in report.chapters]
    assert again.text.endswith("A <b> & c.")


def test_an_epub_keeps_its_pages_and_only_gains_spans(tmp_path, old_book, voice):
    report = declaim.narrate(old_book, tmp_path / "a.epub", voice=voice)
    clips = overlays(tmp_path / "a.epub")
    assert list(zip((text for text, *_ in clips), first_words(clips, report), strict=True)) == [
        ("Chapter 1", "chapter"),
        ("The boats came in.", "the"),
        ("“Yes.", "yes"),
        ("Yes.”", "yes"),
        ("It", "it"),
        ("rained all night.", "rained"),
        ("Nobody", "nobody"),
        ("slept,at the café & inn.", "slept"),
        ("Boat", "boat"),
        ("Gull", "gull"),
        ("cod", "catch"),
        ("Chapter 2", "chapter"),
        ("We left & slept.", "we"),
        ("It was late.", "it"),
    ]
    with zipfile.ZipFile(tmp_path / "a.epub") as book:
        page = re.sub(r"</?span[^>]*>", "", book.read("one page.html").decode())
        assert book.read("a.css") == b"p {}"
        assert '<p style="display: none">The boats' in book.read("one page.html").decode()
    assert '<p class="first"><b>T</b>he boats came in.<sup><a href="two.html#n">1</a>' in page


def test_a_read_along_book_is_narrated_again_with_one_audio_file(tmp_path, old_book, voice):
    for source, name in ((old_book, "a"), (old_book, "same"), (tmp_path / "a.epub", "b")):
        declaim.narrate(source, tmp_path / f"{name}.epub", voice=voice)
    assert (tmp_path / "a.epub").read_bytes() == (tmp_path / "same.epub").read_bytes()
    assert overlays(tmp_path / "b.epub")[-1] == overlays(tmp_path / "a.epub")[-1]
    with zipfile.ZipFile(tmp_path / "b.epub") as book:
        assert sum(name.endswith(".mp3") for name in book.namelist()) == 1


def test_a_projects_credits_get_pages_of_their_own(tmp_path, old_book, voice):
    project = 'format = 1\nsources = ["old.epub"]\nopening = "Read aloud."\nclosing = "The end."\n'
    project += '[chapters]\nskip = ["Chapter 1"]\n'
    (tmp_path / "a.toml").write_text(f'output = "a.epub"\n{project}')
    for _ in range(2):
        declaim.narrate(tmp_path / "a.toml", voice=voice)
    texts = [text for text, *_ in overlays(tmp_path / "a.epub")]
    assert texts == ["Read aloud.", "Chapter 2", "We left & slept.", "It was late.", "The end."]
    shutil.copy(old_book, tmp_path / "a.epub")
    with pytest.raises(OutputError, match="not written by Declaim"):
        declaim.narrate(tmp_path / "a.toml", voice=voice)


def test_what_an_epub_cannot_hold_is_refused_before_any_work(narrate, voice):
    for options, cause in (({"split_chapters": True}, "holds all"), ({"bitrate": 7}, "MP3")):
        with pytest.raises(UsageError, match=cause):
            narrate("Hello.", "a.epub", **options)
    assert not voice.synthesizer.spoken


MARKUP = st.recursive(
    st.sampled_from(["one ", "two. ", "three", " ", "&amp;", "<br/>", "<svg><text>x</text></svg>"]),
    lambda inner: st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag}>",
        st.sampled_from(["i", "a", "p"]),
        st.lists(inner, max_size=5),
    ),
)


@settings(max_examples=40)
@given(st.lists(MARKUP, max_size=4), st.lists(st.sampled_from(["one", "two", "three"]), max_size=4))
def test_spans_never_break_a_page_or_change_its_text(parts, words):
    markup = f"<html><body>{''.join(parts)}</body></html>"
    page = Page(markup)
    while found := page.find(words, 0, 9).values():
        for pieces in filter(None, page.stretches(min(found), max(found))):
            page.wrap(pieces, "a")
    before, after = (ElementTree.fromstring(each) for each in (markup, page.xhtml()))
    assert "".join(after.itertext()) == "".join(before.itertext())
    assert not after.findall(".//{*}span//{*}p") + after.findall(".//{*}svg//{*}span")


def check(path):
    """Debian's `epubcheck` is a JAR file."""
    if not shutil.which("epubcheck"):
        pytest.skip("needs the epubcheck program")
    command = ["java", "-XX:TieredStopAtLevel=1", "-jar", shutil.which("epubcheck"), path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_alice_has_every_sentence_marked_and_passes_epubcheck(tmp_path, shared, make_voice):
    source, book = shared / "data/texts/alice.epub", tmp_path / "a.epub"
    report = declaim.narrate(source, book, voice=make_voice(sample_rate=8000), speed=4, cache=False)
    marked = " ".join(text for text, *_ in overlays(book))
    script = load_document(source)
    spoken = (script.text[slice(*x.span)] for each in script.chapters for x in each.paragraphs)
    assert re.sub(r"\W", "", marked) == re.sub(r"\W", "", "".join(spoken))
    assert len(report.words) > 9000
    with zipfile.ZipFile(source) as before, zipfile.ZipFile(book) as after:
        kept = [name for name in before.namelist() if name.endswith((".jpg", ".css"))]
        assert [after.read(name) for name in kept] == [before.read(name) for name in kept]
    check(book)


def test_epubcheck_passes_an_upgraded_book_with_pages_of_our_own(tmp_path, old_book, voice):
    project = 'format = 1\nsources = ["old.epub"]\nopening = "Read aloud."\n'
    (tmp_path / "a.toml").write_text(project)
    declaim.narrate(tmp_path / "a.toml", tmp_path / "a.epub", voice=voice)
    check(tmp_path / "a.epub")
