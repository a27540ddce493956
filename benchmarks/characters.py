"""How many of a novel's quotations get the right speaker, with no list of characters given.

The labels are those of the Project Dialogism Novel Corpus (Vishnubhotla, Hammond and Hirst, 2022).
Each character that is found may stand for one labelled character at most, and the reverse, so a
person who is split in two loses the smaller part. A quotation left to `dialogue` counts as wrong.
"""

import argparse
import json
import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness.markdown import print_table
from declaim.core.script import DIALOGUE
from declaim.documents import load_document

HELD_OUT = ("TheInvisibleMan", "ThePictureOfDorianGray", "WhereAngelsFearToTread")
"""These were not looked at while the rules were written."""
_GENDERS = {"F": "female", "M": "male"}


@dataclass(frozen=True, slots=True)
class Result:
    start: int
    labelled: str
    found: str | None
    """None if it was not taken for speech."""
    is_explicit: bool
    is_right: bool
    has_wrong_gender: bool


def score(novel: Path) -> list[Result]:
    """A result for each labelled quotation, by the speaker of most of its text."""
    script = load_document(novel, characters=True)
    speakers: list[str | None] = [None] * len(script.text)
    for chapter in script.chapters:
        for passage in (each for part in chapter.paragraphs for each in part.passages):
            if passage.speaker:
                speakers[slice(*passage.span)] = [passage.speaker] * len(range(*passage.span))
    labels = list(map(json.loads, novel.with_suffix(".jsonl").read_text("utf-8").splitlines()))
    found = [
        Counter(name for span in label["spans"] for name in speakers[slice(*span)]).most_common(1)
        for label in labels
    ]
    pairs = [
        (most[0][0] if most else None, label["speaker"])
        for most, label in zip(found, labels, strict=True)
    ]
    matched: dict[str | None, str] = {}
    for (name, labelled), _ in Counter(pairs).most_common():
        if name not in (None, DIALOGUE, *matched) and labelled not in matched.values():
            matched[name] = labelled
    genders = {each.name: each.gender for each in script.characters}
    return [
        Result(
            label["spans"][0][0],
            labelled,
            name,
            label["kind"] == "explicit",
            matched.get(name) == labelled,
            {genders.get(name or ""), _GENDERS.get(label["gender"])} == {"female", "male"},
        )
        for (name, labelled), label in zip(pairs, labels, strict=True)
    ]


def summary(results: list[Result]) -> list[str]:
    columns = (
        [each.is_right for each in results],
        [each.is_right for each in results if each.is_explicit],
        [each.has_wrong_gender for each in results],
        [each.found == DIALOGUE for each in results],
        [each.found is None for each in results],
    )
    return [f"{len(results):,}", *(f"{sum(column) / len(column):.1%}" for column in columns)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(os.environ.get("DECLAIM_TEST_DATA", ""), "data", "dialogue")
    parser.add_argument("novels", type=Path, nargs="?", default=default)
    scores = {path.stem: score(path) for path in sorted(parser.parse_args().novels.glob("*.txt"))}
    groups = {
        **{name: [name] for name in scores},
        "Tuned on": [name for name in scores if name not in HELD_OUT],
        "Held out": [name for name in scores if name in HELD_OUT],
        "All": list(scores),
    }
    rows = [
        [title, *summary([result for name in names for result in scores[name]])]
        for title, names in groups.items()
        if names
    ]
    headings = ["Right", "Right, of explicit", "Wrong gender", "Left to dialogue", "Not found"]
    print_table("Speakers of quotations:", ["Novel", "Quotations", *headings], rows)


if __name__ == "__main__":
    main()
