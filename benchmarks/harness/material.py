"""Text that no voice is trained on. Figures for publication never use the tuning part."""

import json
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from declaim.errors import UsageError
from declaim.evaluation.sentences import read_sentences

ADDRESS = "data/texts/state-of-the-union-2016.txt"
BOOK = "data/texts/sherlock-holmes.txt"
_PARAGRAPHS = 20
_WHOLE_PARAGRAPH = re.compile(r'"?[A-Z].{148,348}[.!?]"?')


@dataclass(frozen=True, slots=True)
class Material:
    """The folder that holds `data/` and `cases/`."""

    folder: Path | None
    tuning: int | None = None
    """If set, each set is at most this many items of its tuning part."""

    def path(self, name: str) -> Path:
        if self.folder is None or not (self.folder / name).exists():
            raise UsageError(f"name the folder that holds {name} with --data or DECLAIM_TEST_DATA")
        return self.folder / name

    def harvard(self) -> list[str]:
        return self._sentences("harvard.txt", range(1, 301) if self.tuning else range(301, 501))

    def language_test(self, language: str) -> list[str]:
        """A language's 60 test sentences, which have no tuning part."""
        sentences = read_sentences(self.path(f"data/languages/{language}-test.txt"))
        return [sentence.text for sentence in sentences][: self.tuning]

    def fastspeech(self) -> list[str]:
        """The FastSpeech paper's hard sentences, which have no tuning part."""
        return self._sentences("fastspeech-50.txt", None)

    def alice(self) -> list[str]:
        """Paragraphs of 150 to 350 characters, spread evenly through the book."""
        paragraphs = [
            text
            for text in _paragraphs(self.path("data/texts/alice.epub"))
            if _WHOLE_PARAGRAPH.fullmatch(text) and text.count('"') % 2 == 0
        ][bool(self.tuning) :: 2]
        spread = sorted({index * len(paragraphs) // _PARAGRAPHS for index in range(_PARAGRAPHS)})
        return [paragraphs[index] for index in spread][: self.tuning]

    def stress_cases(self) -> list[tuple[str, str]]:
        """The kind and text of each case."""
        rows = map(json.loads, self.path("cases/stress.jsonl").read_bytes().splitlines())
        return [(row["kind"], row["text"]) for row in rows]

    def _sentences(self, name: str, lines: range | None) -> list[str]:
        sentences = read_sentences(self.path(f"data/sentences/{name}"), lines)
        return [sentence.text for sentence in sentences][: self.tuning]


def _paragraphs(epub: Path) -> list[str]:
    """Read apart from `declaim.documents`, so that a change there cannot change the test."""
    with zipfile.ZipFile(epub) as book:
        pages = [book.read(name) for name in sorted(book.namelist()) if "chapter" in name]
    return [
        " ".join("".join(paragraph.itertext()).split())
        for page in pages
        for paragraph in ElementTree.fromstring(page).iterfind(".//{*}p")
    ]
