"""How English text is read: heteronyms on unseen sentences, and the acceptance cases."""

import json
import re
from collections.abc import Callable
from typing import Any

from benchmarks.harness.bench import launch, parser_for
from benchmarks.harness.markdown import met, print_table, print_title
from benchmarks.harness.material import Material
from declaim.text import read_text
from recipes.homographs import TEST_TENTH, read_examples

Case = dict[str, Any]


def phones_at(text: str, start: int, end: int) -> tuple[str, ...]:
    words = (word for phrase in read_text(text) for word in phrase.words)
    return tuple(phone for word in words if start <= word.span[0] < end for phone in word.phones)


def is_read_right(case: Case) -> bool:
    phrases = [phrase for phrase in read_text(case["text"]) if phrase.words]
    spoken = " ".join(word.word for phrase in phrases for word in phrase.words)
    return spoken in case["spoken"] and case.get("phrases", len(phrases)) == len(phrases)


def is_pronounced_right(case: Case) -> bool:
    """Weak vowels and secondary stress may differ."""
    start = case["text"].lower().index(case["word"].lower())
    said = " ".join(phones_at(case["text"], start, start + len(case["word"])))
    return _roughly(said) in map(_roughly, case["phones"])


def _roughly(phones: str) -> str:
    return re.sub("[AI]H0", "ə", phones.replace("2", "0"))


CASE_FILES: dict[str, Callable[[Case], bool]] = {
    "reading.jsonl": is_read_right,
    "everyday-reading.jsonl": is_read_right,
    "pronunciation.jsonl": is_pronounced_right,
    "heteronyms.jsonl": is_pronounced_right,
}


def main() -> int:
    material = Material(parser_for(__doc__).parse_args().data)
    examples = read_examples(material.path("data/homographs/train.jsonl"))
    unseen = [
        phones_at(each.text, each.start, each.start + 1) == each.phones
        for each in examples
        if each.tenth == TEST_TENTH
    ]
    results = [("Wikipedia Homograph Data, the tenth that training never sees", unseen, 0.95)]
    for name, passes in CASE_FILES.items():
        cases = map(json.loads, material.path(f"cases/{name}").read_bytes().splitlines())
        results.append((f"`{name}`", list(map(passes, cases)), 0.9))
    print_title("Reading")
    print_table(
        "The rules were written with the case files at hand.",
        ["Set", "Right", "Of", "Share", "Aim", "Met"],
        [
            (name, sum(right), len(right), f"{share:.1%}", f"{aim:.0%}", met(share >= aim))
            for name, right, aim in results
            for share in [sum(right) / len(right)]
        ],
    )
    return 0


if __name__ == "__main__":
    launch(main)
