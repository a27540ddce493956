"""Each word of a document is spoken or listed, once; and is spoken when everything is kept."""

import re
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from declaim.core.script import Kind
from declaim.documents.loading import parse_document

PAGE = """p div h2 pre sup sub i q button nav footer aside del ol,li ul,li table,tr,td a:href=#n
    span:hidden= span:class=pagenum div:class=comments div:class=ad span:lang=fr main form
    section:epub:type=index dialog svg,text details,summary math,mtext blockquote""".split()
RUN_FORMATS = ["", "<w:b/>", "<w:vanish/>", "<w:strike/>", '<w:vertAlign w:val="superscript"/>']
WORD_INLINE = [
    *(f"<w:r><w:rPr>{each}</w:rPr><w:t> @ </w:t></w:r>" for each in RUN_FORMATS),
    "<w:del><w:r><w:delText> @ </w:delText></w:r></w:del>",
    "<w:r><w:txbxContent><w:p><w:r><w:t>@</w:t></w:r></w:p></w:txbxContent></w:r>",
    "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:r><w:t> @ </w:t></w:r></w:sdt>",
    '<w:r><w:drawing><wp:docPr descr="@"/></w:drawing></w:r>',
]
WORD_PARAGRAPHS = ["", '<w:pStyle w:val="TOC1"/>', '<w:framePr w:dropCap="drop"/>']
WORD_BLOCKS = ["w:tbl,w:tr,w:tc", "w:sdt,w:sdtContent", "w:customXml"]
SSML = "p s emphasis voice:name=a prosody:rate=slow audio desc break lang:xml:lang=fr x".split()


def wrap(names, content):
    """`names` is "outer,inner", or "tag:attribute=value"."""
    for name in reversed(names.split(",")):
        tag, attribute, value = re.fullmatch(r"(w:\w+|\w+)(?::(.+)=(.*))?", name).groups()
        opening = f'{tag} {attribute}="{value}"' if attribute else tag
        content = f"<{opening}>{content}</{tag}>"
    return content


def trees(tags, leaves):
    def grow(inner):
        return st.builds(wrap, st.sampled_from(tags), st.lists(inner, max_size=3).map("".join))

    return st.lists(st.recursive(leaves, grow, max_leaves=10), max_size=4).map("".join)


def check(name, template, make=str.encode):
    """Each "@" of the template becomes a word of its own."""
    numbers = count()
    text = re.sub("@", lambda _: f"word{next(numbers)}x", template)
    words = sorted(re.findall(r"word\d+x", text))
    for keep in ((), tuple(Kind)):
        script = parse_document(make(text), Path(name), keep=keep)
        spans = [each.span for chapter in script.chapters for each in chapter.paragraphs]
        found = [script.text[slice(*span)] for span in spans]
        found += [remark.text for remark in (*script.omitted, *script.problems)]
        assert sorted(re.findall(r"word\d+x", " ".join(found))) == words
        assert not (keep and script.omitted)


PAGES = trees(PAGE, st.sampled_from([" @ ", "<br/>"]))
quick = settings(max_examples=60, derandomize=True, deadline=None)


@quick
@given(PAGES)
def test_html(body):
    check("a.html", f"<p>It begins.</p>{body}")


@quick
@given(PAGES)
def test_epub(pack_epub, body):
    page = f"<html><body><p>It begins.</p>{body}</body></html>"
    check("a.epub", page, lambda text: pack_epub({"a.xhtml": text}))


@quick
@given(
    trees(
        WORD_BLOCKS,
        st.builds(
            "<w:p><w:pPr>{}</w:pPr>{}</w:p>".format,
            st.sampled_from(WORD_PARAGRAPHS),
            st.lists(st.sampled_from(WORD_INLINE), max_size=4).map("".join),
        ),
    )
)
def test_docx(pack_docx, body):
    check("a.docx", f"<w:p><w:r><w:t>It begins.</w:t></w:r></w:p>{body}", pack_docx)


@quick
@given(trees(SSML, st.sampled_from([" @ ", ". "])))
def test_ssml(body):
    check("a.ssml", f"<speak>It begins. {body}</speak>")


@pytest.mark.parametrize("opening", ["<!--", "<![CDATA[", "x<y", "<b/>", '<a b="'])
def test_markup_that_never_ends(opening):
    check("a.html", f"<p>@ {opening} @</p><p>@</p>")
