"""The wheel's size, and a fresh install of it on each Python that is on the path."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.harness.markdown import met, print_table

_CHECKOUT = Path(__file__).parents[2]
_PYTHONS = ("python3.11", "python3.12", "python3.13", "python3.14")


def print_installs() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, _CHECKOUT)
        (wheel,) = folder.glob("*.whl")
        rows = [
            [python, *_install(python, wheel)] if _starts(python) else [python, "not found", ""]
            for python in _PYTHONS
        ]
        caption = f"The wheel is {wheel.stat().st_size / 1e6:.0f} MB. In a new environment:"
    print_table(caption, ["Python", "MB, with pip", "Speaks"], rows)


def _starts(python: str) -> bool:
    """A version manager leaves names on the path for Pythons that are not in use."""
    found = shutil.which(python)
    return bool(found) and not subprocess.run([python, "-V"], capture_output=True).returncode


def _install(python: str, wheel: Path) -> tuple[str, str]:
    home, speech = wheel.with_name(python), wheel.with_name(f"{python}.wav")
    _run(python, "-m", "venv", home)
    _run(home / "bin/python", "-I", "-m", "pip", "install", wheel)
    _run(home / "bin/python", "-I", "-m", "declaim", "say", "Hello.", "-o", speech)
    size = sum(path.lstat().st_size for path in home.rglob("*"))
    return f"{size / 1e6:.0f}", met(speech.stat().st_size > 10_000)


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
