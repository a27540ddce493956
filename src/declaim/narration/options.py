"""What a user may ask of a narration."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from declaim.core.speech import Delivery
from declaim.errors import UsageError
from declaim.narration.selection import parse_chapters
from declaim.output.mastering import DEFAULT_LUFS
from declaim.render.voice import Voice
from declaim.text.lexicon import Lexicon

StrPath: TypeAlias = str | PathLike[str]
VoiceChoice: TypeAlias = StrPath | Voice | None
Progress: TypeAlias = Callable[[str, float], None]
"""Told the stage and the fraction of it that is done. It may raise to cancel the narration."""

SPEAKING = "Speaking"
WRITING = "Writing"


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `declaim narrate`, under the same names."""

    voice: VoiceChoice = None
    vocoder: StrPath | None = None
    threads: int | None = None
    device: str = "cpu"
    guard: bool = True
    speed: float = 1.0
    pitch: float = 0.0
    seed: int = 0
    lexicon: StrPath | Lexicon | None = None
    cast: Mapping[str, VoiceChoice] = field(default_factory=dict)
    clips: Mapping[str, StrPath] = field(default_factory=dict)
    chapters: str | int | None = None

    loudness: float = DEFAULT_LUFS
    sample_rate: int | None = None
    bitrate: int | None = None
    title: str | None = None
    author: str | None = None
    cover: StrPath | None = None
    split_chapters: bool = False

    report: StrPath | None = None
    subtitles: StrPath | None = None
    word_times: bool = False
    podcast_chapters: StrPath | None = None

    cache: bool = True
    verify: bool = False
    scheduler: str | None = None

    def __post_init__(self) -> None:
        Delivery(self.speed, self.pitch, self.seed)
        if self.chapters is not None:
            parse_chapters(str(self.chapters))
        if not -40 <= self.loudness <= -10:
            raise UsageError(f"loudness {self.loudness:g} is out of range; choose -40 to -10 LUFS")
        if self.word_times and not self.subtitles:
            raise UsageError("--word-times times the words of subtitles; add --subtitles FILE.vtt")
        if self.split_chapters and self.podcast_chapters:
            raise UsageError(
                "--podcast-chapters lists the chapters of one file; leave out --split-chapters"
            )

    @property
    def delivery(self) -> Delivery:
        return Delivery(self.speed, self.pitch, self.seed)

    @property
    def inputs(self) -> list[Path]:
        """The files that these options read."""
        named = (self.lexicon, self.cover, *self.clips.values())
        return [Path(name) for name in named if isinstance(name, str | PathLike)]


def no_progress(stage: str, fraction: float) -> None:
    """The `Progress` of a caller that does not watch."""
