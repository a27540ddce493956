import pytest

from declaim.documents import load_document
from declaim.documents.formats import archive
from declaim.errors import DocumentError

COVER = b"\xff\xd8\xff a picture"
NAV = """<nav epub:type="landmarks"><ol><li><a href="z.xhtml">Start</a></li></ol></nav>
<nav epub:type="toc"><ol><li><a href="title.xhtml">Title Page</a></li>
<li><span>Part One</span><ol>
  <li><a href="z.xhtml">Dawn</a><ol><li><a href="z.xhtml#s">A section</a></li></ol></li>
  <li><a href="z.xhtml#two">Noon</a></li></ol></li>
<li><a href="a%20b.xhtml">Dusk</a></li></ol></nav>"""
NCX = "<ncx><navMap>{}</navMap></ncx>".format(
    "".join(
        f'<navPoint><navLabel><text>{title}</text></navLabel><content src="{link}"/></navPoint>'
        for title, link in [("Dawn", "z.xhtml"), ("Noon", "z.xhtml#two"), ("Dusk", "a%20b.xhtml")]
    )
)
NAV_ITEM = '<item id="nav" href="nav.xhtml" properties="nav"/>'
NCX_ITEM = '<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'


def page(body):
    return f'<?xml version="1.0"?><html><head><title/></head><body>{body}</body></html>'


def book(contents=NAV_ITEM):
    return {
        "META-INF/container.xml": '<container><rootfile full-path="O/book.opf"/></container>',
        "O/book.opf": f"""<package><metadata><dc:title>Tides</dc:title>
            <dc:creator>A. Lane</dc:creator><dc:creator opf:role="ill">B. Reed</dc:creator>
            <meta name="cover" content="c"/></metadata><manifest>{contents}
            <item id="c" href="front.jpg" media-type="image/jpeg"/>
            <item id="a" href="a%20b.xhtml"/><item id="z" href="z.xhtml"/>
            <item id="n" href="n.xhtml"/>
            <item id="t" href="title.xhtml"/><item id="y" href="Y.xhtml"/></manifest>
            <spine><itemref idref="t"/><itemref idref="z"/><itemref idref="y"/>
            <itemref idref="n" linear="no"/><itemref idref="a"/></spine></package>""",
        "O/nav.xhtml": page(NAV),
        "O/toc.ncx": NCX,
        "O/front.jpg": COVER,
        "O/title.xhtml": page("<h1>Tides</h1><p>A novel.</p>"),
        "O/z.xhtml": page(
            '<h2>One</h2><p id="s">We left.<a epub:type="noteref" href="n.xhtml">1</a></p>'
            '<h2><a id="two"/>Two</h2><p>We sailed.</p>'
        ),
        "O/y.xhtml": page("<p>And sailed.</p>"),
        "O/n.xhtml": page("<p>A note.</p>"),
        "O/a b.xhtml": page("<h2>Three</h2><p>We came.</p>"),
    }


@pytest.mark.parametrize(
    ("contents", "titles"),
    [
        (NAV_ITEM, ["Dawn", "Noon", "Dusk"]),
        (NCX_ITEM, ["Dawn", "Noon", "Dusk"]),
        ("", ["One", "Two", "Three"]),
    ],
)
def test_order_is_the_spines_and_titles_are_the_contents(load, pack, contents, titles):
    loaded = load(pack(book(contents)), "a.epub")
    assert loaded.titles == titles
    assert [[loaded.at(x.span) for x in c.paragraphs] for c in loaded.script.chapters] == [
        ["Tides", "A novel.", "One", "We left."],
        ["Two", "We sailed.", "And sailed."],
        ["Three", "We came."],
    ]
    assert loaded.omitted == [("footnote mark", "1"), ("outside the reading order", "A note.")]
    script = loaded.script
    assert (script.title, script.author, script.cover) == ("Tides", "A. Lane", COVER)


def test_only_encrypted_text_is_refused(load, pack):
    def encrypting(name):
        listing = f'<encryption><enc:CipherReference URI="{name}"/></encryption>'
        return pack(book() | {"META-INF/encryption.xml": listing})

    assert len(load(encrypting("O/font.otf"), "a.epub").titles) == 3
    with pytest.raises(DocumentError, match=r"a\.epub: O/a b\.xhtml is encrypted"):
        load(encrypting("O/a%20b.xhtml"), "a.epub")


