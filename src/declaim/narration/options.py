"""What a user may ask of a narration."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeAlias

from declaim.core.inputs import STANDARD_INPUT, read_input
from declaim.core.speech import Delivery
from declaim.documents.loading import parse_kinds
from declaim.errors import UsageError
from declaim.narration.music import DEFAULT_MUSIC_DB
from declaim.narration.selection import parse_chapters
from declaim.output.formats.base import Encoding
from declaim.output.mastering import DEFAULT_LUFS, DEFAULT_PEAK_DB
from declaim.render.voice import LOADING_OPTIONS, Voice
from declaim.text.lexicon import Lexicon

StrPath: TypeAlias = str | PathLike[str]
VoiceChoice: TypeAlias = StrPath | Voice | None
Progress: TypeAlias = Callable[[str, float], None]
"""Told the stage and the fraction of it that is done. It may raise to cancel the narration."""

SPEAKING = "Speaking"
WRITING = "Writing"
_RANGES = {
    "loudness": (-40, -10, "LUFS"),
    "peak": (-12, 0, "dB"),
    "head_silence": (0, 60, "seconds"),
    "tail_silence": (0, 60, "seconds"),
    "music_level": (-40, -6, "dB"),
}
_CAST_SETTING = re.compile(r"(speed|pitch)\s*=\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `declaim narrate`. `of` takes them all under the command's names."""

    voice: VoiceChoice = None
    loading: Mapping[str, Any] = field(default_factory=dict)
    """Keyword arguments of `load_voice`, for every voice that is named."""
    delivery: Delivery = field(default_factory=Delivery)
    lexicon: StrPath | Lexicon | None = None
    cast: Mapping[str, VoiceChoice] = field(default_factory=dict)
    cast_deliveries: Mapping[str, Delivery] = field(default_factory=dict)
    """The speed and pitch that cast entries give, on top of `delivery`."""
    characters: bool = False
    clips: Mapping[str, StrPath] = field(default_factory=dict)
    chapters: str | int | None = None
    keep: str | Collection[str] = ()
    read_as: str | None = None
    piped: bytes | None = field(default=None, repr=False)
    """The document that is named "-", which the command line has read from standard input."""

    loudness: float = DEFAULT_LUFS
    peak: float = DEFAULT_PEAK_DB
    room_tone: bool = False
    head_silence: float | None = None
    tail_silence: float | None = None
    music: StrPath | None = None
    music_level: float = DEFAULT_MUSIC_DB
    encoding: Encoding = field(default_factory=Encoding)
    cover: StrPath | None = None
    split_chapters: bool = False

    report: StrPath | None = None
    subtitles: StrPath | None = None
    word_times: bool = False
    podcast_chapters: StrPath | None = None

    cache: bool = True
    verify: bool = False
    scheduler: str | None = None

    @classmethod
    def of(cls, **options: Any) -> Self:
        def take(names: Iterable[str]) -> dict[str, Any]:
            return {name: options.pop(name) for name in names if name in options}

        loading, delivery = take(LOADING_OPTIONS), take(_names(Delivery))
        encoding = take(_names(Encoding) - _names(cls))
        entries = {name: parse_cast_entry(each) for name, each in options.get("cast", {}).items()}
        options["cast"] = {name: voice for name, (voice, _) in entries.items()}
        options["cast_deliveries"] = {name: own for name, (_, own) in entries.items()}
        return cls(
            loading=loading, delivery=Delivery(**delivery), encoding=Encoding(**encoding), **options
        )

    def __post_init__(self) -> None:
        parse_kinds(self.keep)
        if self.chapters is not None:
            parse_chapters(str(self.chapters))
        for name, (least, most, unit) in _RANGES.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise UsageError(
                    f"{name.replace('_', ' ')} {value:g} is out of range; "
                    f"choose {least} to {most} {unit}"
                )
        if self.word_times and not self.subtitles:
            raise UsageError("--word-times times the words of subtitles; add --subtitles FILE.vtt")
        if self.split_chapters and self.podcast_chapters:
            raise UsageError(
                "--podcast-chapters lists the chapters of one file; leave out --split-chapters"
            )

    @property
    def threads(self) -> int | None:
        return self.loading.get("threads")

    @property
    def language(self) -> str | None:
        return self.loading.get("language")

    def read(self, source: Path) -> bytes:
        is_piped = source == STANDARD_INPUT
        return self.piped if is_piped and self.piped is not None else read_input(source)

    def with_threads(self, threads: int) -> Self:
        return replace(self, loading={**self.loading, "threads": threads})

    @property
    def inputs(self) -> list[Path]:
        """The files that these options read."""
        named = (self.lexicon, self.cover, self.music, *self.clips.values())
        return [Path(name) for name in named if isinstance(name, str | PathLike)]


def parse_cast_entry(entry: VoiceChoice) -> tuple[VoiceChoice, Delivery]:
    """The voice and the delivery of an entry such as "miles,speed=0.9,pitch=-2"."""
    if not isinstance(entry, str):
        return entry, Delivery()
    voice, *settings = re.split(r"\s*,\s*(?=\w+\s*=)", entry)
    values: dict[str, Any] = {}
    for setting in settings:
        if not (match := _CAST_SETTING.fullmatch(setting)):
            raise UsageError(f"cannot cast with {setting!r}; write VOICE,speed=0.9,pitch=-2")
        values[match[1]] = float(match[2])
    return voice, Delivery(**values)


def _names(kind: type) -> set[str]:
    return {each.name for each in fields(kind)}


def no_progress(stage: str, fraction: float) -> None:
    """The `Progress` of a caller that does not watch."""
