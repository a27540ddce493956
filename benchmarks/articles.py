"""How much of a saved web page's article is spoken, and how much else."""

import argparse
import os
import re
from collections import Counter
from pathlib import Path
from statistics import mean

import turbohtml

from benchmarks.harness.markdown import print_table
from declaim.documents import load_document

_WORD = re.compile(r"\w+")


def spoken_words(page: Path) -> Counter[str]:
    script = load_document(page)
    paragraphs = (paragraph for chapter in script.chapters for paragraph in chapter.paragraphs)
    return _count(" ".join(script.text[slice(*paragraph.span)] for paragraph in paragraphs))


def article_words(page: Path) -> Counter[str]:
    """The words of the expected article, code blocks aside, as another program lays them out."""
    return _count(turbohtml.parse(page.read_text("utf-8")).remove("pre, script, style").to_text())


def score(folder: Path) -> tuple[float, float]:
    """Precision and recall, over the words as a multiset."""
    spoken = spoken_words(folder / "source.html")
    expected = article_words(folder / "expected.html")
    shared = (spoken & expected).total()
    return shared / spoken.total(), shared / expected.total()


def is_held_out(folder: Path, sites: list[str]) -> bool:
    """Every third site was not looked at while the rules were written."""
    return sites.index(_site(folder)) % 3 == 2


def _site(folder: Path) -> str:
    return re.sub(r"-\d$", "", folder.name)


def _count(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text.lower()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(os.environ.get("DECLAIM_TEST_DATA", ""), "data", "web-pages")
    parser.add_argument("pages", type=Path, nargs="?", default=default)
    folders = sorted(page.parent for page in parser.parse_args().pages.glob("*/source.html"))
    sites = sorted(set(map(_site, folders)))
    scores = {folder: score(folder) for folder in folders}
    groups = {
        **{folder.name: [folder] for folder in folders},
        "Tuned on": [folder for folder in folders if not is_held_out(folder, sites)],
        "Held out": [folder for folder in folders if is_held_out(folder, sites)],
        "All": folders,
    }
    rows = [
        [name, str(len(group)), *(f"{mean(scores[x][at] for x in group):.3f}" for at in (0, 1))]
        for name, group in groups.items()
        if group
    ]
    print_table("Words of the article:", ["Page", "Pages", "Precision", "Recall"], rows)


if __name__ == "__main__":
    main()