def test_broken_archives(load, pack):
    data = pack(book())
    with pytest.raises(DocumentError, match="broken or cut short"):
        load(data[: len(data) // 2], "a.epub")
    start = data.index(b"O/z.xhtml") + 20
    with pytest.raises(DocumentError, match=r"broken at O/z\.xhtml"):
        load(data[:start] + bytes(20) + data[start + 20 :], "a.epub")
    with pytest.raises(DocumentError, match=r"O/book\.opf, line 1, column \d+: malformed"):
        load(pack(book() | {"O/book.opf": "<package><spine></package>"}), "a.epub")


def test_a_link_out_of_the_book_is_not_followed(load, pack, tmp_path):
    outside = tmp_path / "outside.xhtml"
    outside.write_text(page("<p>Not in the book.</p>"))
    files = book()
    files["O/book.opf"] = files["O/book.opf"].replace("Y.xhtml", outside.as_posix())
    with pytest.raises(DocumentError, match=r"outside\.xhtml is missing"):
        load(pack(files), "a.epub")


@pytest.mark.parametrize("limit", ["MAX_TEXT_BYTES", "MAX_FILE_BYTES"])
def test_an_archive_that_unpacks_too_far(load, pack, monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 50_000)
    with pytest.raises(DocumentError, match=r"(?i)at O/y\.xhtml the archive unpacks to more"):
        load(pack(book() | {"O/y.xhtml": page("word " * 20_000)}), "a.epub")


def test_alice(shared, view):
    loaded = view(load_document(shared / "data" / "texts" / "alice.epub"))
    assert len(loaded.titles) == 10
    assert loaded.titles[:2] == ["Down The Rabbit-Hole", "The Pool Of Tears"]
    assert loaded.titles[-1] == "Alice's Evidence"
    assert loaded.script.author == "Lewis Carroll"
    assert loaded.script.cover.startswith(b"\xff\xd8")


def test_pronunciations(load, pack_epub):
    body = '<p ssml:alphabet="x-sampa">To <b ssml:ph="l&#69;d">lead</b> <i ssml:ph="!\\">on</i></p>'
    loaded = load(pack_epub({"a.xhtml": page(body)}), "a.epub")
    (hint,) = loaded.paragraphs[0].hints
    assert loaded.texts == ["To lead on"]
    assert (loaded.at(hint.span), hint.reading, len(hint.value.split())) == ("lead", "phones", 3)


def test_a_page_that_is_not_well_formed_is_read_as_html(load, pack_epub):
    loaded = load(pack_epub({"a.xhtml": page("<p>Fish & chips<br>&unknown;")}), "a.epub")
    assert loaded.texts == ["Fish & chips &unknown;"]


def test_entities_may_not_multiply_a_page(load, pack_epub):
    text = f'<!DOCTYPE html [<!ENTITY a "{"word " * 100}">]><html>{"&a;" * 5000}</html>'
    with pytest.raises(DocumentError, match="entity declarations"):
        load(pack_epub({"a.xhtml": text}), "a.epub")


def test_the_guide_marks_only_a_short_page(load, pack_epub):
    files = {"a.xhtml": page("<p>Printed here.</p>"), "b.xhtml": page("<p>We left.</p>" * 400)}
    guide = "".join(f'<reference type="copyright-page" href="{name}"/>' for name in files)
    loaded = load(pack_epub(files, f"<guide>{guide}</guide>"), "a.epub")
    assert loaded.omitted == [("copyright page", "Printed here.")]


def test_an_illustrator_is_not_the_author(load, pack_epub):
    people = '<creator id="a">Ann Lee</creator><creator id="b">Bo Tan</creator>'
    role = '<meta refines="#b" property="role">ill</meta>'
    book = pack_epub({"a.xhtml": "<p>Go.</p>"}, f"<metadata>{people}{role}</metadata>")
    assert load(book, "a.epub").script.author == "Ann Lee"
