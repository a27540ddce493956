import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.documents.formats.html.page import read_html
from declaim.documents.formats.markdown.reader import read_markdown
from declaim.documents.manuscript import Writer
from declaim.errors import DocumentError


@pytest.mark.parametrize(
    ("html", "texts"),
    [
        ("<p>Fish &amp; <b>ch</b>ips\n today<p>Next", ["Fish & chips today", "Next"]),
        ("<style>p{}</style><script>a<b</script><!-- no --><p>Yes.", ["Yes."]),
        ("One.<br><br>Two<br>three.", ["One.", "Two three."]),
        ("<ol start=3><li>Tea<ul><li>Hot</ul><li><p>Jam</ol>", ["3. Tea", "Hot", "4. Jam"]),
        ("<p>10<sup>3</sup> m<sup>2</sup> on the 4<sup>th</sup>.", ["10³ m² on the 4th."]),
        ("<p><img alt=T src=t.png>he <q>end</q>", ["The “end”"]),
        ("<p>See part <a href='#p2'>2</a>.", ["See part 2."]),
        ("<p class=pagebreak>No more.</p>", ["No more."]),
        ("<pre>Roses are\n  red.\n\nSo is jam.</pre>", ["Roses are red.", "So is jam."]),
        ("<![if !x]><p>a <![CDATA[< b]]><![endif]>", ["a < b"]),
        pytest.param(f"<p>a &#{'9' * 5000}; b", ["a \ufffd b"], id="huge reference"),
        ("<title>Unclosed<p>Kept.", ["Kept."]),
    ],
)
def test_markup_is_not_read(load, html, texts):
    assert load(html, "a.html").texts == texts


@pytest.mark.parametrize(
    ("inner", "reason", "text"),
    [
        ("<sup><a href='#n1'>1</a></sup>", "footnote mark", "1"),
        ("<a href='notes.html#a'>12</a>", "footnote mark", "12"),
        ("<a href='#a'>[3]</a>", "footnote mark", "[3]"),
        ("<sup>4</sup>", "footnote mark", "4"),
        ("<span epub:type='pagebreak'>17</span>", "page number", "17"),
        ("<span hidden>Psst</span>", "hidden text", "Psst"),
        ("<del>Old</del>", "deleted text", "Old"),
        ("<img alt='A boat'>", "picture", "A boat"),
    ],
)
def test_what_is_left_out_is_listed(load, inner, reason, text):
    loaded = load(f"<p>We left.{inner} It rained.", "a.html")
    assert loaded.texts == ["We left. It rained."]
    assert loaded.omitted == [(reason, text)]


@pytest.mark.parametrize(
    ("rows", "texts"),
    [
        ("<tr><th>Fruit<th>Price<tr><td>Fig<td>$2", ["Fruit: Fig. Price: $2."]),
        ("<tr><td>Fig<td>ripe<tr><td>Plum<td>sour", ["Fig: ripe.", "Plum: sour."]),
        ("<tr><th>A<th>B<tr><td rowspan=2>x<td>1<tr><td>2", ["A: x. B: 1.", "A: x. B: 2."]),
        ("<tr><th>A<th>Unused<tr><td>x<td>", ["Unused.", "A: x."]),
        ("<tr><td><h1>Title</h1><td><p>One.<p>Two.<tr><td>End.", ["Title", "One.", "Two.", "End."]),
        ("Stray<tr><td>a<td>b<tr><td>c<td>d", ["Stray", "a: b.", "c: d."]),
    ],
)
def test_tables(load, rows, texts):
    assert load(f"<table>{rows}</table>", "a.html").texts == texts


