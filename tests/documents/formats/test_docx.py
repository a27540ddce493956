import pytest

from declaim.core.script import Passage
from declaim.documents.formats.archive import Archive
from declaim.documents.formats.docx.reader import read_docx
from declaim.documents.manuscript import Writer
from declaim.errors import DocumentError

PARTS = {
    "word/styles.xml": """<w:styles>
        <w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>
        <w:style w:styleId="Mine"><w:name w:val="Mine"/><w:basedOn w:val="Titre1"/></w:style>
        <w:style w:styleId="Loop"><w:name w:val="Loop"/><w:basedOn w:val="Loop"/></w:style>
        </w:styles>""",
    "word/numbering.xml": """<w:numbering><w:abstractNum w:abstractNumId="0">
        <w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>
        <w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%2)"/></w:lvl>
        <w:lvl w:ilvl="2"><w:numFmt w:val="bullet"/><w:lvlText w:val="o"/></w:lvl>
        </w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>""",
    "word/footnotes.xml": '<w:footnotes><w:footnote w:id="2"><w:p><w:r><w:t>A note.</w:t>'
    "</w:r></w:p></w:footnote></w:footnotes>",
    "docProps/core.xml": "<c><dc:title>Tides</dc:title><dc:creator>A. Lane</dc:creator></c>",
}


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text, style="", properties=""):
    content = text if text.startswith("<") else run(text)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{content}</w:p>'


@pytest.fixture
def load_body(load, pack):
    def load_body(*blocks):
        document = f"<w:document><w:body>{''.join(blocks)}</w:body></w:document>"
        return load(pack(PARTS | {"word/document.xml": document}), "a.docx")

    return load_body


def test_heading_styles_make_chapters(load_body):
    loaded = load_body(
        paragraph("Tides", "Title"),
        paragraph("Dawn 3", "TOC1"),
        *[paragraph("Dawn", "Titre1"), paragraph("We left.", "Loop")],
        *[paragraph("Noon", "Mine"), paragraph("We came.")],
    )
    assert loaded.titles == ["Dawn", "Noon"]
    assert loaded.texts == ["Tides", "Dawn", "We left.", "Noon", "We came."]
    assert loaded.omitted == [("table of contents", "Dawn 3")]
    assert (loaded.script.title, loaded.script.author) == ("Tides", "A. Lane")


def test_headings_and_speakers_need_no_styles(load_body):
    loaded = load_body(*map(paragraph, ["Part 1", "HOST: Hello.", "Part 2", "HOST: Goodbye."]))
    assert loaded.titles == ["Part 1", "Part 2"]
    assert loaded.turns[1] == ("HOST", "Hello.")


def test_tracked_changes_fields_and_notes(load_body):
    shown = run("early.", '<w:vanish w:val="0"/>')
    loaded = load_body(
        paragraph(
            run("We le")
            + f"<w:ins>{run('ft')}</w:ins><w:del><w:r><w:delText>apt</w:delText></w:r></w:del>"
            + "<w:r><w:tab/><w:instrText>HYPERLINK x</w:instrText></w:r>"
            + f"<w:hyperlink>{shown}</w:hyperlink>"
            + '<w:r><w:footnoteReference w:id="2"/></w:r>'
            + run("Psst", "<w:vanish/>")
        )
    )
    assert loaded.texts == ["We left early."]
    assert loaded.omitted == [
        ("deleted text", "apt"),
        ("hidden text", "Psst"),
        ("footnote", "A note."),
    ]


def test_a_text_box_is_read_once_after_its_paragraph(load_body):
    box = f"<w:txbxContent>{paragraph('Boxed.')}</w:txbxContent>"
    drawing = f"<w:r><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r>"
    loaded = load_body(paragraph(run("We ") + drawing + run("left.")))
    assert loaded.texts == ["We left.", "Boxed."]


def test_lists_are_numbered(load_body):
    items = [
        paragraph("tea", "", f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>')
        for depth in (0, 1, 1, 2, 0, 1)
    ]
    assert load_body(*items).texts == ["1. tea", "A) tea", "B) tea", "tea", "2. tea", "A) tea"]


def test_a_table_with_a_bold_first_row(load_body):
    rows = [[run("Fruit", "<w:b/>"), run("Taste", "<w:b/>")], ["Fig", "sweet"]]
    cells = ["".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows]
    table = "".join(f"<w:tr>{row}</w:tr>" for row in cells)
    assert load_body(f"<w:tbl>{table}</w:tbl>").texts == ["Fruit: Fig. Taste: sweet."]


def test_deep_nesting(load_body):
    assert load_body(paragraph("<w:r>" * 190 + run("Deep.") + "</w:r>" * 190)).texts == ["Deep."]
    with pytest.raises(DocumentError, match=r"word/document\.xml, line 1: .*nested"):
        load_body("<w:sdt>" * 300)


def test_emphasis_and_languages(pack_docx):
    styles = """<w:styles><w:docDefaults><w:rPrDefault><w:rPr><w:lang w:val="en-GB"/></w:rPr>
        </w:rPrDefault></w:docDefaults><w:style w:styleId="Em"><w:rPr><w:i/></w:rPr></w:style>
        </w:styles>"""
    runs = [run("I "), run("nev", "<w:i/>"), run("er", '<w:rStyle w:val="Em"/>'), run(" said ")]
    body = paragraph("".join(runs) + run("merci", '<w:lang w:val="fr-FR"/>'))
    manuscript = read_docx(Archive(pack_docx(body, {"word/styles.xml": styles})), Writer())
    assert manuscript.language == "en-GB"
    assert set(manuscript.blocks[0].passages) == {
        Passage((2, 7), emphasis=1),
        Passage((13, 18), language="fr-FR"),
    }


@pytest.mark.parametrize(
    "content",
    [
        '<w:r><w:object><o:OLEObject ProgID="Equation.3"/></w:object></w:r>',
        r"<w:r><w:instrText> EQ \f(1,2)</w:instrText></w:r>",
        "<m:oMath><m:groupChr><m:e><m:r><m:t>12</m:t></m:r></m:e></m:groupChr></m:oMath>",
    ],
)
def test_a_formula_that_cannot_be_read_is_a_problem(load_body, content):
    loaded = load_body(paragraph(run("Add ") + content + run(" cups.")))
    assert loaded.texts == ["Add cups."]
    assert [problem.place for problem in loaded.script.problems] == ["paragraph 1"]
