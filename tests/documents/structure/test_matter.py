import pytest

PROSE = "The wheel turns twice a day, when the pond runs out."


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize(
    ("heading", "body", "kind"),
    [
        ("References", "Lane, A. (2020). Tides. Harbor Press.", "references"),
        ("7. Bibliography", "[1] A. Lane. Tides. 2020.\n\n[2] https://example.com", "references"),
        ("Index", "gates, 12, 40–41\n\nW\n\nwheels, 3", "back-matter"),
        ("Colophon", "Set in Caslon.", "back-matter"),
        ("Copyright", "© 2020 A. Lane\n\nHarbor Press\n\nAll rights reserved.", "front-matter"),
    ],
)
def test_matter_needs_its_heading_and_text_to_match(load, heading, body, kind, name):
    text = f"{PROSE}\n\n## {heading}\n\n{body}\n\n{PROSE}"
    if heading[0].isdigit() and name == "a.txt":
        text = text.replace("## ", "")
    loaded = load(text, name)
    assert loaded.texts == [PROSE, PROSE]
    assert [remark.kind for remark in loaded.script.omitted] == [kind]
    assert not load(text, name, keep=kind).omitted
    assert not load(text.replace(body, "It was in 1990 that we had this idea."), name).omitted
    assert not load(text.replace(heading, "Tides"), name).omitted


def test_a_heading_goes_with_the_list_that_markup_leaves_out(load):
    page = f'<p>{PROSE}</p><h2>References</h2><div class="csl-bib-body">Lane 2020</div>'
    assert load(page, "a.html").texts == [PROSE]


@pytest.mark.parametrize(
    ("text", "citations"),
    [
        ("It is old.[1] It works.[2][3]", ["[1]", "[2][3]"]),
        ("It silts [1], and fast [2–4].", ["[1]", "[2–4]"]),
        ("It silts [1]. As shown in [2], it is slow [2].", ["[1]", "[2]"]),
        ("It silts (see Lane et al., 2020, p. 4).", ["(see Lane et al., 2020, p. 4)"]),
        ("It is old.[citation needed] It silts [@lane20].", ["[citation needed]", "[@lane20]"]),
        ("Read items[1] and then items[2].", []),
        ("Choose [1], [2] or [3].", []),
        ("It won twice (Paris, 1924; London, 1948).", []),
    ],
)
def test_citations(load, text, citations):
    assert [text for _, text in load(text).omitted] == citations


def test_an_opening_never_takes_a_later_title(load):
    sections = f"## Method\n\n{PROSE}\n\n## Results\n\n{PROSE}"
    assert load(f"{PROSE}\n\n{sections}", "a.md").titles == ["a", "Method", "Results"]
    assert load(f"# Tides\n\n{PROSE}\n\n{sections}", "a.md").titles == [
        "Tides",
        "Method",
        "Results",
    ]
    assert load(f"# Tides\n\nA. Lane\n\n{sections}", "a.md").titles == ["Method", "Results"]


def test_a_short_note_after_a_gutenberg_licence_is_kept(load):
    book = "*** START OF THE PROJECT GUTENBERG EBOOK A ***\n\nWe left.\n\n"
    text = book + "*** END OF THE PROJECT GUTENBERG EBOOK A ***\n\nI liked the ending."
    assert load(text).texts == ["We left.", "I liked the ending."]