def test_a_web_page_gives_its_article(load):
    loaded = load(
        "<html><head><title>Tides</title><meta name=author content='A. Lane'></head><body>"
        "<header>My site<nav>Home</nav></header><main><h1>On tides</h1><h2>Ebb</h2><p>Out."
        "<aside>A tip.</aside><h2>Chapter 2<br>Flood</h2><h3>Spring</h3><p>In.</main>"
        "<aside>Buy now</aside><footer>Legal</footer>",
        "a.html",
    )
    assert loaded.titles == ["Ebb", "Chapter 2: Flood"]
    assert loaded.texts[:4] == ["On tides", "Ebb", "Out.", "A tip."]
    assert [text for _, text in loaded.omitted] == ["My site Home", "Buy now", "Legal"]
    assert (loaded.script.title, loaded.script.author) == ("Tides", "A. Lane")


def test_an_unclosed_comment_is_read(load):
    loaded = load("<p>One.</p><!-- oops <p>Two.</p>", "a.html")
    assert loaded.texts == ["One.", "oops", "Two."]


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("<div>" * 5000 + "Deep.", "a.html", "nested more than 200"),
        (">" * 5000 + " Deep.", "a.md", "nested more than 200"),
        ("- " * 5000 + "Deep.", "a.md", "nested more than 200"),
        ("[" * 5000, "a.md", "nested more than 200"),
        ('<!DOCTYPE html [<!ENTITY a "&b;&b;">]><p>&a;', "a.html", "entity declarations"),
    ],
    ids=["html", "quotes", "lists", "brackets", "entity"],
)
def test_limits(load, text, name, message):
    with pytest.raises(DocumentError, match=f"line 1: .*{message}"):
        load(text, name)


@pytest.mark.parametrize("tag", ["div", "pre", "ol", "h1", "q", "table"])
def test_nesting_just_under_the_limit_is_read(load, tag):
    assert "Deep." in load(f"<{tag}>" * 199 + "Deep.", "a.html").texts[0]


@pytest.mark.parametrize(
    ("markdown", "texts"),
    [
        ("**A** _b_ `c` [d](https://example.com) \\* 2 < 3", ["A b c d * 2 < 3"]),
        ("> [!TIP]\n> Go\n> home.", ["Tip: Go home."]),
        ("1. Tea\n1. Jam\n   - [x] Red", ["1. Tea", "2. Jam", "Checked: Red"]),
        ("| A | B |\n|---|---|\n| 1 | 2 |", ["A: 1. B: 2."]),
        ("Say <your name> to <b>[[Page|them]]</b>.", ["Say your name to them."]),
        ("## Dawn {#dawn}\n\n::: note\nGo.\n:::", ["Dawn", "Note: Go."]),
        ("    Indented prose is read.", ["Indented prose is read."]),
        ("---\n\nNo front matter.\n\n---\n\nNone.", ["No front matter.", "None."]),
    ],
)
def test_markdown(load, markdown, texts):
    assert load(markdown, "a.md").texts == texts


def test_a_markdown_book(load):
    loaded = load(
        '---\ntitle: "Tides"\nauthor: A. Lane\n---\n# Ebb\nOut.[^a]\n\n```sh\nls -l\n```\n'
        "## Detail\nMore.\n\n# Flood\nIn. ![A boat](a.png)\n\n[^a]: A note.\n",
        "a.md",
    )
    assert loaded.titles == ["Ebb", "Flood"]
    assert loaded.texts == ["Ebb", "Out.", "Detail", "More.", "Flood", "In."]
    assert (loaded.script.title, loaded.script.author) == ("Tides", "A. Lane")
    assert [(x.reason, x.place) for x in loaded.script.omitted] == [
        ("front matter", "line 1"),
        ("footnote mark", "line 6"),
        ("code", "line 8"),
        ("picture", "line 15"),
        ("footnote", "line 17"),
    ]


TAGS = "p div table tr td th caption ol li h1 pre sup nav a q br hr".split()
TAG_SOUP = [f"<{slash}{tag}>" for tag in TAGS for slash in ("", "/")]
MARKS = ["\n", "\n\n", "# ", "- ", "1. ", "> ", "**", "`", "```\n", "|", "|-|-|\n", "---\n", "    "]


