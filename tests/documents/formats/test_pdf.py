import random
import re
from collections import Counter
from unicodedata import normalize

import pytest

from declaim.core.script import Kind
from declaim.errors import DocumentError
from declaim.text import read_script

PICTURE = "q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


FONTS = {"F": "Courier", "B": "Courier-Bold", "M": "CMMI10", "H": "Helvetica"}
OPENING = [
    "The ferry left the harbor before dawn, and",
    "we had time to sit down and study the map,",
    "which had been drawn many years before by a",
]
ENDING = [
    "captain who never came back from the north.",
    "It showed an island where there is none now.",
]
PROSE = OPENING + ENDING
PARAGRAPH = " ".join(PROSE)


def text(words, y, x=72, size=10, font="F"):
    return f"BT /{font} {size} Tf {x} {y} Td ({words}) Tj ET\n"


def column(lines, y=700, x=72, size=10, font="F"):
    """Lines 1.2 ems apart. Leading spaces indent a line."""
    return "".join(
        text(line.strip(), y - 1.2 * size * n, x + 18 * line.startswith(" "), size, font)
        for n, line in enumerate(lines)
    )


def marked_up(source, y, x=72):
    """A line in which ^{this} is raised, _{this} is lowered and $this$ is in a math font."""
    content = ""
    for piece in filter(None, re.split(r"([_^]\{.*?\}|\$\w\$)", source)):
        rise = {"^": 3.6, "_": -1.5}.get(piece[0], 0)
        font = "M" if re.fullmatch(r"\$\w\$", piece) else "F"
        words = piece[2:-1] if rise else piece[1] if font == "M" else piece
        size = 7 if rise else 10
        content += text(words, y + rise, x, size, font)
        x += 0.6 * size * len(words)
    return content


def table(rows, y, x=72):
    return "".join(
        text(cell, y - 14 * n, x + 90 * place, font="F" if n else "B")
        for n, row in enumerate(rows)
        for place, cell in enumerate(row)
        if cell
    )


def said(loaded):
    return " ".join(word.word for phrase in read_script(loaded.script) for word in phrase.words)


def pdf(*pages, bookmarks=(), trailer=""):
    first_page, first_mark = 5, 5 + 2 * len(pages)
    kids = " ".join(f"{first_page + 2 * n} 0 R" for n in range(len(pages)))
    fonts = " ".join(
        f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding"
        f" /FirstChar 0 /LastChar 255 /Widths [{'600 ' * 256}] >>"
        for key, name in FONTS.items()
    )
    objects = [
        "<< /Type /Catalog /Pages 2 0 R /Outlines 4 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        f"<< {fonts} >>",
        f"<< /First {first_mark} 0 R >>" if bookmarks else "<< >>",
    ]
    for content in pages:
        objects.append(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792]"
            f" /Resources << /Font 3 0 R >> /Contents {len(objects) + 2} 0 R >>"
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
    assert loaded.omitted == [("footnote mark", "1"), ("footnote", "1 At dawn.")]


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


LOOKALIKES = {
    "scores at the foot of each page": (
        [
            column([f"The final score of the {team} team was"]) + text(score, 120)
            for team, score in (("red", "87"), ("blue", "112"), ("green", "64"))
        ],
        ["eighty seven", "one hundred twelve", "sixty four"],
    ),
    "years in a row as headings": (
        [text(year, 725, size=11) + column(PROSE, 690) for year in ("1914", "1915", "1916")],
        ["nineteen fourteen", "nineteen fifteen", "nineteen sixteen"],
    ),
    "a warning on every page": (
        [
            text("Do not drink", 722, font="B") + column(PROSE, 680) + text("Wear gloves.", 110)
            for _ in range(4)
        ],
        ["(do not drink .*){4}", "(wear gloves.*){4}"],
    ),
    "one step a page": (
        [
            text(f"Step {n}", 724) + column([f"{verb} the valve.", "Then wait."], 690)
            for n, verb in enumerate(("Open", "Clean", "Shut"), 1)
        ],
        ["step one open", "step two clean", "step three shut"],
    ),
    "raised and lowered numbers": (
        [
            marked_up("Cut it to 5^{7}/_{16} inches, about 10^{5} microns.", 700)
            + marked_up("It grows by 1.07^{20} and binary 110_{2} is six.", 688)
            + marked_up("The fee is $12^{50} on the 3^{rd} of each month.", 676)
        ],
        [
            "five and seven sixteenths",
            "ten to the fifth",
            "one point (oh|zero) seven to the twentieth",
            "one hundred ten sub two",
            "twelve dollars and fifty cents",
            "third of each",
        ],
    ),
    "small print that is no footnote": (
        [
            marked_up("The plot is 40 m^{2} and has room for two beds.", 700)
            + column(PROSE, 688)
            + column(["2 Tablets a day is the most for a child.", "Never more."], 90, size=8)
        ],
        ["forty square meters", "two tablets a day", "never more"],
    ),
}


