"""Chapters in the Podcasting 2.0 JSON format."""

import json
from collections.abc import Sequence
from pathlib import Path

from declaim.core.files import atomic_output
from declaim.output.formats.base import ChapterMark, storable


def write_podcast_chapters(path: Path, chapters: Sequence[ChapterMark]) -> None:
    entries = [
        {
            "startTime": round(float(chapter.start), 3),
            "endTime": round(float(chapter.end), 3),
            "title": storable(chapter.title),
        }
        for chapter in chapters
    ]
    text = json.dumps({"version": "1.2.0", "chapters": entries}, ensure_ascii=False, indent=2)
    with atomic_output(path) as temporary:
        temporary.write_bytes(f"{text}\n".encode())
