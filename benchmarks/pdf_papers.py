"""How research papers are read from PDF: their sections, references and sentences.

The labels in `pdf_papers.json` are a language model's, made from the printed pages. They name text
by its digest, since the papers are their publishers'. A sentence that has no label is shown, and
counts as faulty until its digest is added to `sound` or `faulty`. A sentence with "(formula)" in
place of a reported formula is sound.
"""

import hashlib
import json
import re
from pathlib import Path

import pypdfium2

from benchmarks.harness.bench import launch, parser_for
from benchmarks.harness.markdown import met, print_table, print_title
from benchmarks.harness.material import Material
from declaim.core.script import Script
from declaim.documents import load_document

_LABELS = Path(__file__).with_suffix(".json")
_SAMPLE = 25
"""Sentences of each paper. Those with the lowest digests are taken, so no one picks them."""
_MOST_FAULTY = 2
_SENTENCE_END = re.compile(r"(?<=[a-z)”]{2}[.?!])(?<!\b(?:al|eq|vs)\.) (?=[A-Z])")
"""It errs towards two sentences in one sample, which both have to be sound."""


def letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


def digest(text: str) -> str:
    return hashlib.sha256(letters(text).encode()).hexdigest()[:8]


def spoken_paragraphs(script: Script) -> list[str]:
    silent = {n for omission in script.omitted if omission.span for n in range(*omission.span)}
    return [
        " ".join("".join(script.text[n] for n in range(*x.span) if n not in silent).split())
        for chapter in script.chapters
        for x in chapter.paragraphs
    ]


def spoken_references(path: Path, length: int, spoken: str) -> int:
    """Count the lines of the reference list that are spoken, by the raw text of the file."""
    text = "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))
    lines = [letters(line) for line in re.split("[\n\ufffe]", text)]
    start = lines.index("references") + 1
    elsewhere = "".join(lines[:start] + lines[start + length :])
    return sum(x not in elsewhere and x in spoken for x in lines[start : start + length])


def main() -> int:
    material = Material(parser_for(__doc__).parse_args().data)
    labels = json.loads(_LABELS.read_text("utf-8"))
    print_title("Research papers")
    rows, faults = [], 0
    for name, paper in labels.items():
        path = material.path(f"data/papers/{name}")
        script = load_document(path)
        paragraphs = spoken_paragraphs(script)
        sentences = {digest(x): x for text in paragraphs for x in _SENTENCE_END.split(text)}
        faulty = [key for key in sorted(sentences)[:_SAMPLE] if key not in paper["sound"].split()]
        for key in faulty:
            state = "Faulty" if key in paper["faulty"].split() else "Not labelled"
            print(f"- {state}, {name} {key}: {sentences[key]}")
        sections = paper["sections"].split()
        found = {digest(chapter.title) for chapter in script.chapters}.intersection(sections)
        references = spoken_references(path, paper["reference_lines"], letters("".join(paragraphs)))
        rows.append(
            [name, len(sections), len(found), references, len(faulty), len(script.problems)]
        )
        faults += len(faulty)
    header = ["Paper", "Sections", "Sections that are chapters", "Lines of references spoken"]
    header += [f"Faulty sentences of {_SAMPLE}", "Formulas reported"]
    print_table("\nA sentence is faulty if it is broken or holds junk:", header, rows)
    print(f"At most {_MOST_FAULTY} faulty sentences: {met(faults <= _MOST_FAULTY)} ({faults}).")
    return 0


if __name__ == "__main__":
    launch(main)
