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
        ("```\n12 Mill Lane\n```", ["12 Mill Lane"]),
        ("```\nold pond\na frog jumps in\n```", ["old pond a frog jumps in"]),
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


@pytest.mark.parametrize(
    ("markup", "kind"),
    [
        ("import Tabs from '@theme/Tabs';\nimport * as ui from \"../ui\"", "code"),
        ("import {\n  Callout,\n} from 'astro:assets'\nimport './a.css'", "code"),
        ("export const meta = {\n  author: 'Ola',\n\n  draft: false,\n}", "code"),
        ("export default function Page({children}) {\n  return children\n}", "code"),
        ("export default Layout;\nexport {a, b} from './c'", "code"),
        ("<Chart data={[{x: 1}]} wide />", "code"),
        ("<div style={{color: 'red'}}>", "code"),
        ("{/* *Mend* this. */}", "hidden"),
        ("\\newpage", "code"),
        ("{: .lead}", "code"),
    ],
)
def test_a_dialects_markup_is_left_out_and_can_be_kept(load, markup, kind):
    loaded = load(f"{markup}\nGo.", "a.mdx")
    assert loaded.texts == ["Go."]
    assert {remark.kind for remark in loaded.script.omitted} == {kind}
    assert len(" ".join(load(f"{markup}\nGo.", "a.mdx", keep=kind).texts)) > len(markup) / 2


def test_the_name_of_a_block_is_left_out(load):
    assert load("Small steps win. ^a1b2c3", "a.md").texts == ["Small steps win."]


@pytest.mark.parametrize(
    "text",
    [
        "import duties rose last year",
        "import coffee from Brazil",
        "import your songs from 'My Music'",
        "import the list from 'Contacts' and save it",
        'Import Tabs from "Chrome"',
        "import 'luxuries' at your own risk",
        "export default rates rose",
        "export function keys to a file",
        "export let the firm grow",
        "export const prices = volume times the base price.",
        "export {most of it} by sea",
        "export var x = (one that never closes",
        "Say import Tabs from 'tabs'",
        "\\newpage starts a page",
        "Type \\newpage",
        "\\newpages",
        "\\new page",
        "\\clearpage, then go on",
        "If a<b and c={1, 2}, then d>a.",
        "The set S={x} is small.",
        "Use <Name a={b} and go on",
        "So x < y z={1} > 0",
        "Write size={large} there.",
        "Rate it {/5} or {*5}.",
        "Open with /* and close with */.",
        "An open {/* is kept",
        "So is a closing */}",
        "Choose {a/* or b}",
        "The set {x : x > 0}",
        "A face {: smiles}",
        "The odds {: .5}",
        "Keys {name: .txt}",
        "Count {: #1}",
        "It is 10 ^2x3y4z",
        "See the note ^above",
        "I agree ^indeed",
        "Raise it ^100000",
        "The tag ^a1b2c3 is mine",
    ],
)
def test_text_that_is_shaped_like_a_dialects_markup_is_spoken(load, text):
    loaded = load(text, "a.mdx")
    assert (loaded.texts, loaded.omitted) == ([text], [])


def test_a_components_title_is_spoken(load):
    steps = '<Step title="Unplug it">\nWait.\n</Step>\n\n<Tab label="Linux" n={2}>Go.</Tab>'
    assert load(steps, "a.mdx").texts == ["Unplug it. Wait.", "Linux. Go."]
    assert load('See <abbr title="Tide table">TT</abbr>.', "a.md").texts == ["See TT."]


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