@pytest.mark.parametrize(("pages", "patterns"), LOOKALIKES.values(), ids=LOOKALIKES)
def test_content_that_looks_like_furniture_is_spoken(load, pages, patterns):
    loaded = load(pdf(*pages), "a.pdf")
    assert [x for x in patterns if not re.search(x, said(loaded))] == [], said(loaded)
    assert not loaded.omitted


def test_a_hyphen_between_two_words_outlasts_the_end_of_a_line(load):
    lines = ["He came in and wished us all a good-", "morning, and then he said some-", "thing."]
    assert "good-morning, and then he said something." in load(pdf(column(lines)), "a.pdf").texts[0]


def test_prose_after_the_references_is_spoken(load):
    entries = [f"[{n}] B. Okoro. Shoals, part {n}. Tides, 199{n}." for n in (1, 2, 3)]
    page = column(PROSE) + text("References", 600, font="B") + column(entries, 580)
    loaded = load(pdf(page + text("You must not sail if it is foggy.", 500)), "a.pdf")
    assert loaded.texts == [PARAGRAPH, "You must not sail if it is foggy."]


@pytest.mark.parametrize(("stated", "title"), [("Sea Monthly", "Lost Isles"), ("LOST", "LOST")])
def test_a_title_in_the_metadata_must_agree_with_the_printed_one(load, stated, title):
    page = text("Lost Isles", 740, size=20) + column(PROSE)
    data = pdf(page, trailer="/Info 4 0 R").replace(b"<< >>", f"<< /Title ({stated}) >>".encode())
    assert load(data, "a.pdf").script.title == title


def test_a_note_on_a_number_is_no_power(load):
    page = marked_up("The crew was 12^{1} and the dog.", 700) + marked_up("^{1}Or so.", 90)
    loaded = load(pdf(page.replace("/F 10 Tf 76.2", "/F 8 Tf 76.2")), "a.pdf")
    assert loaded.texts == ["The crew was 12 and the dog."]


def test_a_footnote_in_the_type_of_the_text(load):
    first = marked_up("It was May.^{1} We had a long way to go, so", 172) + column(OPENING, 160)
    loaded = load(pdf(first + marked_up("^{1}Or June.", 100), column(ENDING)), "a.pdf")
    assert loaded.texts == [f"It was May. We had a long way to go, so {PARAGRAPH}"]
    assert loaded.omitted == [("footnote mark", "1"), ("footnote", "1Or June.")]


def test_pseudocode_and_listings_are_code(load):
    rules = "".join(f"72 {y} 300 0.5 re f\n" for y in (712, 695, 655))
    steps = text("Algorithm 1 Bailing", 700, font="H") + column(["fill", "pour"], 680, font="H")
    page = rules + steps + column(ENDING, 620, font="H") + text("bail[0] = f(x)", 560)
    data = pdf(column(OPENING, 120, font="H"), page)
    loaded = load(data, "a.pdf")
    assert loaded.texts == [PARAGRAPH]
    assert {x.kind for x in loaded.script.omitted} == {Kind.CODE}
    assert "pour" in " ".join(load(data, "a.pdf", keep={Kind.CODE}).texts)


def test_a_table_of_contents(load):
    rows = [["Dawn", "2"], ["Noon", "3"], ["Dusk", "3"]]
    loaded = load(pdf(text("Contents", 700) + table(rows, 670), column(PROSE)), "a.pdf")
    assert loaded.texts == [PARAGRAPH]
    assert {x.kind for x in loaded.script.omitted} == {Kind.FRONT_MATTER}


