"""The command line. Each command is a module with `add_arguments(parser)` and `run(arguments)`."""

import argparse
import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from errno import EINVAL, EPIPE
from glob import glob
from importlib import import_module
from keyword import iskeyword
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, NoReturn

import declaim
from declaim.cli.terminal import Status, tell
from declaim.errors import DeclaimError, UsageError, missing_extra


class Command(NamedTuple):
    summary: str
    extra: str | None = None


COMMANDS = {
    "say": Command("speak plain text"),
    "narrate": Command("narrate documents into finished audio"),
    "read": Command("print what would be spoken, with no audio"),
    "voices": Command("list the voices and vocoders"),
    "cache": Command("show or clear the cache of spoken phrases"),
    "resynthesize": Command("turn a recording or a mel back into speech, to judge a vocoder"),
    "import": Command("make a voice or a vocoder from another project's checkpoint", "train"),
    "check": Command("find what would spoil training in a dataset", extra="train"),
    "train": Command("train a voice or a vocoder", extra="train"),
    "evaluate": Command("measure a voice's errors, sound and speed", extra="evaluate"),
    "inspect": Command("draw a voice's attention, mels and stop probability", extra="evaluate"),
    "serve": Command("serve the studio, the OpenAI speech API and Home Assistant", extra="serve"),
}


class _Terminated(KeyboardInterrupt):
    """SIGTERM, raised so that it tidies up as Ctrl-C does."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    # The engine runs its own threads, and a BLAS pool beside them only spins.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # After each step of a network, its thread would wait 5 ms for one that is reading text.
    sys.setswitchinterval(0.0005)
    atexit.register(gc.freeze)  # Python's last searches for garbage only delay the exit.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        with _signals_as_interrupts():
            status = _run(list(sys.argv[1:] if argv is None else argv))
            sys.stdout.flush()
            return status
    except DeclaimError as error:
        tell(str(error))
        return Status.USAGE if isinstance(error, UsageError) else Status.FAILED
    except KeyboardInterrupt as interrupt:
        tell("stopped")
        return Status.TERMINATED if isinstance(interrupt, _Terminated) else Status.INTERRUPTED
    except OSError as error:
        _abandon_stdout()
        # Windows calls a write to a closed pipe an invalid argument.
        closed = (EPIPE, EINVAL) if sys.platform == "win32" and not error.filename else (EPIPE,)
        if error.errno in closed:
            return Status.PIPE_CLOSED
        tell(f"{error.filename or 'cannot go on'}: {str(error.strerror or error).lower()}")
        return Status.FAILED


def _run(argv: list[str]) -> int:
    if not argv or argv[0] not in COMMANDS:
        _overview().parse_known_args(argv[:1] or ["--help"])
        raise UsageError(f"name a command before {argv[0]}; see `declaim --help`")
    name, command = argv[0], COMMANDS[argv[0]]
    try:
        module = _module_of(name)
        parser = _Parser(
            prog=f"declaim {name}",
            description=f"{command.summary[0].upper()}{command.summary[1:]}.",
        )
        module.add_arguments(parser)
        arguments = parser.parse_intermixed_args(argv[1:])
        for key, value in vars(arguments).items():
            if isinstance(value, list):
                setattr(arguments, key, [found for each in value for found in _expanded(each)])
        return int(module.run(arguments))
    except ModuleNotFoundError as error:
        if command.extra is None or (error.name or "declaim").startswith("declaim"):
            raise
        need = f"`declaim {name}` needs the {command.extra} extra, for {error.name}"
        raise missing_extra(need, command.extra) from error


def _module_of(command: str) -> ModuleType:
    """Importing makes many objects that last, so the garbage collector is kept off them."""
    gc.disable()
    try:
        return import_module(f"declaim.cli.{command}{'_' * iskeyword(command)}")
    finally:
        gc.freeze()
        gc.unfreeze()  # They are now in the oldest generation, which is seldom searched.
        gc.enable()


def _expanded(value: object) -> Sequence[object]:
    """The files that a path with * or ? stands for, since Windows's shells leave that to us."""
    if not isinstance(value, Path) or os.path.lexists(value):
        return [value]
    pattern = str(value).replace("[", "[[]")
    return sorted(map(Path, glob(pattern))) or [value]  # noqa: PTH207  (It may be absolute.)


def _overview() -> argparse.ArgumentParser:
    """The parser for everything that is not a command: it prints help, the version or a mistake."""
    parser = _Parser(prog="declaim", description=declaim.__doc__)
    parser.add_argument("--version", action="version", version=f"declaim {declaim.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, command in COMMANDS.items():
        commands.add_parser(name, help=command.summary)
    return parser


@contextmanager
def _signals_as_interrupts() -> Iterator[None]:
    """Turn Ctrl-C and SIGTERM into exceptions, whatever a library makes of them on the way up."""
    interrupts: list[KeyboardInterrupt] = []

    def stop(number: int, _: object) -> NoReturn:
        interrupts.append(_Terminated() if number == signal.SIGTERM else KeyboardInterrupt())
        raise interrupts[-1]

    heeded = [n for n in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(n) != signal.SIG_IGN]
    previous = {number: signal.signal(number, stop) for number in heeded}
    try:
        yield
    except Exception:
        if interrupts:
            raise interrupts[0] from None
        raise
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _abandon_stdout() -> None:
    """Drop what standard output cannot take, or Python would complain of it as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
