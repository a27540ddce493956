"""WebVTT and SRT files, written cue by cue."""

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from declaim.core.files import atomic_output, check_writable
from declaim.core.script import Phrase
from declaim.core.speech import TimedWord
from declaim.errors import UsageError
from declaim.output.cues import Cue, cut_into_cues
from declaim.output.formats.base import clock_time, milliseconds, storable

# SRT has no escapes, so what a player would obey is written with full-width look-alikes.
_SRT_MARKUP = re.compile(r"<[^>]*>|\{[^}]*\}|-->|\{\\|<(?=[/A-Za-z])|\\(?=[Nnh])")
_LOOK_ALIKES = str.maketrans("<>{}\\", "＜＞｛｝＼")


def check_subtitles(path: Path, *, word_times: bool = False) -> None:
    """Refuse, before any work, what `open_subtitles` would refuse."""
    _is_webvtt(path, word_times)
    check_writable(path)


@contextmanager
def open_subtitles(path: Path, *, word_times: bool = False) -> Iterator["SubtitleWriter"]:
    """The file appears, whole, when the block ends well."""
    with atomic_output(path) as temporary, temporary.open("wb") as file:
        yield SubtitleWriter(file, _is_webvtt(path, word_times), word_times)


class SubtitleWriter:
    def __init__(self, file: BinaryIO, is_webvtt: bool, word_times: bool) -> None:
        self._file, self._is_webvtt, self._word_times = file, is_webvtt, word_times
        self._count = self._last_end = 0
        if is_webvtt:
            file.write(b"WEBVTT\n\n")

    def add(self, source: str, phrase: Phrase, words: Sequence[TimedWord]) -> None:
        """Add a phrase of `source`, the script's text. Times count from the programme's start."""
        for cue in cut_into_cues(source, phrase, words):
            start = max(milliseconds(cue[0][0].start), self._last_end)
            end = self._last_end = max(milliseconds(cue[-1][-1].end), start + 1)
            timing = f"{clock_time(start / 1000)} --> {clock_time(end / 1000)}"
            self._count += 1
            if self._is_webvtt:
                text = _webvtt_text(cue, start, end if self._word_times else start)
                block = f"{timing}\n{_voice_tag(phrase.speaker)}{text}\n\n"
            else:
                block = f"{self._count}\n{timing.replace('.', ',')}\n{_srt_text(cue)}\n\n"
            self._file.write(block.encode())


def _is_webvtt(path: Path, word_times: bool) -> bool:
    suffix = path.suffix.lower()
    if suffix not in (".vtt", ".srt"):
        raise UsageError(f"cannot tell the format of {path}; end it in .vtt or .srt")
    if word_times and suffix == ".srt":
        raise UsageError("SRT cannot hold word times; write a .vtt file")
    return suffix == ".vtt"


def _voice_tag(speaker: str | None) -> str:
    name = " ".join(storable(speaker or "").split())
    return f"<v {html.escape(name, quote=False)}>" if name else ""


def _webvtt_text(cue: Cue, after: int, before: int) -> str:
    """The words that start strictly between two times, in milliseconds, are tagged with theirs."""
    parts = []
    for line in cue:
        for index, unit in enumerate(line):
            parts.append(unit.gap if index else "\n")
            if unit.spoken and after < milliseconds(unit.start) < before:
                after = milliseconds(unit.start)
                parts.append(f"<{clock_time(unit.start)}>")
            parts.append(html.escape(unit.text, quote=False))
    return "".join(parts[1:])


def _srt_text(cue: Cue) -> str:
    text = "\n".join("".join(unit.gap + unit.text for unit in line).lstrip() for line in cue)
    return _SRT_MARKUP.sub(lambda match: match.group().translate(_LOOK_ALIKES), text)