def test_a_simple_formula_is_spoken_and_a_hard_one_reported(load):
    page = marked_up("We know that $x$^{2} + $y$_{1} = 4 and also that", 700)
    page += text("a", 680, 200, font="M") + text("12", 662, 198) + text("b", 650, 200, font="M")
    loaded = load(pdf(page + text("holds in general.", 630)), "a.pdf")
    assert loaded.texts == [
        "We know that x squared plus y sub 1 equals 4 and also that (formula) holds in general."
    ]
    assert [(x.text, x.place) for x in loaded.script.problems] == [("a 12 b", "page 1")]


def test_a_figure_is_left_out_and_its_caption_waits(load):
    figure = "100 600 200 120 re S\n" + text("Depth in fathoms", 660, 120, 12, "H")
    figure += text("0 5 10", 590, 100, 7) + text("Figure 2: The sound.", 570)
    data = pdf(column(OPENING, 120), figure + column(ENDING, 530))
    loaded = load(data, "a.pdf")
    assert loaded.texts == [PARAGRAPH, "Figure 2: The sound."]
    assert [(x.kind, x.text, x.place) for x in loaded.script.omitted] == [
        (Kind.FIGURES, "Depth in fathoms", "page 2"),
        (Kind.FIGURES, "0 5 10", "page 2"),
    ]
    assert load(data, "a.pdf", keep={Kind.FIGURES}).texts[1:3] == ["Depth in fathoms", "0 5 10"]


def test_text_near_a_picture_is_not_part_of_it(load):
    page = column(["Keep dry", "Keep cool"]) + "72 560 200 110 re S\n"
    loaded = load(pdf(page + text("Figure 1: A box.", 545) + column(PROSE, 510)), "a.pdf")
    assert "Keep dry" in loaded.texts[0]
    assert not loaded.omitted


def test_a_simple_table_is_read_and_a_tangled_one_left_out(load):
    simple = [["Ship", "Crew", "Guns"], ["Ada", "", "4"], ["Bess", "30", "12"]]
    tangled = [["Ship", "Speed"], ["Ada", "4.1 [0.2]"], ["Bess", "5.0 [0.3]"]]
    pages = [
        column(PROSE) + table(rows, 600) + text(f"Table {n}: Ships.", 545)
        for n, rows in enumerate((simple, tangled), 1)
    ]
    loaded = load(pdf(*pages), "a.pdf")
    assert loaded.texts[1:3] == ["Ship: Ada. Guns: 4.", "Ship: Bess. Crew: 30. Guns: 12."]
    assert loaded.texts[4:] == [PARAGRAPH, "Table 2: Ships."]
    assert [x.kind for x in loaded.script.omitted] == [Kind.FIGURES]


def test_stretched_lines_are_no_table(load):
    stretched = (
        text("lonely", 664) + text("old", 664, 312) + text("sea", 652) + text("dog,", 652, 306)
    )
    loaded = load(pdf(column(OPENING) + stretched + column(ENDING, 640)), "a.pdf")
    assert loaded.texts == [" ".join([*OPENING, "lonely old sea dog,", *ENDING])]


def test_a_sidebar_waits_for_the_end_of_the_paragraph(load):
    sidebar = column(["Ferries run daily.", "Book early."], 700, size=14, font="H")
    loaded = load(pdf(column(OPENING, 120), sidebar + column(ENDING, 600)), "a.pdf")
    assert loaded.texts[0] == PARAGRAPH
    assert " ".join(loaded.texts[1:]) == "Ferries run daily. Book early."


def test_a_title_that_is_drawn_last_is_read_first(load):
    assert load(pdf(column(PROSE, 600) + text("Lost", 700, size=20)), "a.pdf").texts[0] == "Lost"


def test_a_page_on_its_side(load):
    assert load(pdf("0 1 -1 0 612 0 cm\n" + column(PROSE, 400)), "a.pdf").texts == [PARAGRAPH]


