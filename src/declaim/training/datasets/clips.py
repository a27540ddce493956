"""Finds a dataset's recordings and pairs each with its transcript."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

from declaim.audio.reading import EXTENSIONS
from declaim.core.inputs import read_text_file
from declaim.errors import TrainingError
from declaim.training.datasets.tables import parse_table

_LISTS = (".csv", ".tsv", ".txt", ".psv", ".list")
_TRANSCRIPTS = (".normalized.txt", ".txt", ".lab")
_LAYOUTS = (
    "give it a metadata.csv of id|text lines, put each clip's text beside it as id.txt, "
    "or give `declaim train` the recordings themselves to have them transcribed"
)


@dataclass(frozen=True, slots=True)
class Clip:
    name: str
    text: str
    audio: Path | None
    """None when the file is missing."""


class _AudioFiles:
    """Finds a recording by as much of the end of its path as it takes, in any letter case."""

    def __init__(self, files: list[Path]) -> None:
        self._by_ending: dict[tuple[str, ...], list[Path]] = defaultdict(list)
        for path in files:
            for parts in (_parts(path), _parts(path.with_suffix(""))):
                for start in range(len(parts)):
                    self._by_ending[parts[start:]].append(path)

    def find(self, name: str) -> Path | None:
        written = PureWindowsPath(name)  # It knows both kinds of slash.
        forms = [_parts(written)]
        if written.suffix.lower() in EXTENSIONS:  # The files may have been converted since.
            forms.append(_parts(written.with_suffix("")))
        for parts in forms:
            for start in range(len(parts)):
                if found := self._by_ending.get(parts[start:]):
                    return min(
                        found, key=lambda path: (path.parent.name != "wavs", len(path.parts))
                    )
        return None


def read_dataset(dataset: Path) -> list[Clip]:
    """The clips of a folder, or of one list of them."""
    if not dataset.exists():
        raise TrainingError(f"there is no dataset at {dataset}; name a folder of recordings")
    if dataset.is_file() and dataset.suffix.lower() in EXTENSIONS:
        raise TrainingError(f"{dataset} is one recording, not a dataset; `declaim train` takes it")
    folder = dataset if dataset.is_dir() else dataset.resolve().parent
    files = _files_in(folder)
    if dataset.is_file() and not any(path.suffix.lower() in EXTENSIONS for path in files):
        folder = folder.parent  # NVIDIA keeps its lists in a folder of their own.
        files = _files_in(folder)
    audio = [path for path in files if path.suffix.lower() in EXTENSIONS]
    recordings = _AudioFiles(audio)
    paired = _with_texts_beside(audio, files)
    transcribed = {path.with_suffix("") for path in audio} if paired else set()
    lists = [
        p for p in files if p.suffix.lower() in _LISTS and p.with_suffix("") not in transcribed
    ]
    main = [path for path in lists if path.parent == folder and path.stem.lower() == "metadata"]
    clips: list[Clip] = []
    earlier: set[tuple[str, Path | None]] = set()
    for path in [dataset] if dataset.is_file() else main[:1] or lists:
        rows = parse_table(read_text_file(path), lambda name: recordings.find(name) is not None)
        listed = [Clip(_clip_name(name), text, recordings.find(name)) for name, text in rows]
        clips += [clip for clip in listed if (clip.name, clip.audio) not in earlier]
        earlier |= {(clip.name, clip.audio) for clip in listed}
    if dataset.is_dir() and not main and len(paired) > len(clips):
        clips = paired
    if not any(clip.audio and clip.text for clip in clips):
        cause = "no transcript names a recording" if audio else "there are no recordings"
        raise TrainingError(f"{cause} in {dataset}; {_LAYOUTS}")
    return _named_apart(clips, folder)


def _named_apart(clips: list[Clip], folder: Path) -> list[Clip]:
    """Findings go by name, so recordings that share one are called by their paths."""
    counts = Counter(name for name, _ in {(clip.name, clip.audio) for clip in clips})
    return [
        replace(clip, name=clip.audio.relative_to(folder).as_posix())
        if clip.audio and counts[clip.name] > 1
        else clip
        for clip in clips
    ]


def _with_texts_beside(audio: list[Path], files: list[Path]) -> list[Clip]:
    by_name = {_parts(path): path for path in files}
    clips = []
    for path in audio:
        names = (_parts(path.with_name(path.stem + ending)) for ending in _TRANSCRIPTS)
        found = next((by_name[name] for name in names if name in by_name), None)
        text = read_text_file(found) if found else ""
        clips.append(Clip(path.stem, " ".join(text.split()), path))
    return clips if any(clip.text for clip in clips) else []


def _files_in(folder: Path) -> list[Path]:
    """In the folder and two levels below it, through links, and without hidden files."""
    found = (path for depth in range(3) for path in sorted(folder.glob("*/" * depth + "*")))
    return [
        path
        for path in found
        if path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]


def _clip_name(written: str) -> str:
    path = PureWindowsPath(written)
    return path.stem if path.suffix.lower() in EXTENSIONS else path.name


def _parts(path: Path | PureWindowsPath) -> tuple[str, ...]:
    return tuple(part.lower() for part in path.parts)
