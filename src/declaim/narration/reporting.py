"""Collects a narration's report while it is made."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from declaim.core.script import Phrase, Remark, Script
from declaim.core.speech import TimedWord
from declaim.output.formats.base import ChapterMark
from declaim.output.report import (
    AudioFile,
    Difference,
    PhraseCounts,
    Report,
    TimedChapter,
    WordTable,
)
from declaim.render.segments import Segment
from declaim.render.stored_take import Mishearing, StoredTake
from declaim.render.voice import Voice
from declaim.text.offsets import Lines


class Reporter:
    """It is given times within the file being made, and reports them within the whole programme."""

    def __init__(self, script: Script, source: Path) -> None:
        self._lines = Lines(script.text)
        self._has_lines = source.suffix.lower() in ("", ".txt", ".text")
        self._offset = 0.0
        self._words = WordTable()
        self._counts = PhraseCounts()
        self._files: list[AudioFile] = []
        self._chapters: list[TimedChapter] = []
        self._omitted = list(script.omitted)
        self._problems = list(script.problems)
        self._differences: list[Difference] = []

    def add_remarks(self, phrase: Phrase) -> None:
        self._omitted += [self._locate(remark, phrase) for remark in phrase.omitted]
        self._problems += [self._locate(remark, phrase) for remark in phrase.problems]

    def add_speech(self, segment: Segment, stored: StoredTake, start: float) -> list[TimedWord]:
        """Account for a phrase whose take begins at `start`, and return its words' times."""
        phrase, take = segment.phrase, stored.take
        words = take.timed_words(phrase, start)
        for word in words:
            self._words.append(word.delayed(self._offset))
        faults = [Remark(phrase.text, fault, phrase.span) for fault in take.faults]
        faults += [
            Remark(word.word, "the voice gave this word no time", word.span)
            for word in words
            if word.end <= word.start and not take.faults
        ]
        self._problems += [self._locate(fault, phrase) for fault in faults]
        self._differences += [self._difference(item, words) for item in stored.mishearings]
        self._counts.cached += segment.cached
        self._counts.spoken += not segment.cached
        self._counts.retried += segment.retried
        return words

    def add_file(
        self, path: Path, marks: Mapping[int, ChapterMark], seconds: float, lufs: float
    ) -> None:
        """Close a file whose chapters are `marks`, by their index in the script."""
        self._chapters += [
            TimedChapter(mark.title, self._time(mark.start), self._time(mark.end), at + 1)
            for at, mark in marks.items()
        ]
        loudness = round(lufs, 1) if math.isfinite(lufs) else None
        self._files.append(AudioFile(path.name, self._time(0), self._time(seconds), loudness))
        self._offset += seconds

    def report(self, voices: Mapping[str | None, Voice], *, verified: bool) -> Report:
        by_attention = any(voice.synthesizer.checked_by == "attention" for voice in voices.values())
        return Report(
            complete=not self._problems,
            checked_by="recognition" if verified else "attention" if by_attention else "durations",
            seconds=self._time(0),
            phrases=self._counts,
            voice=voices[None].name,
            cast={name: voice.name for name, voice in voices.items() if name is not None},
            files=tuple(self._files),
            chapters=tuple(self._chapters),
            problems=tuple(self._problems),
            differences=tuple(self._differences),
            omitted=tuple(self._omitted),
            words=self._words,
        )

    def _locate(self, remark: Remark, phrase: Phrase) -> Remark:
        """Give a remark its line in a plain text, or its chapter where the text was extracted."""
        if remark.place:
            return remark
        span = remark.span or phrase.span
        place = self._lines.place(span[0]) if self._has_lines else f"chapter {phrase.chapter + 1}"
        return replace(remark, span=span, place=place)

    def _time(self, seconds_in_file: float) -> float:
        return round(self._offset + seconds_in_file, 3)

    def _difference(self, mishearing: Mishearing, words: list[TimedWord]) -> Difference:
        written = words[mishearing.first : mishearing.stop]
        # Words that were heard but not written are placed by their neighbours.
        near = written or words[max(mishearing.first - 1, 0) : mishearing.stop + 1]
        return Difference(
            " ".join(word.word for word in written),
            mishearing.heard,
            self._time(near[0].start),
            self._time(near[-1].end),
            (near[0].span[0], near[-1].span[1]),
        )