@given(st.lists(st.sampled_from(TAG_SOUP) | st.none(), max_size=40))
def test_html_loses_no_word(pieces):
    words = {f"w{n}x" for n, piece in enumerate(pieces) if piece is None}
    manuscript = read_html("".join(piece or f"w{n}x " for n, piece in enumerate(pieces)), Writer())
    kept = manuscript.text + " ".join(remark.text for remark in manuscript.omitted)
    assert all(word in kept for word in words)


@given(st.lists(st.sampled_from([*MARKS, *TAG_SOUP, "[^a]", ": "]) | st.text(max_size=4)))
def test_any_markdown_gives_blocks_or_a_message(pieces):
    with contextlib.suppress(DocumentError):
        manuscript = read_markdown("".join(pieces), Writer())
        assert all(manuscript.text_of(block) for block in manuscript.blocks)


def passages(loaded, name):
    found = (x for paragraph in loaded.paragraphs for x in paragraph.passages)
    return [(loaded.at(x.span), getattr(x, name)) for x in found if getattr(x, name) is not None]


@pytest.mark.parametrize(
    ("html", "stressed"),
    [
        ("I <em>never</em> said <b>that  word</b>.", ["never", "that word"]),
        ("<style>.a{font-style:italic}</style>Not <span class=a>me</span>.", ["me"]),
        ("<i>She</i> took it, not <i>I</i>.", ["She", "I"]),
        ("Read <cite>it</cite>, or <i>Moby Dick</i>, on the <i>Pequod</i>.", []),
        ("He thought, <i>this will never end well</i>.", []),
        ("<b>Note:</b> go.<h2>A <i>big</i> day</h2><p><i>Later</i></p>", []),
    ],
)
def test_emphasis(load, html, stressed):
    found = passages(load(html, "a.html"), "emphasis")
    assert [each for each in found if each[1]] == [(text, 1) for text in stressed]


def test_italics_that_are_not_stressed_are_still_marked(load):
    loaded = load("Read <i>Moby Dick</i> <b>now</b>.", "a.html")
    assert passages(loaded, "emphasis") == [("Moby Dick", 0), ("now", 1)]


def test_languages_of_passages():
    html = "<html lang=en-GB><p>Say <i lang=fr>bonne <b>nuit</b></i>.<div lang=de><p>Gut."
    manuscript = read_html(html, Writer())
    found = [x for block in manuscript.blocks for x in block.passages if x.language]
    assert manuscript.language == "en-GB"
    assert [(manuscript.text[slice(*x.span)], x.language) for x in found] == [
        ("bonne nuit", "fr"),
        ("Gut.", "de"),
    ]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("If a<b and c>d, <b>go</b>.", "If a<b and c>d, go."),
        ("<script>write('<script src=\"a\"/>', a<b)</script><!-- <old -->Go.", "Go."),
        ("<style>.a{display:none}.a.on{display:block}</style><p class='a on'>Go.", "Go."),
        ("<style>.a{display:none}</style><script></script><p class=a>Go.", "Go."),
        ("<p>Go <a class=footnote href=#n>to the notes</a>.", "Go to the notes."),
        ("<p>Go as in <a href=#b3>[3]</a>.", "Go as in [3]."),
    ],
)
def test_in_doubt_text_is_read(load, html, text):
    assert load(html, "a.html").texts == [text]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("La 2<sup>e</sup> fois, la 1<sup>re</sup> nuit", "La 2e fois, la 1re nuit"),
        ("La 2.<sup>a</sup> vez y el 3.<sup>o</sup> de ellos", "La 2.ª vez y el 3.º de ellos"),
        ("It was 45.<sup>a</sup> Then it fell.", "It was 45. Then it fell."),
        ("Divide by 2<sup>e</sup> now.", "Divide by 2 to the e now."),
    ],
)
def test_a_raised_ending_makes_an_ordinal(load, html, text):
    assert load(f"<p>{html}</p>", "a.html").texts == [text]