@pytest.mark.parametrize("heading", ["References", ""])
def test_a_paper(load, heading):
    first = text("On Islands", 740, size=18) + text("A. Lane", 715, size=13)
    for y, title in ((680, "1 Introduction"), (580, "1.1 Maps"), (480, "2 Soundings")):
        first += text(title, y, font="B") + column(PROSE, y - 20)
    first += marked_up("Others have looked for it.^{2,3} They failed.", 390)
    entries = [f"[{n}] B. Okoro. Shoals, part {n}. Tides, 199{n}." for n in (1, 2, 3)]
    second = text(heading, 700, font="B") + column(entries, 680, size=9)
    second += text("Appendix", 600, font="B") + text("The map is lost.", 580)
    loaded = load(pdf(first, second), "a.pdf")
    assert loaded.titles == ["1 Introduction", "2 Soundings", "Appendix"]
    assert loaded.texts[-3:] == [
        "Others have looked for it. They failed.",
        "Appendix",
        "The map is lost.",
    ]
    assert {x.kind for x in loaded.script.omitted} == {Kind.CITATIONS, Kind.REFERENCES}


def test_references_that_are_not_a_list_of_sources_are_spoken(load):
    page = column(PROSE) + text("References", 600, font="B") + text("Ask my last captain.", 580)
    assert load(pdf(page), "a.pdf").texts[-1] == "Ask my last captain."


def test_the_numbers_of_lines_are_left_out(load):
    numbers = "".join(text(n + 1, 700 - 12 * n, 40, 6, "H") for n in range(15))
    loaded = load(pdf(numbers + column(PROSE * 3)), "a.pdf")
    assert " ".join(loaded.texts) == " ".join([PARAGRAPH] * 3)
    assert Counter(reason for reason, _ in loaded.omitted) == {"line number": 15}


def random_page(rng, number):
    """The content of a page of whatever papers have, in any order, and its text."""
    content, y = text("On Islands", 760, size=8) + text(number, 30, 300), 720
    while y > 120:
        x, size = rng.choice([72, 72, 90, 330]), rng.choice([7, 8, 10, 10, 10, 14])
        lines = rng.choice(
            [
                PROSE[rng.randrange(5) :],
                [rng.choice(["2 Soundings", "References", "Notes", "Contents", "1914", "7"])],
                [rng.choice(["Figure 3: A map.", "Table 1", "1 See above.", "Copyright 1999"])],
                ["[1] B. Okoro. Shoals. 1991.", "[2] C. Lane. Reefs and re-", "mains. 1992."],
            ]
        )
        content += rng.choice(
            [
                column(lines, y, x, size, rng.choice("FFFBH")),
                column(lines, y, x),
                marked_up(f"It was on the chart,^{{{rng.randint(1, 3)}}} and then", y, x),
                table([["Ship", "Crew", "Guns"], ["Ada", rng.choice(["", "7 8"]), "4"]], y, x),
                f"{x} {y - 40} 150 50 re S\n" + text("Depth 20", y - 20, x + 9, size),
            ]
        )
        y -= rng.choice([60, 90, 130])
    return content, "".join(re.findall(r"\((.*?)\) Tj", content))


@pytest.mark.parametrize("seed", range(40))
def test_every_character_is_spoken_or_listed(load, seed):
    rng = random.Random(seed)
    pages, texts = zip(*(random_page(rng, n) for n in range(1, rng.randint(2, 5))), strict=True)
    printed = Counter(filter(str.isalnum, "".join(texts)))
    loaded = load(pdf(*pages), "a.pdf")
    script = loaded.script
    spoken = {n for x in loaded.paragraphs for n in range(*x.span)}
    spoken -= {n for x in script.omitted for n in range(*x.span)}
    parts = [*(script.text[n] for n in spoken), *(x.text for x in script.omitted)]
    found = Counter(filter(str.isalnum, normalize("NFKC", "".join(parts))))
    assert not printed - found
    assert set(found - printed) <= set("ShipCrewGuns")  # A column's name is said in each row.
    kept = load(pdf(*pages), "a.pdf", keep=set(Kind))
    assert not kept.omitted
    assert not printed - Counter(normalize("NFKC", "".join(kept.texts)))


def test_an_accent_joins_the_letter_under_it_whenever_it_is_drawn(load):
    line = text("We met Godel at a cafe in the town.", 700)
    page = line + text("¨", 700, x=72 + 6 * 8) + text("´", 700, x=72 + 6 * 21)
    assert load(pdf(page), "a.pdf").texts == ["We met Gödel at a café in the town."]
