import pytest

from declaim.errors import DocumentError

PICTURE = "q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def text(words, y, x=72, size=10):
    return f"BT /F {size} Tf {x} {y} Td ({words}) Tj ET\n"


def column(lines, y=700, x=72):
    """Lines 12 points apart. Leading spaces indent a line."""
    return "".join(
        text(line.strip(), y - 12 * n, x + 18 * line.startswith(" "))
        for n, line in enumerate(lines)
    )


def pdf(*pages, bookmarks=(), trailer=""):
    first_page, first_mark = 5, 5 + 2 * len(pages)
    kids = " ".join(f"{first_page + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R /Outlines 4 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>",
        f"<< /First {first_mark} 0 R >>" if bookmarks else "<< >>",
    ]
    for content in pages:
        objects.append(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792]"
            f" /Resources << /Font << /F 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
    for n, (title, page) in enumerate(bookmarks, 1):
        following = f"/Next {first_mark + n} 0 R" * (n < len(bookmarks))
        objects.append(
            f"<< /Title ({title}) /Dest [{first_page + 2 * page} 0 R /Fit] {following} >>"
        )
    body, index = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, item in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{item}\nendobj\n"
    size = len(objects) + 1
    ending = f"trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF"
    return f"{body}xref\n0 {size}\n{index}{ending}".encode("cp1252")


def test_a_sentence_runs_on_past_heads_and_page_numbers(load):
    bodies = [
        ["The ferry left before dawn and we", "had time to sit down and recon-"],
        ["sider the map, which was very salt-", "stained and had been drawn for"],
        ["Captain Lane many years before."],
    ]
    pages = [
        text("The Crossing", 750) + column(body) + text(f"Page {n} of 3", 40, x=280)
        for n, body in enumerate(bodies, 1)
    ]
    loaded = load(pdf(*pages), "a.pdf")
    assert loaded.texts == [
        "The ferry left before dawn and we had time to sit down and reconsider the map, which was"
        " very salt-stained and had been drawn for Captain Lane many years before."
    ]
    assert loaded.omitted.count(("running head or foot", "The Crossing")) == 3
    assert ("page number", "Page 2 of 3") in loaded.omitted


def test_paragraphs_are_found_by_gap_indent_and_short_line(load):
    lines = [
        "We left the harbor at dawn and",
        "sailed north for the first day.",
        " Then the wind dropped and we",
        "rowed.",
        "Nobody spoke of it again until",
        "we had come safe to the island.",
    ]
    loaded = load(pdf(column(lines) + text("It rained.", 600)), "a.pdf")
    assert [words.split()[0] for words in loaded.texts] == ["We", "Then", "Nobody", "It"]


def test_columns_are_read_in_turn(load):
    page = column(["We left the harbor", "at dawn and then"]) + column(
        ["sailed on to the", "north."], x=320
    )
    assert load(pdf(page), "a.pdf").texts == [
        "We left the harbor at dawn and then sailed on to the north."
    ]


@pytest.mark.parametrize(
    ("size", "titles"), [(18, ["Dawn", "Noon"]), (10, ["Chapter 1", "Chapter 2"])]
)
def test_headings_make_chapters(load, size, titles):
    pages = [
        text(x, 730, size=size) + text(f"We sailed for {x.lower()} and more.", 690) for x in titles
    ]
    loaded = load(pdf(*pages), "a.pdf")
    assert loaded.titles == titles
    assert not loaded.omitted


def test_bookmarks_make_chapters(load):
    pages = [text(words, 400) for words in ("We left.", "We sailed.", "We came.")]
    loaded = load(pdf(*pages, bookmarks=[("Out", 0), ("Home", 2)]), "a.pdf")
    assert loaded.titles == ["Out", "Home"]
    assert loaded.at(loaded.script.chapters[1].paragraphs[0].span) == "We came."


def test_footnotes(load):
    first = text("We left the harbor,", 700) + text("1", 704, x=186, size=6)
    first += text("and sailed on to the", 688) + text("1 At dawn.", 90, size=8)
    loaded = load(pdf(first, text("north.", 700)), "a.pdf")
    assert loaded.texts == ["We left the harbor, and sailed on to the north."]
    assert loaded.omitted == [("footnote", "1 At dawn."), ("footnote mark", "1")]


def test_scans(load):
    with pytest.raises(DocumentError, match=r"page 2: .*scanned.*OCR"):
        load(pdf(text("Scanned by a library.", 400), PICTURE, PICTURE), "a.pdf")
    loaded = load(pdf(PICTURE, text("We left.", 400)), "a.pdf")
    assert [(x.reason, x.place) for x in loaded.script.omitted] == [
        ("page with no text layer", "page 1")
    ]


def test_a_password(load):
    key = "ab" * 32
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >>"
    with pytest.raises(DocumentError, match="encrypted"):
        load(pdf(text("We left.", 400), trailer=lock), "a.pdf")
