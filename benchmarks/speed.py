"""Whole-process time and memory, from text to a file, beside other programs; and sizes."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import stopwatch
from benchmarks.harness.bench import launch, parser_for
from benchmarks.harness.installs import print_installs
from benchmarks.harness.markdown import print_table, print_title
from benchmarks.harness.material import ADDRESS, BOOK, Material
from declaim.audio.reading import read_channels
from declaim.documents import load_document
from declaim.errors import DeclaimError

_GREETING = "Hello."
_RUNS, _LONG_RUNS = 5, 3
"""Other load on the machine can sway a single run."""
_SUFFIXES = {"Declaim, to MP3": ".mp3", "Declaim, to M4B": ".m4b"}
_KOKORO_SHARE = 30
"""Kokoro reads one part in this many of the text, since all of it would take a quarter hour."""

Command = Sequence[str | Path]


@dataclass(frozen=True, slots=True)
class Run:
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float
    audio_seconds: float

    @property
    def times_real_time(self) -> float:
        return self.audio_seconds / self.wall_seconds


@contextmanager
def _finished(command: Command, suffix: str) -> Iterator[tuple[str, Path]]:
    """What a command prints, and the file that is its last argument. Its cache starts empty."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, f"speech{suffix}")
        finished = subprocess.run(
            [*command, output],
            # An installed program has its bytecode, so a checkout must be allowed to keep its own.
            env={
                **os.environ,
                "DECLAIM_CACHE": str(Path(folder, "cache")),
                "PYTHONDONTWRITEBYTECODE": "",
            },
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if finished.returncode:
            raise DeclaimError(f"{' '.join(map(str, command))} failed: {finished.stderr.strip()}")
        yield finished.stdout, output


def run_once(command: Command, suffix: str = ".wav") -> Run:
    with _finished([*stopwatch.COMMAND, *command], suffix) as (printed, output):
        wall, cpu, peak = map(float, printed.split())
        samples, rate = read_channels(output)
        return Run(wall, cpu, peak, len(samples) / rate)


def race(commands: Mapping[str, Command], runs: int) -> dict[str, Run]:
    """Each command's median run. They take turns, so that other load falls on all alike."""
    rounds = [
        {name: run_once(command, _SUFFIXES.get(name, ".wav")) for name, command in commands.items()}
        for _ in range(runs)
    ]
    return {
        name: sorted((each[name] for each in rounds), key=lambda run: run.wall_seconds)[runs // 2]
        for name in commands
    }


@contextmanager
def _one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def _print_race(caption: str, results: dict[str, Run], words: Mapping[str, int]) -> None:
    """Voices speak at different paces, so speed is given both by text and by audio."""
    piper, rows = results["Piper"], []
    for name, run in results.items():
        pace = run.wall_seconds / words[name]
        figures = (run.wall_seconds, run.cpu_seconds, 1000 * pace, run.times_real_time)
        ratios = (
            piper.wall_seconds / words["Piper"] / pace,
            run.times_real_time / piper.times_real_time,
        )
        rows.append(
            [
                name,
                words[name],
                *(f"{x:.2f}" for x in (*figures, *ratios)),
                f"{run.peak_megabytes:.0f}",
            ]
        )
    header = [
        "Words",
        "Wall s",
        "CPU s",
        "Wall ms a word",
        "Times real time",
        "Times Piper, by text",
    ]
    print_table(caption, ["System", *header, "By audio", "Peak MB"], rows)


def main(argv: Sequence[str] | None = None) -> int:
    from recipes.teachers.piper import download_piper

    parser = parser_for(__doc__)
    add = parser.add_argument
    add("--voice", default="default", metavar="NAME|FOLDER")
    add("--brief", action="store_true", help="only the greeting, and one run of each format")
    add("--words", type=int, metavar="N", help="only the address's first N words")
    arguments = parser.parse_args(argv)
    material, python = Material(arguments.data), [sys.executable, "-m"]
    piper: Command = [*python, "piper", "-m", download_piper()]

    def ours(verb: str, source: str | Path, program: str = "declaim") -> Command:
        return [*python, program, verb, source, "--voice", arguments.voice, "-o"]

    print_title("Speed", ["Each run is a new process with an empty cache and default settings."])
    # The greeting goes first, and so brings every program's files into memory for the long text.
    greetings: dict[str, Command] = {
        "Declaim": ours("say", _GREETING),
        "Piper": [*piper, _GREETING, "-f"],
        "espeak-ng": ["espeak-ng", _GREETING, "-w"],
    }
    greeting = race(greetings, _RUNS)
    _print_race(f'"{_GREETING}", the median of {_RUNS} runs:', greeting, dict.fromkeys(greeting, 1))

    spoken = material.path(ADDRESS).read_text(encoding="utf-8").split()[: arguments.words]
    with tempfile.TemporaryDirectory() as folder:
        address, text = Path(folder, "address.txt"), Path(folder, "text.txt")
        address.write_text(" ".join(spoken), encoding="utf-8")
        long: dict[str, Command] = {
            "Piper": [*piper, "-i", address, "-f"],
            "Declaim": ours("narrate", address),
            **dict.fromkeys(_SUFFIXES, ours("narrate", address)),
            "espeak-ng": ["espeak-ng", "-f", address, "-w"],
        }
        runs = 1 if arguments.brief else _LONG_RUNS
        results, words = race(long, runs), dict.fromkeys(long, len(spoken))
        caption = f"The address, to WAV unless said; the first five are medians of {runs}:"
        if arguments.brief:
            _print_race(caption, results, words)
            return 0
        with _one_core():
            results["Declaim, one core"] = run_once(ours("narrate", address))
        words["Declaim, one core"] = len(spoken)
        book = load_document(material.path(BOOK)).text.split()
        others: dict[str, tuple[list[str], Command]] = {
            "Declaim, ten times the words, of a novel": (
                book[: 10 * len(spoken)],
                ours("narrate", text),
            ),
            "Kokoro, one core, the opening": (
                spoken[: len(spoken) // _KOKORO_SHARE],
                [*python, "benchmarks.harness.kokoro_say", text],
            ),
        }
        for name, (chosen, command) in others.items():
            text.write_text(" ".join(chosen), encoding="utf-8")
            results[name], words[name] = run_once(command), len(chosen)
        _print_race(caption, results, words)
        with _finished(ours("narrate", address, "benchmarks.harness.stages"), ".wav") as (
            printed,
            _,
        ):
            stages: dict[str, float] = json.loads(printed)
    rows = [(k, f"{v:.2f}", f"{v / sum(stages.values()):.0%}") for k, v in stages.items()]
    print_table("Where Declaim's time goes:", ["Stage", "CPU s", "Share"], rows)
    print_installs()
    return 0


if __name__ == "__main__":
    launch(main)
