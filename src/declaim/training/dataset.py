"""Reads a dataset folder in the LJ Speech layout."""

from dataclasses import dataclass
from pathlib import Path

from declaim.documents import decode_text
from declaim.errors import TrainingError

_EXTENSIONS = (".wav", ".flac", ".mp3", ".ogg", ".opus")


@dataclass(frozen=True, slots=True)
class Clip:
    name: str
    text: str
    audio: Path | None
    """None when the file is missing."""


def read_dataset(folder: Path) -> list[Clip]:
    """The clips of `metadata.csv`, whose lines are `id|text` or `id|text|spelled-out text`."""
    metadata = folder / "metadata.csv"
    if not metadata.is_file():
        raise TrainingError(f"{metadata} is missing; a dataset is that file and a wavs folder")
    files = {
        name: path
        for path in sorted((folder / "wavs").glob("*"))
        if path.suffix.lower() in _EXTENSIONS
        for name in (path.stem, path.name)
    }
    clips = []
    for line in decode_text(metadata.read_bytes(), str(metadata)).splitlines():
        # Not the csv module: transcripts hold bare quotation marks.
        name, *texts = (field.strip() for field in line.split("|"))
        if name:
            text = next((text for text in reversed(texts[:2]) if text), "")
            clips.append(Clip(name, text, files.get(name)))
    if not any(clip.audio and clip.text for clip in clips):
        raise TrainingError(
            f"no line of {metadata} names a recording; write id|text for each wavs/id.wav"
        )
    return clips
