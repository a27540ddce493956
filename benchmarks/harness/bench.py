"""The options that every benchmark takes, and what they set up."""

import argparse
import os
import sys
import timeit
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from platformdirs import user_cache_path

from benchmarks.harness.judges import Judges
from benchmarks.harness.markdown import print_title
from benchmarks.harness.material import Material
from benchmarks.harness.store import Store
from benchmarks.harness.systems import System, load_system
from declaim.cli.options import positive_integer
from declaim.cli.terminal import progress_bar, tell
from declaim.core.script import DEFAULT_LANGUAGE
from declaim.errors import DeclaimError
from declaim.render.speech import Speech

BUNDLED = ("clara", "miles")


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("DECLAIM_TEST_DATA") or None,
        metavar="FOLDER",
        help="the test material, with data/ and cases/ in it (default: DECLAIM_TEST_DATA)",
    )
    return parser


def add_bench_options(parser: argparse.ArgumentParser, *, quick: bool = True) -> None:
    parser.add_argument("--threads", type=positive_integer, metavar="N", help="default: one a core")
    parser.add_argument(
        "--cache",
        type=Path,
        default=user_cache_path("declaim-benchmarks"),
        metavar="FOLDER",
        help="keeps the peers' audio and every verdict (default: %(default)s)",
    )
    parser.set_defaults(quick=None)
    if quick:
        parser.add_argument(
            "--quick",
            type=positive_integer,
            metavar="N",
            help="for tuning: N items of each set, from text that published figures do not use",
        )


class Bench:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self._store = Store(arguments.cache)
        self._threads = arguments.threads
        self.material = Material(arguments.data, arguments.quick)
        self.judges = Judges(self._store, self._threads)

    def system(self, name: str, language: str = DEFAULT_LANGUAGE) -> System:
        return load_system(name, self._store, self._threads, language)

    def notes(self, systems: Sequence[System]) -> list[str]:
        warning = "**A quick run on tuning text, not for publication.**"
        return [*(system.note for system in systems), warning if self.material.tuning else ""]


def run_parts(
    title: str,
    description: str | None,
    parts: Sequence[Callable[["Bench", argparse.Namespace], None]],
    add_options: Callable[[argparse.ArgumentParser], None] = lambda parser: None,
    argv: Sequence[str] | None = None,
) -> int:
    """The `main` of a benchmark whose parts are named on the command line, and print tables."""
    by_name = {part.__name__: part for part in parts}
    parser = parser_for(description)
    parser.add_argument(
        "parts", nargs="+", choices=by_name, metavar="PART", help=", ".join(by_name)
    )
    add_options(parser)
    add_bench_options(parser)
    arguments = parser.parse_args(argv)
    bench = Bench(arguments)
    print_title(title, bench.notes([]))
    for name in arguments.parts:
        by_name[name](bench, arguments)
    return 0


def timed(work: Callable[[], object], runs: int = 1) -> float:
    """The wall seconds of the quickest run."""
    return min(timeit.repeat(work, number=1, repeat=runs))


def speak(system: System, texts: Sequence[str]) -> list[Speech]:
    clips: list[Speech] = []
    with progress_bar() as show:
        for text in texts:
            show(system.name, len(clips) / len(texts))
            clips.append(system.say(text))
    return clips


def launch(main: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(main())
    except DeclaimError as error:
        tell(str(error))
        sys.exit(1)
