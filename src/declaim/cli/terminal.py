"""Exit statuses, messages and the progress bar."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum

from declaim.core.script import Remark

_MOST_PROBLEMS = 5
_LONGEST_QUOTE = 60


class Status(IntEnum):
    """Exit statuses. Those from 130 on are the ones that a shell gives to the same signals."""

    DONE = 0
    FAILED = 1
    USAGE = 2
    INCOMPLETE = 3
    INTERRUPTED = 130
    PIPE_CLOSED = 141
    TERMINATED = 143


def tell(message: str) -> None:
    """Write one line to standard error. Quoted text cannot add lines or drive the terminal."""
    print(f"declaim: {printable(message)}", file=sys.stderr)


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def tell_problems(problems: Sequence[Remark], source: object = None) -> None:
    """Name the first few stretches of text that are not spoken, and count the rest."""
    for problem in problems[:_MOST_PROBLEMS]:
        place = ", ".join(str(part) for part in (source, problem.place) if part)
        text = problem.text
        quote = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
        verdict = "not applied" if problem.kind == "edit" else "not spoken"
        tell(f'{place}{": " * bool(place)}{verdict}: "{quote}" ({problem.reason})')
    if len(problems) > _MOST_PROBLEMS:
        tell(f"{len(problems) - _MOST_PROBLEMS} more not spoken; `narrate --report` lists them all")


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Yield `show(stage, fraction done)`, which draws only where standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda stage, fraction: None
        return

    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=1.0, visible=False)

        def show(stage: str, fraction: float) -> None:
            if stage != bar.tasks[0].description or fraction < bar.tasks[0].completed:
                bar.reset(task, description=stage, visible=True)
            bar.update(task, completed=fraction)

        yield show
