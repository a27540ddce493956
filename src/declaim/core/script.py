"""What is to be said: a document as a Script, and a Script as Phrases."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from declaim.core.arpabet import Phones, to_arpabet
from declaim.core.phonemes import Phonemes

Span = tuple[int, int]
"""Start and end offsets, in characters, into `Script.text`."""

DEFAULT_LANGUAGE = "en-US"
DIALOGUE = "dialogue"
"""The speaker of quoted speech that is given to no character."""


def primary_language(tag: str) -> str:
    """The language of a tag, without its region: "pt" for "pt-BR" or "PT_br"."""
    return tag.strip().lower().replace("_", "-").partition("-")[0]


@dataclass(frozen=True, slots=True)
class Remark:
    """Source text that is not spoken, and why."""

    text: str
    reason: str
    span: Span | None = None
    place: str = ""
    """Where it stands, for a reader: "line 12" or "page 3"."""
    kind: str = ""
    """What sort of text it is, such as "notes" or "citations"."""


class Kind(StrEnum):
    """The kinds of text that are left out of a document, unless the user keeps them."""

    LABELS = "labels"
    """Speakers' names and time stamps."""
    DIRECTIONS = "directions"
    NOTES = "notes"
    """Footnotes, endnotes and their marks."""
    CITATIONS = "citations"
    REFERENCES = "references"
    FRONT_MATTER = "front-matter"
    BACK_MATTER = "back-matter"
    CAPTIONS = "captions"
    """Descriptions of pictures."""
    FIGURES = "figures"
    """Text inside a drawing, and tables that cannot be read in order."""
    CODE = "code"
    HIDDEN = "hidden"
    """Hidden and deleted text, and comments."""
    FURNITURE = "furniture"
    """What surrounds the content: menus, running heads, page and line numbers."""


class Reading(StrEnum):
    """How a `Hint` wants its text to be read."""

    ALIAS = "alias"
    PHONES = "phones"
    CHARACTERS = "characters"
    DIGITS = "digits"
    CARDINAL = "cardinal"
    ORDINAL = "ordinal"
    PAUSE = "pause"
    SILENT = "silent"
    UNREADABLE = "unreadable"
    """The text is reported as a problem, with the hint's `value` as the reason."""
    FORMULA = "formula"
    """English words that stand for notation, until the document's language is known."""


@dataclass(frozen=True, slots=True)
class Hint:
    """The writer's instruction for part of a paragraph.

    `value` is the replacement text for ALIAS, and phonemes parted by spaces for PHONES. PAUSE
    ends the phrase and rests for `seconds`. The text under PAUSE and SILENT is markup and is not
    spoken.
    """

    span: Span
    reading: Reading
    value: str = ""
    seconds: float = 0.0


@dataclass(frozen=True, slots=True)
class Passage:
    """Part of a paragraph with a speaker, a language, a manner or a take of its own.

    None changes nothing. Passages may overlap; where two set the same thing, the one that starts
    later wins, or else the shorter.
    """

    span: Span
    speaker: str | None = None
    """An empty name is the narrator's."""
    language: str | None = None
    emphasis: float | None = None
    """See `Word.emphasis`."""
    take: int | None = None
    """See `Phrase.take`. It counts for each phrase that starts in the passage."""
    pitch: float | None = None
    volume_db: float | None = None


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A stretch of `Script.text`. Line breaks in it are only spaces."""

    span: Span
    speaker: str | None = None
    """Who speaks it, except where a passage names someone else. None is the narrator."""
    heading: bool = False
    pause_after: float | None = None
    """Seconds that the writer asked for; None leaves it to the punctuation and the layout."""
    speed: float = 1.0
    hints: tuple[Hint, ...] = ()
    clip: str | None = None
    """The name of an audio clip that is played in place of this paragraph's text."""
    place: str = ""
    """Where it stands in its file, if that is not a line of `Script.text`."""
    passages: tuple[Passage, ...] = ()
    sentence_pause: float | None = None
    """Seconds between its sentences; None leaves it to their punctuation."""

    def part(self, start: int, end: int) -> "Paragraph":
        """A stretch of it, with the hints that lie within and the passages that reach into it."""
        hints = tuple(x for x in self.hints if start <= x.span[0] and x.span[1] <= end)
        passages = tuple(x for x in self.passages if start < x.span[1] and x.span[0] < end)
        return replace(self, span=(start, end), hints=hints, passages=passages)


@dataclass(frozen=True, slots=True)
class Chapter:
    """`title` only labels the chapter: a spoken heading is its first paragraph."""

    title: str
    paragraphs: tuple[Paragraph, ...]


