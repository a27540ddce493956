from statistics import mean

import pytest

from benchmarks.articles import score

PROSE = "<p>The wheel turns twice a day, when the pond runs out through the race to the sea.</p>"
MENU = "".join(f"<li><a href='/{n}'>Section {n}</a>" for n in range(30))


def site(article, head=""):
    return (
        f"<head><title>Tide mills | The Bugle</title>{head}<script></script></head>"
        f"<div><h1>The Bugle</h1><ul>{MENU}</ul></div>{article}<footer>Legal</footer>"
    )


def test_a_site_gives_its_headline_lead_and_body(load):
    page = site(
        "<div><h2>Tide mills</h2><span class=byline>By Ann Lee | 2 May</span><p>Few are left.</p>"
        f"</div><div>{PROSE * 9}<div class=adSlot>Buy flour</div></div>"
        f"<div id=comments>{PROSE * 20}</div>"
    )
    loaded = load(page, "a.html")
    assert loaded.texts == ["Tide mills", "Few are left.", *[PROSE[3:-4]] * 9]
    assert (loaded.script.title, loaded.script.author) == ("Tide mills", "Ann Lee")
    assert {x.kind for x in loaded.script.omitted} == {"furniture"}
    assert "Buy flour" in load(page, "a.html", keep=["furniture"]).texts


@pytest.mark.parametrize(
    "part",
    [
        "<section id=related-work><h2>Related work</h2><p>Wheat.</section>",
        "<div class=menu><p>Wheat.<p>Rye.</div>",
        "<p>They grind <span class=popular>Wheat.</span>",
        "<blockquote>Grind.<footer>Wheat.</footer></blockquote>",
        "<div class='post tag-social'><p>Wheat.</div>",
    ],
)
def test_a_name_alone_makes_no_furniture(load, part):
    loaded = load(site(f"<div><h2>Tide mills</h2>{PROSE * 4}{part}{PROSE}</div>"), "a.html")
    assert "Wheat." in " ".join(loaded.texts)


@pytest.mark.parametrize(
    "head",
    [
        "<meta name=author content='Ann Lee'>",
        '<script type=application/ld+json>{"author": [{"name": "Ann Lee"}]}</script>',
    ],
)
def test_the_author_from_metadata(load, head):
    assert load(site(PROSE, head), "a.html").script.author == "Ann Lee"


def test_saved_pages(shared):
    scores = [score(page.parent) for page in shared.glob("data/web-pages/*/source.html")]
    precision, recall = map(mean, zip(*scores, strict=True))
    assert precision >= 0.95
    assert recall >= 0.96
