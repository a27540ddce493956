"""Exit statuses, messages and the progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum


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
    line = "".join(letter if letter.isprintable() else " " for letter in message)
    print(f"declaim: {line}", file=sys.stderr)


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
            if stage != bar.tasks[0].description:
                bar.reset(task, description=stage, visible=True)
            bar.update(task, completed=fraction)

        yield show
