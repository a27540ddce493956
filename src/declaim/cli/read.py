"""`declaim read`: what would be spoken, with no audio."""

import argparse
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from declaim.cli.options import assignment, lexicon_from, read_standard_input
from declaim.cli.terminal import Status, printable, tell_problems
from declaim.core.script import Phrase, Remark, Script
from declaim.narration.places import Places
from declaim.narration.selection import chapter_title, require_words, select_chapters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a document; - reads plain text from standard input")
    add("--lexicon", type=Path, metavar="FILE", help="words, and how to say them")
    add("--chapters", metavar="LIST", help="only these, such as 1 or 2-4,7")
    add(
        "--cast",
        type=assignment,
        action="append",
        default=[],
        metavar="NAME=VOICE",
        help="as in `narrate`, where it makes NAME a speaker",
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="one JSON object a phrase, with phones and spans")
    add("--guessed", action="store_true", help="the words whose sound was guessed, as a lexicon")
    add("--contents", action="store_true", help="the chapters' numbers and titles")


def run(arguments: argparse.Namespace) -> int:
    from declaim.text import read_script
    from declaim.text.lexicon import format_guessed

    lexicon = lexicon_from(arguments)
    script = select_chapters(_load(arguments), arguments.chapters)
    name = "standard input" if arguments.file == "-" else arguments.file
    phrases = require_words(read_script(script, lexicon), name)
    problems: list[Remark] = []
    phrases = _noting(phrases, Places(script, Path(arguments.file)), problems)
    lines: Iterable[str]
    if arguments.contents:
        lines = _contents(script)
    elif arguments.guessed:
        lines = (line.rstrip("\n") for line in format_guessed(phrases))
    elif arguments.json:
        lines = (json.dumps(_record(phrase, script)) for phrase in phrases)
    else:
        lines = (phrase.as_spoken() for phrase in phrases if phrase.words)
    for line in lines:
        print(line)
    tell_problems(problems, name)
    return Status.INCOMPLETE if problems else Status.DONE


def _load(arguments: argparse.Namespace) -> Script:
    from declaim.documents import load_document, parse_plain_text

    speakers = [name for name, _ in arguments.cast]
    if arguments.file == "-":
        return parse_plain_text(read_standard_input(), speakers=speakers)
    return load_document(Path(arguments.file), speakers=speakers)


def _noting(phrases: Iterable[Phrase], places: Places, problems: list[Remark]) -> Iterator[Phrase]:
    for phrase in phrases:
        problems += [places.locate(problem, phrase) for problem in phrase.problems]
        yield phrase


def _contents(script: Script) -> Iterator[str]:
    for index, chapter in enumerate(script.chapters):
        if chapter.paragraphs:
            yield f"{index + 1}\t{printable(chapter_title(script, index))}"


def _record(phrase: Phrase, script: Script) -> dict[str, object]:
    record: dict[str, object] = {
        "text": phrase.text,
        "chapter": phrase.chapter + 1,
        "chapter_title": chapter_title(script, phrase.chapter),
        "speaker": phrase.speaker,
        "pause_after": round(phrase.pause_after, 3),
        "words": [
            {"word": word.word, "phones": " ".join(word.phones), "span": word.span}
            for word in phrase.words
        ],
    }
    if phrase.clip:
        record["clip"] = phrase.clip
    for name, remarks in (("omitted", phrase.omitted), ("problems", phrase.problems)):
        if remarks:
            record[name] = [
                {"text": remark.text, "reason": remark.reason, "span": remark.span}
                for remark in remarks
            ]
    return record