@dataclass(frozen=True, slots=True)
class Character:
    """Someone who speaks in a story. Passages give `name` as their speaker."""

    name: str
    gender: str | None = None
    """Either "female" or "male", if the story shows it."""
    aliases: tuple[str, ...] = ()
    is_narrator: bool = False
    """Whether this is the "I" who tells the story."""


@dataclass(frozen=True, slots=True)
class Script:
    """A document ready to be read aloud.

    `text` is the decoded file itself for plain text, and the extracted text for other formats.
    """

    text: str
    chapters: tuple[Chapter, ...]
    title: str | None = None
    author: str | None = None
    cover: bytes | None = None
    omitted: tuple[Remark, ...] = ()
    """What is left out. Where its text is not in `text`, an empty span marks where it stood."""
    problems: tuple[Remark, ...] = ()
    """Content that could not be turned into words, such as a formula that is too hard."""
    language: str | None = None
    """A language tag such as "en-GB" or "fr"; None if it is not known."""
    characters: tuple[Character, ...] = ()
    """Those who speak most come first. Empty unless they were looked for."""

    @property
    def paragraphs(self) -> list[Paragraph]:
        return [each for chapter in self.chapters for each in chapter.paragraphs]

    def with_paragraphs(self, change: Callable[[Paragraph], Iterable[Paragraph]]) -> "Script":
        """The script with each paragraph, in order, replaced by any number of others."""
        chapters = (
            replace(chapter, paragraphs=tuple(x for old in chapter.paragraphs for x in change(old)))
            for chapter in self.chapters
        )
        return replace(self, chapters=tuple(chapters))


class Mark(StrEnum):
    """The punctuation after a word, reduced to what a voice can hear."""

    NONE = ""
    BREATH = "/"
    """A break that the text does not punctuate, such as a forced split."""
    COMMA = ","
    COLON = ";"
    DASH = "-"
    ELLIPSIS = "…"
    STOP = "."
    EXCLAMATION = "!"
    QUESTION = "?"
    """A yes-or-no question, which ends high."""
    WH_QUESTION = "¿"
    """A question of who, what, when, where, which, why or how, which ends low."""


_WRITTEN_MARKS = {Mark.BREATH: "", Mark.WH_QUESTION: "?", Mark.DASH: " —"}


class Role(StrEnum):
    """What part of the text a word belongs to, where a narrator says that part differently."""

    PLAIN = ""
    HEADING = "heading"
    ASIDE = "aside"
    """In brackets."""
    SPEECH_TAG = "speech tag"
    """Such as "she asked", after a quotation."""


@dataclass(frozen=True, slots=True)
class Word:
    """One spoken word. The words made from one written item ("$5") may share its span."""

    word: str
    phonemes: Phonemes
    """Those of the shared inventory; never none."""
    span: Span
    mark: Mark = Mark.NONE
    opens_quote: bool = False
    closes_quote: bool = False
    guessed: bool = False
    emphasis: float = 0.0
    """0 is plain, 1 stressed, 2 strongly stressed and -1 reduced."""
    language: str = DEFAULT_LANGUAGE
    role: Role = Role.PLAIN
    pitch: float = 0.0
    """The semitones by which markup raises it."""
    volume_db: float = 0.0

    @property
    def manner(self) -> tuple[float, str, float, float]:
        """All that changes its sound, besides its phonemes and punctuation."""
        return self.emphasis, self.role.value, self.pitch, self.volume_db

    @property
    def phones(self) -> Phones:
        """Its ARPAbet with stress: exact for American English, and else the nearest."""
        return to_arpabet(self.phonemes, self.language)


@dataclass(frozen=True, slots=True)
class Phrase:
    """What one speaker says in one go and in one language: a sentence, or part of one.

    A phrase with no words carries only a pause, a clip or remarks.
    """

    text: str
    """The source text under `span`, punctuation included, with white space collapsed."""
    span: Span
    words: tuple[Word, ...]
    chapter: int = 0
    """An index into `Script.chapters`."""
    speaker: str | None = None
    pause_after: float = 0.0
    """Seconds of silence between this phrase's last sound and the next one's first."""
    resumes: bool = False
    """Whether it carries on a sentence that the phrase before began."""
    speed: float = 1.0
    clip: str | None = None
    omitted: tuple[Remark, ...] = ()
    """Decoration, such as emoji, that is left out on purpose."""
    problems: tuple[Remark, ...] = ()
    """Words that could not be spoken."""
    language: str = DEFAULT_LANGUAGE
    """The code of the language that its words were read in."""
    take: int = 0
    """Each number above 0 is another performance of the same words."""

    def as_spoken(self) -> str:
        """Its words, with the punctuation that a voice hears."""
        return " ".join(
            "“" * word.opens_quote
            + word.word
            + _WRITTEN_MARKS.get(word.mark, word.mark.value)
            + "”" * word.closes_quote
            for word in self.words
        )
