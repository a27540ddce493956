import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from declaim.documents import parse_plain_text


@pytest.mark.parametrize(
    ("markdown", "texts"),
    [
        ("---\nNote: do not run.\n---\n\nGo.", ["Note: do not run.", "Go."]),
        ("```\nRoses are red,\nand so on.\n```", ["Roses are red, and so on."]),
        (
            "One.\n\n~~~\n\nTwo is *here* now.\n\n~~~\n\nThree.",
            ["One.", "Two is here now.", "Three."],
        ),
        (":::tip[Save first]\nGo.\n:::", ["Tip: Save first. Go."]),
        ("::: Stop here now", ["Stop here now"]),
        ("[Tip]: Rest.\n\n[site]: https://example.com", ["[Tip]: Rest."]),
        ("5. Five\n9. Nine", ["5. Five", "9. Nine"]),
        ("If x==y or z==w, ==stop== now.", ["If x==y or z==w, stop now."]),
        ("So x<y and y>z.", ["So x<y and y>z."]),
        ("It is 2*3*4.", ["It is 2×3×4."]),
    ],
)
def test_words_that_commonmark_would_lose_or_change(load, markdown, texts):
    assert load(markdown, "a.md").texts == texts


@pytest.mark.parametrize("code", ["```\nls -l\n```", "~~~\nx = f(1)\n~~~", "    npm install tide"])
def test_code_is_left_out_and_can_be_kept(load, code):
    assert load(f"Run:\n\n{code}", "a.md").texts == ["Run:"]
    assert len(load(f"Run:\n\n{code}", "a.md", keep="code").texts) == 2


@pytest.mark.parametrize(
    ("fields", "title", "author"),
    [
        ("title: >\n  A long\n  tide\nauthor:\n  - Ann Lee\n  - Bo", "A long tide", "Ann Lee, Bo"),
        ("title: \"Notes [draft]\"\nauthor: ['Ann', Bo]", "Notes [draft]", "Ann, Bo"),
        ("Title: The boys'\nauthor:\n- name: Ann\n  role: cook", "The boys'", "Ann"),
        ("title: Tides\nauthor:\n  name: Ann\n  url: a.example", "Tides", "Ann"),
        ("title:\nsubtitle: Low water", None, None),
    ],
)
def test_front_matter_names_the_title_and_the_author(load, fields, title, author):
    script = load(f"---\n{fields}\n---\nGo.", "a.md").script
    assert (script.title, script.author) == (title, author)


def test_front_matter_can_be_kept(load):
    assert load("---\ntitle: Tides\n---\nGo.", "a.md", keep="all").texts == ["title: Tides", "Go."]


MARKS = [
    *["\n", "\n\n", "\n# ", "\n- ", "\n1. ", "\n> ", "\n    ", "\n---\n", "**", "*", "`", "~~"],
    *["\n```\n", "\n~~~\n", "\n:::note ", "\n:::\n", "|", "\n|-|-|\n", "\n[Ann]: ", "[^a]", ": "],
    *["\n[^a]: ", "<!--", "<b>", "[", "]", "![", "](https://example.com)", "\nHOST: ", "\nDo: "],
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(MARKS) | st.none(), max_size=30), st.sampled_from(["", "all"]))
def test_every_word_is_spoken_or_listed(pieces, keep):
    text = "".join(piece or f" w{n}x " for n, piece in enumerate(pieces))
    script = parse_plain_text(text, keep=keep, read_as="markdown")
    spans = [paragraph.span for chapter in script.chapters for paragraph in chapter.paragraphs]
    spoken = " ".join(script.text[slice(*span)] for span in spans)
    listed = " ".join(remark.text for remark in (*script.omitted, *script.problems))
    assert not (keep and script.omitted)
    for word in (f"w{n}x" for n, piece in enumerate(pieces) if piece is None):
        assert word in spoken or word in listed
