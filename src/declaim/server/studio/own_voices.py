"""Voices that are trained from a person's recording, and kept in the library."""

import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, Popen, TimeoutExpired
from tempfile import mkdtemp
from typing import IO, Any

from declaim.core.files import output_errors
from declaim.errors import DeclaimError
from declaim.narration.options import Progress, parse_cast_entry
from declaim.project import load_project
from declaim.server.limits import Refusal
from declaim.server.studio.jobs import Jobs
from declaim.server.studio.library import Library
from declaim.server.studio.messages import for_page
from declaim.voices.card import CARD_FILE, Card, read_card

_TRAIN = (sys.executable, "-P", "-m", "declaim", "train")
_JOB = "training"
_SECONDS_BETWEEN_CHECKS = 0.3


class OwnVoices:
    """Training runs in a process of its own, so that PyTorch stays out of the server."""

    def __init__(self, library: Library, jobs: Jobs) -> None:
        self._library, self._jobs, self._folder = library, jobs, library.folder / "voices"
        self._last: dict[str, Any] | None = None
        for abandoned in self._folder.glob(".training-*"):  # A killed server left its recording.
            shutil.rmtree(abandoned, ignore_errors=True)

    def cards(self) -> Iterator[tuple[str, Card]]:
        """Each voice as a project names it, with its card."""
        for path in sorted(self._folder.glob(f"[!.]*/{CARD_FILE}")):
            with suppress(DeclaimError):
                yield self._library.names.voice_name(path.parent), read_card(path.parent)

    def status(self) -> dict[str, Any] | None:
        """The last training: its voice's name, and its progress or its error."""
        job = self._jobs.status(_JOB)
        return self._last and self._last | {"job": job}

    def train(
        self, name: str, recording: IO[bytes], suffix: str, script: str, options: list[str]
    ) -> None:
        """`options` are those of `declaim train`. Only the voice is kept, and not the recording."""
        voice = self._folder / name
        if voice.exists():
            raise Refusal(
                409, f"you already have a voice called {name}; choose another name", "taken"
            )
        with self._jobs.lock, output_errors(voice):
            self._jobs.check_free(_JOB)
            self._folder.mkdir(0o700, exist_ok=True)
            work = Path(mkdtemp(prefix=".training-", dir=self._folder))
            with (work / f"recording.{suffix}").open("wb") as file:
                shutil.copyfileobj(recording, file)
            (work / "script.txt").write_text(script, encoding="utf-8")
            arguments = [f"recording.{suffix}", "-o", str(voice), "--work", "work", *options]
            arguments += ["--text", "script.txt"] * bool(script)
            self._last = last = {"name": name, "error": None}
            job = self._jobs.start(
                _JOB, lambda told: last.update(error=_train(arguments, work, told))
            )
            job.add_done_callback(lambda _: shutil.rmtree(work, ignore_errors=True))

    def cancel(self) -> None:
        self._jobs.cancel(_JOB)
        self._last = None

    def remove(self, name: str) -> None:
        library, voice = self._library, self._folder / name
        written = library.names.voice_name(voice)
        for project_id in library.ids():
            project = load_project(library.project_file(project_id))
            entries = (project.options.get("voice"), *project.cast.values())
            if written in (parse_cast_entry(entry)[0] for entry in entries):
                title = library.entry(project_id).get("title")
                raise Refusal(409, f"“{title}” uses this voice; give it another first", "in_use")
        shutil.rmtree(voice, ignore_errors=True)


def _train(arguments: list[str], work: Path, progress: Progress) -> str | None:
    """The reason why it failed, if it did."""
    command = [*_TRAIN, "--progress", *arguments]
    steps, log = work / "progress.jsonl", work / "log.txt"
    with (
        steps.open("wb") as output,
        log.open("wb") as errors,
        Popen(command, stdin=DEVNULL, stdout=output, stderr=errors, cwd=work) as process,
    ):
        try:
            while process.poll() is None:
                whole_lines = steps.read_text().split("\n")[:-1]
                step = json.loads(whole_lines[-1]) if whole_lines else {}
                progress(step.get("stage", "Starting"), step.get("done", 0))
                with suppress(TimeoutExpired):
                    process.wait(_SECONDS_BETWEEN_CHECKS)
        finally:
            process.terminate()
    if not process.returncode:
        return None
    _, is_told, reason = f"\n{log.read_text(errors='replace')}".rpartition("\ndeclaim: ")
    return for_page(reason.strip()) if is_told else "the training stopped; try again"
