"""Whether every word of hard text is spoken once and in order, as wav2vec2 hears it."""

import textwrap
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from benchmarks.harness.bench import BUNDLED, Bench, add_bench_options, launch, parser_for
from benchmarks.harness.judges import Judges
from benchmarks.harness.markdown import met, print_table, print_title
from benchmarks.harness.rules import broken_rules, has_words
from benchmarks.harness.systems import SYSTEM_HELP, Declaim, System
from declaim.errors import NothingToSayError
from declaim.evaluation.errors import word_errors
from declaim.evaluation.faults import find_faults
from declaim.evaluation.panel import LITERAL
from declaim.text import spoken_words

_WHO = "the farmer, my sister, a stranger, our teacher, the captain, his uncle, the doctor"
_DID = (
    "carried the basket, opened the window, followed the river, painted the fence, counted the "
    "sheep, answered the letter, crossed the bridge, mended the roof, watered the garden, "
    "finished the story, borrowed a lantern"
)
_WHEN = (
    "before breakfast, after the storm, in the evening, without a word, during the winter, with "
    "great care, for the second time, while we waited, at the end of the week, on the way home, "
    "as the bell rang, under a cold sky, when the market closed"
)
_START_UP_SECONDS = 10
_SHORT = 100
_ISOLATED = ("one_letter", "one_word", "title")


@dataclass(frozen=True, slots=True)
class Outcome:
    broken: list[str]
    seconds: float = 0.0
    errors: str = ""
    heard: str = ""


def endless_sentence(characters: int) -> str:
    """Clauses with no punctuation, all different so that a skip or a loop shows."""
    parts = [choices.split(", ") for choices in (_WHO, _DID, _WHEN)]
    clauses = (" ".join(part[index % len(part)] for part in parts) for index in count())
    sentence = next(clauses)
    while len(sentence) < characters:
        sentence += f" and {next(clauses)}"
    return sentence


def own_cases() -> list[tuple[str, str]]:
    return [
        *((f"endless_{size}", endless_sentence(size)) for size in (400, 700, 5000)),
        ("the_20_times", " ".join(["the"] * 20)),
        ("one_letter", "B"),
        ("one_word", "Introduction"),
        ("title", "The Garden Behind the Wall"),
    ]


def examine(system: System, judges: Judges, kind: str, text: str) -> Outcome:
    started = time.perf_counter()
    try:
        speech = system.say(text)
    except NothingToSayError as error:
        return Outcome(["refused"] if has_words(text) else [], heard=f"(message: {error})")
    except Exception as error:  # A crash is a result here.
        return Outcome([f"crashed: {error!r}"])
    elapsed = time.perf_counter() - started

    reading = system.reading(text)
    (heard,) = judges.transcripts(LITERAL, [speech])
    broken = [
        *broken_rules(text, reading, speech, is_wrapped=kind == "hard_wrap"),
        *map(str, find_faults(reading, heard)),
    ]
    if isinstance(system, Declaim) and elapsed > _START_UP_SECONDS + speech.seconds:
        broken.append(f"took {elapsed:.0f} seconds")
    errors = word_errors(reading, heard)
    # With no context wav2vec2 often misspells, so Whisper may vouch for a clean reading.
    if kind in _ISOLATED and errors.errors and _sounds(heard) != _sounds(text):
        (second,) = judges.transcripts("whisper", [speech])
        heard += f" (Whisper: {second})"
        if word_errors(reading, second).errors and _sounds(second) != _sounds(text):
            broken.append(f"unclear: {heard}")
    return Outcome(broken, speech.seconds, f"{errors.errors} of {errors.words}", heard)


def _sounds(text: str) -> list[str]:
    """Phones without stress, so that "bee" is a fair hearing of "B"."""
    words = spoken_words(text)
    return [phone.rstrip("012") for word in words for phone in word.phones]


def _row(kind: str, text: str, outcome: Outcome) -> list[object]:
    shown = "".join(char if char.isprintable() else " " for char in text)
    notes = outcome.broken or [outcome.heard if len(text) <= _SHORT else ""]
    return [
        kind,
        shown[:30] + "…" * (len(shown) > 30),
        len(text),
        f"{outcome.seconds:.1f}",
        outcome.errors,
        met(not outcome.broken),
        "; ".join(textwrap.shorten(note, 200) for note in notes),
    ]


def main(argv: Sequence[str] | None = None) -> int:
    """The exit status is 1 if a Declaim voice fails a case."""
    parser = parser_for(__doc__)
    parser.add_argument("--systems", nargs="+", default=BUNDLED, metavar="NAME", help=SYSTEM_HELP)
    parser.add_argument("--kinds", nargs="+", metavar="KIND", help="only cases of these kinds")
    add_bench_options(parser, quick=False)
    arguments = parser.parse_args(argv)
    bench = Bench(arguments)
    cases = own_cases() + bench.material.stress_cases()
    kinds = dict.fromkeys(kind for kind, _ in cases)
    if not set(arguments.kinds or ()) <= kinds.keys():
        parser.error(f"the kinds are {', '.join(kinds)}")
    cases = [case for case in cases if case[0] in (arguments.kinds or kinds)]
    systems = [bench.system(name) for name in arguments.systems]

    note = "Word errors include mishearings, which fail only a lone letter, word or title."
    print_title("Completeness", [note, *bench.notes(systems)])
    header = ["Kind", "Text", "Characters", "Seconds", "Word errors", "Passes", "Heard, or fault"]
    failed = False
    for system in systems:
        outcomes = [examine(system, bench.judges, *case) for case in cases]
        passed = sum(not outcome.broken for outcome in outcomes)
        rows = [_row(*case, outcome) for case, outcome in zip(cases, outcomes, strict=True)]
        print_table(f"`{system.name}` passes {passed} of {len(cases)} cases:", header, rows)
        failed |= isinstance(system, Declaim) and passed < len(cases)
    return int(failed)


if __name__ == "__main__":
    launch(main)
