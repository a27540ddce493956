"""Whole-process time and memory, from text to a WAV file, beside Piper's own program."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import soundfile

from benchmarks.harness.bench import BUNDLED, launch, parser_for
from benchmarks.harness.markdown import print_table, print_title
from benchmarks.harness.material import Material
from benchmarks.harness.systems import PIPER
from declaim.cli.options import positive_integer
from declaim.errors import DeclaimError

_ADDRESS = "data/texts/state-of-the-union-2016.txt"
_GREETING = "Hello."
_GREETING_RUNS = 5
_STOPWATCH = Path(__file__).parent / "harness" / "stopwatch.py"


@dataclass(frozen=True, slots=True)
class Run:
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float
    audio_seconds: float

    @property
    def times_real_time(self) -> float:
        return self.audio_seconds / self.wall_seconds


def command_for(system: str, source: Path | str) -> list[str | Path]:
    """The command that speaks a file or a string, but for its output's name."""
    if system == PIPER:
        from recipes.teachers.piper import download_piper

        text: list[str | Path] = ["-i", source] if isinstance(source, Path) else [source]
        return [sys.executable, "-m", "piper", "-m", download_piper(), *text, "-f"]
    verb = "narrate" if isinstance(source, Path) else "say"
    return [sys.executable, "-m", "declaim", verb, source, "--voice", system, "-o"]


def run_once(command: Sequence[str | Path]) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "speech.wav")
        finished = subprocess.run(
            [sys.executable, "-I", "-S", _STOPWATCH, *command, output],
            env={**os.environ, "DECLAIM_CACHE": str(Path(folder, "cache"))},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if finished.returncode:
            raise DeclaimError(f"{' '.join(map(str, command))} failed: {finished.stderr.strip()}")
        wall, cpu, peak = map(float, finished.stdout.split())
        return Run(wall, cpu, peak, soundfile.info(output).duration)


def race(systems: Sequence[str], source: Path | str, runs: int) -> dict[str, Run]:
    """Each system's median run. They take turns, so that other load falls on all alike."""
    commands = {system: command_for(system, source) for system in systems}
    rounds = [{name: run_once(command) for name, command in commands.items()} for _ in range(runs)]
    return {
        name: sorted((each[name] for each in rounds), key=lambda run: run.wall_seconds)[runs // 2]
        for name in commands
    }


def _print_race(caption: str, results: dict[str, Run]) -> None:
    header = ["System", "Wall s", "CPU s", "Audio s", "Times real time", "Peak MB"]
    rows = [
        [
            name,
            f"{run.wall_seconds:.2f}",
            f"{run.cpu_seconds:.2f}",
            f"{run.audio_seconds:.1f}",
            f"{run.times_real_time:.1f}",
            f"{run.peak_megabytes:.0f}",
        ]
        for name, run in results.items()
    ]
    # Voices speak at different paces, so the two ratios differ.
    if piper := results.get(PIPER):
        header += ["Times Piper's speed, by text", "By audio"]
        for row, run in zip(rows, results.values(), strict=True):
            row.append(f"{piper.wall_seconds / run.wall_seconds:.1f}")
            row.append(f"{run.times_real_time / piper.times_real_time:.1f}")
    print_table(caption, header, rows)


def main(argv: Sequence[str] | None = None) -> int:
    parser = parser_for(__doc__)
    add = parser.add_argument
    add("--systems", nargs="+", default=[*BUNDLED, PIPER], metavar="NAME", help="voices, or piper")
    add("--text", type=Path, metavar="FILE", help="default: the 2016 State of the Union address")
    add("--runs", type=positive_integer, default=1, metavar="N", help="of that text (default: 1)")
    arguments = parser.parse_args(argv)
    text = arguments.text or Material(arguments.data).path(_ADDRESS)

    print_title("Speed", ["Each run is a new process with an empty cache and default settings."])
    # The greeting goes first, and so brings every program's files into memory for the long text.
    greeting = race(arguments.systems, _GREETING, _GREETING_RUNS)
    _print_race(f'"{_GREETING}", the median of {_GREETING_RUNS} runs:', greeting)
    runs = f"the median of {arguments.runs} runs" if arguments.runs > 1 else "one run"
    _print_race(f"`{text.name}`, {runs}:", race(arguments.systems, text, arguments.runs))
    return 0


if __name__ == "__main__":
    launch(main)
