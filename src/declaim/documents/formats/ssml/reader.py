"""SSML's elements as blocks. The text of an unknown element is spoken."""

import re
from dataclasses import dataclass, field, replace

from declaim.core.script import Reading
from declaim.core.speech import possible_speed
from declaim.documents.formats.runs import Run, Runs
from declaim.documents.formats.ssml.prosody import parse_pitch, parse_rate, parse_volume
from declaim.documents.formats.ssml.say_as import write_out
from declaim.documents.formats.tree import Element, parse_xml
from declaim.documents.manuscript import Manuscript, Writer, one_line
from declaim.documents.structure.cues import parse_duration
from declaim.errors import DocumentError
from declaim.languages.notation import parse_transcription

_STRENGTHS = {"none": 0, "x-weak": 0.25, "weak": 0.5, "medium": 0.75, "strong": 1, "x-strong": 1.25}
_READINGS = {
    **dict.fromkeys(("characters", "spell-out", "verbatim", "letters"), Reading.CHARACTERS),
    **dict.fromkeys(("digits", "number_digit"), Reading.DIGITS),
    **dict.fromkeys(("cardinal", "number"), Reading.CARDINAL),
    "ordinal": Reading.ORDINAL,
}
_EMPHASES = {"strong": 2.0, "moderate": 1.0, "none": 0.0, "reduced": -1.0}
_NOT_SPOKEN = ("desc", "meta", "metadata")
_OUTSIDE_FILES = {"audio": "src", "backgroundaudio": "src", "lexicon": "uri"}
_PUNCTUATION = ".!?…,;:—\"”’')"
_LEADING_PUNCTUATION = re.compile(r"[.!?…,;:”)]+")


@dataclass(frozen=True, slots=True)
class _Manner:
    """How text is spoken. A change of speaker or speed starts a new block."""

    speaker: str | None = None
    speed: float = 1.0
    language: str | None = field(default=None, compare=False)
    emphasis: float | None = field(default=None, compare=False)
    pitch: float | None = field(default=None, compare=False)
    volume_db: float | None = field(default=None, compare=False)


def read_ssml(text: str, writer: Writer) -> Manuscript:
    root = parse_xml(text)
    if root.tag != "speak":
        raise DocumentError(
            f"line {root.line}: SSML begins with <speak>, not <{root.tag}>; wrap the text in it"
        )
    manuscript = _Reader(writer).read(root)
    manuscript.language = root.get("lang")
    return manuscript


