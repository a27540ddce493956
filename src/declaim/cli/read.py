"""`declaim read`: what would be spoken, with no audio."""

import argparse
import json
import math
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from declaim.cli.documents import DECORATION, add_document_options, tell_omissions
from declaim.cli.options import add_reading_options
from declaim.cli.terminal import Status, printable, tell_problems
from declaim.core.inputs import STANDARD_INPUT, read_input, read_standard_input
from declaim.core.script import Character, Phrase, Remark, Script
from declaim.documents import parse_document
from declaim.narration.selection import chapter_title, require_words, select_chapters
from declaim.text import read_script
from declaim.text.guessed import format_guessed
from declaim.text.lexicon import Lexicon, as_lexicon

if TYPE_CHECKING:  # These import the engine, which only a project or a cast needs.
    from declaim.narration.options import Options
    from declaim.project import Book

_OPTIONS = ("lexicon", "language", "keep", "characters", "voice")
"""Those that override a project's."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a document or a project; - reads standard input")
    add_reading_options(parser)
    add("--voice", metavar="NAME|FOLDER", help="the narrator's; readings and the cast follow it")
    add_document_options(parser)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="one JSON object a phrase, with phones and spans")
    add("--guessed", action="store_true", help="guessed words and frequent names, as a lexicon")
    add("--omitted", action="store_true", help="all that is left out, with its place and kind")
    add("--contents", action="store_true", help="the chapters' numbers and titles")


def run(arguments: argparse.Namespace) -> int:
    if Path(arguments.file).suffix.lower() == ".toml" and not arguments.read_as:
        book = _open_project(arguments)
        lexicon: Lexicon | None = book.lexicon
        script, whole, language = book.script, book.whole, book.options.language
        options: Options | None = book.options
    else:
        script = whole = _load(arguments)
        lexicon, language = as_lexicon(arguments.lexicon), arguments.language
        has_speakers = any(paragraph.speaker for paragraph in whole.paragraphs)
        is_cast = arguments.voice or arguments.cast or arguments.characters or has_speakers
        options = _options(arguments) if is_cast else None
    script = select_chapters(script, arguments.chapters)
    name = "standard input" if arguments.file == "-" else arguments.file
    spoken = _voice_languages(whole, options) if options else None
    phrases = read_script(script, lexicon, language=language, voice_languages=spoken)
    omitted: list[Remark] = []
    problems: list[Remark] = []
    phrases = _with_remarks(require_words(phrases, name), script, omitted, problems)
    lines: Iterable[str]
    if arguments.contents:
        lines = _contents(script)
    elif arguments.omitted:
        lines = (_omission(remark) for phrase in phrases for remark in phrase.omitted)
    elif arguments.guessed:
        lines = (line.rstrip("\n") for line in format_guessed(phrases, lexicon))
    elif arguments.json:
        lines = (json.dumps(_record(phrase, script)) for phrase in phrases)
    elif arguments.characters and options:
        lines = _cast(whole, options)
    else:
        lines = (phrase.as_spoken() for phrase in phrases if phrase.words)
    for line in lines:
        print(line)
    tell_problems(problems, name)
    tell_omissions(omitted)
    return Status.INCOMPLETE if problems else Status.DONE


def _open_project(arguments: argparse.Namespace) -> "Book":
    from declaim.project import Book, load_project

    given = {name: value for name in _OPTIONS if (value := getattr(arguments, name))}
    path, allowed = Path(arguments.file), arguments.allow_folder or ()
    return Book(load_project(path), path, allowed, cast=dict(arguments.cast), **given)


def _load(arguments: argparse.Namespace) -> Script:
    path = Path(arguments.file)
    return parse_document(
        read_standard_input() if path == STANDARD_INPUT else read_input(path),
        path,
        speakers=[name for name, _ in arguments.cast],
        keep=arguments.keep,
        read_as=arguments.read_as,
        characters=arguments.characters,
    )


def _with_remarks(
    phrases: Iterable[Phrase], script: Script, omitted: list[Remark], problems: list[Remark]
) -> Iterator[Phrase]:
    """Put each of the script's remarks on the phrase that holds or follows it, or on the last.

    Every phrase's remarks are added to the two lists as it passes.
    """
    left_out, unspoken = deque(script.omitted), deque(script.problems)
    for phrase, following in pairwise(chain(phrases, [None])):
        assert phrase is not None
        end = phrase.span[1] if following else math.inf
        omitted += (own_omitted := (*_take_before(end, left_out), *phrase.omitted))
        problems += (own_problems := (*_take_before(end, unspoken), *phrase.problems))
        yield replace(phrase, omitted=own_omitted, problems=own_problems)


def _take_before(offset: float, remarks: deque[Remark]) -> Iterator[Remark]:
    while remarks and (remarks[0].span or (0, 0))[0] < offset:
        yield remarks.popleft()


def _omission(remark: Remark) -> str:
    columns = (remark.place, remark.kind or DECORATION, remark.reason, remark.text)
    return "\t".join(map(printable, columns))


def _contents(script: Script) -> Iterator[str]:
    for index, chapter in enumerate(script.chapters):
        if chapter.paragraphs:
            yield f"{index + 1}\t{printable(chapter_title(script, index))}"


def _options(arguments: argparse.Namespace) -> "Options":
    from declaim.narration.options import Options

    return Options.of(voice=arguments.voice, language=arguments.language, cast=dict(arguments.cast))


def _voice_languages(script: Script, options: "Options") -> dict[str | None, str]:
    """The language of each speaker's voice. A text can be read though no voice speaks it."""
    from declaim.narration.casting import plan_cast
    from declaim.voices import DEFAULT_VOICE

    cast = plan_cast(script, replace(options, voice=options.voice or DEFAULT_VOICE))
    return {name: part.speaker.language for name, part in cast.items()}


def _cast(script: Script, options: "Options") -> Iterator[str]:
    """Each speaker's cast entry, gender, number of speeches and other names, parted by tabs."""
    from declaim.narration.casting import check_cast, names_in, plan_cast, turns_in

    check_cast(options.cast, names_in(script))
    counts = Counter(turns_in(script))
    characters = {each.name: each for each in script.characters}
    for name, part in plan_cast(script, options).items():
        if name is not None:
            found = characters.get(name, Character(name))
            gender = "narrator" if found.is_narrator else found.gender or "-"
            columns = (f"{name}={part.name}", gender, str(counts[name]), ", ".join(found.aliases))
            yield "\t".join(map(printable, columns)).rstrip()


def _record(phrase: Phrase, script: Script) -> dict[str, object]:
    record: dict[str, object] = {
        "text": phrase.text,
        "chapter": phrase.chapter + 1,
        "chapter_title": chapter_title(script, phrase.chapter),
        "speaker": phrase.speaker,
        "language": phrase.language,
        "pause_after": round(phrase.pause_after, 3),
        "words": [
            {
                "word": word.word,
                "phones": " ".join(word.phones),
                "ipa": "".join(word.phonemes),
                "emphasis": word.emphasis,
                "span": word.span,
            }
            for word in phrase.words
        ],
    }
    if phrase.clip:
        record["clip"] = phrase.clip
    for name, remarks in (("omitted", phrase.omitted), ("problems", phrase.problems)):
        if remarks:
            record[name] = list(map(asdict, remarks))
    return record