class _Reader:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._runs = Runs()
        self._manner = _Manner()
        self._place = "line 1"
        self._space_due = False
        self._pause_due: float | None = None

    def read(self, root: Element) -> Manuscript:
        self._children(root, _Manner())
        self._end_paragraph()
        return self._writer.finish()

    def _children(self, element: Element, manner: _Manner) -> None:
        for child in element.children:
            if isinstance(child, str):
                self._say(child, manner, element)
            else:
                self._element(child, manner)

    def _element(self, element: Element, manner: _Manner) -> None:
        tag, place = element.tag, f"line {element.line}"
        manner = _manner(element, manner, place)
        if tag in _OUTSIDE_FILES:
            self._omit(element.get(_OUTSIDE_FILES[tag]), "outside file that is not opened", place)
            self._space_due = True
        if tag in _NOT_SPOKEN or element.get("interpret-as") in ("expletive", "bleep"):
            self._space_due = True
            if not self._omit(element.text(), "marked as not to be spoken", place):
                self._say(f"{element.text()} ", manner, element)
        elif tag == "break":
            self._pause_due = (self._pause_due or 0.0) + _pause(element, place)
            self._space_due = True
            self._children(element, manner)
        elif instruction := _instruction(element, place):
            self._say(element.text().strip() or element.get("alias"), manner, element, instruction)
        elif tag in ("p", "paragraph"):
            self._end_paragraph()
            self._children(element, manner)
            self._end_paragraph()
        elif tag in ("s", "sentence"):
            self._end_sentence()
            self._children(element, manner)
            self._end_sentence()
        else:
            self._children(element, manner)
        self._space_due |= tag in _OUTSIDE_FILES

    def _say(
        self,
        text: str,
        manner: _Manner,
        element: Element,
        instruction: tuple[Reading, str] | None = None,
    ) -> None:
        words = one_line(text)
        # Punctuation just after a tag belongs with the words before it.
        if self._runs.length and not instruction and (mark := _LEADING_PUNCTUATION.match(words)):
            rest = words[mark.end() :]
            if not rest[:1].isalnum():
                self._append(mark[0])
                words, self._space_due = rest.strip(), bool(rest)
        self._space_due |= text[:1].isspace() or bool(instruction)
        if words:
            self._begin_words(manner, element)
            self._manner = manner
            run = Run(words, manner.language, manner.emphasis, instruction)
            self._runs.add(replace(run, pitch=manner.pitch, volume_db=manner.volume_db))
        self._space_due = text[-1:].isspace() or (self._space_due and not words)

    def _begin_words(self, manner: _Manner, element: Element) -> None:
        """Settle what stands between the last words and the next: a space, a pause, a new voice."""
        if manner != self._manner and self._runs.length:
            if self._runs.tail[-1] not in _PUNCTUATION and manner.speaker == self._manner.speaker:
                # The sentence goes on at another rate, so the voice must not fall or rest.
                self._append(",")
                self._pause_due = self._pause_due or 0.0
            self._end_paragraph()
        if not self._runs.length:
            self._end_paragraph()
            self._manner, self._place = manner, f"line {element.line}"
        if self._pause_due:
            self._runs.extend([Run(" ", reading=(Reading.PAUSE, "", self._pause_due))])
        elif self._space_due:
            self._append(" ")
        self._pause_due = None

    def _append(self, text: str) -> None:
        """Add a space or a mark, in the language of the words before it."""
        self._runs.add(Run(text, self._manner.language))

    def _omit(self, text: str, reason: str, place: str) -> bool:
        return self._writer.omit(text, reason, place, after=self._runs.length)

    def _end_sentence(self) -> None:
        if self._runs.length and self._runs.tail[-1] not in _PUNCTUATION:
            self._append(".")
        self._space_due = True

    def _end_paragraph(self) -> None:
        if self._runs.length:
            block = self._runs.write(self._writer, self._place)
            block.speaker, block.speed = self._manner.speaker, self._manner.speed
            self._runs = Runs()
        if self._pause_due is not None and self._writer.manuscript.blocks:
            self._writer.manuscript.blocks[-1].rest_after(self._pause_due)
            self._pause_due = None


def _pause(element: Element, place: str) -> float:
    if time := element.get("time").strip():
        # Azure takes a bare number as milliseconds.
        return parse_duration(f"{time}ms" if time.isdecimal() and len(time) > 2 else time, place)
    strength = element.get("strength").lower() or "medium"
    if strength not in _STRENGTHS:
        raise DocumentError(f'{place}: "{strength}" is no strength; use {", ".join(_STRENGTHS)}')
    return _STRENGTHS[strength]


def _manner(element: Element, manner: _Manner, place: str) -> _Manner:
    if element.get("lang"):
        manner = replace(manner, language=element.get("lang"))
    if element.tag == "emphasis":
        return replace(manner, emphasis=_EMPHASES.get(element.get("level"), 1.0))
    if element.tag == "voice" and element.get("name"):
        return replace(manner, speaker=element.get("name"))
    return _with_prosody(element, manner, place) if element.tag == "prosody" else manner


def _with_prosody(element: Element, manner: _Manner, place: str) -> _Manner:
    if rate := element.get("rate").strip().lower():
        manner = replace(manner, speed=possible_speed(manner.speed * parse_rate(rate, place)))
    if pitch := element.get("pitch").strip().lower():
        manner = replace(manner, pitch=parse_pitch(pitch, manner.pitch or 0))
    if volume := element.get("volume").strip().lower():
        manner = replace(manner, volume_db=parse_volume(volume, manner.volume_db or 0))
    return manner


def _instruction(element: Element, place: str) -> tuple[Reading, str] | None:
    """How `sub`, `phoneme` or `say-as` wants its text read; None where the usual rules do."""
    if element.tag == "sub" and element.get("alias"):
        return Reading.ALIAS, element.get("alias")
    if element.tag == "phoneme":
        try:
            phonemes = parse_transcription(element.get("ph"), element.get("alphabet"))
            return Reading.PHONES, " ".join(phonemes)
        except ValueError as error:
            raise DocumentError(
                f'{place}: <phoneme> has "{error}", which is not known; give sounds in'
                " ipa, x-sampa or cmu-arpabet"
            ) from error
    kind = element.get("interpret-as").lower() if element.tag == "say-as" else ""
    if written := write_out(kind, element.text(), element.get("format")):
        return Reading.ALIAS, written
    return (_READINGS[kind], "") if kind in _READINGS else None
