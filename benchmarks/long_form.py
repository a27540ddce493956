"""Whether long jobs come out whole: books, kills, an edit, many podcasts, and a cluster."""

import argparse
import json
import math
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from benchmarks.harness import stopwatch
from benchmarks.harness.bench import launch, parser_for
from benchmarks.harness.markdown import met, print_table, print_title
from benchmarks.harness.material import BOOK, Material
from declaim.cli.options import positive_integer
from declaim.documents import load_document
from declaim.errors import DeclaimError, MissingExtraError

_ADDRESS = "data/texts/state-of-the-union-1946.txt"
_CAST_NOVEL = "data/dialogue/PrideAndPrejudice.txt"
_CAST_EDIT = '[[edits]]\nsentence = "Mr. Bennet replied that he had not."\nemphasis = ["not"]\n'
_PATIENCE_SECONDS = 7200
_KILLS = 5

Row = tuple[str, object, bool | None]
"""What was measured, its value, and whether that meets the aim, if there is one."""


@dataclass(frozen=True, slots=True)
class Run:
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float

    def __str__(self) -> str:
        return f"{self.wall_seconds:.1f} s, of {self.cpu_seconds:.1f} CPU s"


@dataclass(frozen=True, slots=True)
class Workshop:
    """A scratch folder in which `declaim narrate` runs as a process of its own."""

    folder: Path
    material: Material
    arguments: argparse.Namespace

    def start(self, *arguments: object, cache: str, timed: bool = False) -> subprocess.Popen[str]:
        timer = stopwatch.COMMAND if timed else ()
        voice = ("--voice", self.arguments.voice) if self.arguments.voice else ()
        narrate = [sys.executable, "-m", "declaim", "narrate", *voice]
        return subprocess.Popen(
            [str(part) for part in (*timer, *narrate, *arguments)],
            cwd=self.folder,
            env={**os.environ, "DECLAIM_CACHE": str(self.folder / cache)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def narrate(self, *arguments: object, cache: str = "cache") -> Run:
        return Run(*map(float, finish(self.start(*arguments, cache=cache, timed=True)).split()))

    def report(self, name: str | Path) -> Any:
        return json.loads((self.folder / name).read_text(encoding="utf-8"))

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def story(self) -> str:
        """The book's first chapter, which takes about an hour to say."""
        script = load_document(self.book)
        paragraphs = (script.text[slice(*each.span)] for each in script.chapters[0].paragraphs)
        return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)

    @property
    def book(self) -> Path:
        return Path(self.arguments.book or self.material.path(BOOK)).resolve()


def finish(process: subprocess.Popen[str]) -> str:
    """Its standard output. An incomplete narration is for the tables to show."""
    output, messages = process.communicate(timeout=_PATIENCE_SECONDS)
    if process.returncode not in (0, 3):
        raise DeclaimError(f"declaim narrate failed: {messages[-500:]}")
    return output


def book(shop: Workshop) -> Iterator[Row]:
    """The whole book to one M4B file, from an empty cache, as FFmpeg finds it"""
    if not (shutil.which("ffmpeg") and shutil.which("ffprobe")):
        raise MissingExtraError("this needs the programs ffmpeg and ffprobe; install FFmpeg")

    def outputs(name: str) -> list[str]:
        return ["-o", f"{name}.m4b", "--report", f"{name}.json", "--subtitles", f"{name}.vtt"]

    story = shop.narrate(shop.write("story.txt", shop.story()), *outputs("story"), cache="first")
    whole = shop.narrate(shop.book, *outputs("book"))
    report, audio = shop.report("book.json"), shop.folder / "book.m4b"
    yield "Hours, words", f"{report['seconds'] / 3600:.1f}, {len(report['words']):,}", None
    yield "Time taken", whole, None
    yield "Report complete", report["complete"], report["complete"]

    titles, wanted = _chapter_titles(audio), [x.title for x in load_document(shop.book).chapters]
    yield "Chapters that ffprobe lists", len(titles), titles == wanted

    meter = ["-map", "0:a", "-af", "ebur128=peak=true:framelog=verbose", "-f", "null", "-"]
    summary = _tool("ffmpeg", "-nostats", "-i", audio, *meter).stderr.decode(errors="replace")
    lufs, peak = (float(re.findall(rf"\s{key}: +(\S+)", summary)[-1]) for key in ("I", "Peak"))
    yield "Loudness, LUFS (-16 within 0.5)", lufs, abs(lufs + 16) <= 0.5
    yield "True peak, dB (at most -1)", peak, peak <= -1

    lag = _last_subtitle_lag(audio, shop.folder / "book.vtt")
    yield "Last subtitle's end after its speech, ms (within 100)", round(lag), abs(lag) <= 100
    yield (
        "Peak MB, against one story (within 20%)",
        f"{whole.peak_megabytes:.0f} against {story.peak_megabytes:.0f}",
        whole.peak_megabytes <= 1.2 * story.peak_megabytes,
    )


def languages(shop: Workshop) -> Iterator[Row]:
    """English and three novels in other languages to M4B, with no option given"""
    novels = (shop.material.path(f"data/languages/{code}-novel.txt") for code in ("es", "fr", "it"))
    paces = []
    for source in (shop.material.path(_ADDRESS), *novels):
        run = shop.narrate(source, "-o", "a.m4b", "--report", "a.json")
        report, titles = shop.report("a.json"), _chapter_titles(shop.folder / "a.m4b")
        paces.append(report["seconds"] / run.cpu_seconds)
        is_whole = report["complete"] and titles == [x["title"] for x in report["chapters"]]
        found = f"{report['voice']}, {report['seconds'] / 3600:.1f}, {len(titles)}"
        yield f"`{source.name}` is complete: voice, hours, chapters", found, is_whole
        share = paces[-1] / paces[0]
        yield "Its audio a CPU second, against English", f"{share:.2f}", share >= 2 / 3


def cast(shop: Workshop) -> Iterator[Row]:
    """*Pride and Prejudice* in one voice, with a full cast, and with one edit in its project"""
    source = shop.write("book.txt", shop.material.path(_CAST_NOVEL).read_text(encoding="utf-8"))
    plain = shop.narrate(source, "-o", "book.wav", cache="plain")
    saving = ("--characters", "--save-project", "book.toml")
    full = shop.narrate(source, "-o", "book.wav", "--report", "book.json", *saving)
    report, ratio = shop.report("book.json"), full.cpu_seconds / plain.cpu_seconds
    found = f"{report['seconds'] / 3600:.1f}, {len(set(report['cast'].values()))}"
    yield "Complete: hours, voices", found, report["complete"]
    yield "CPU time against one voice (at most 1.5)", f"{ratio:.2f}", ratio <= 1.5
    with (shop.folder / "book.toml").open("a", encoding="utf-8") as project:
        project.write(f"\n{_CAST_EDIT}")
    shop.narrate("book.toml")
    spoken = shop.report("book.json")["phrases"]["spoken"]
    yield "Phrases spoken again after the edit", spoken, spoken == 1


def _chapter_titles(audio: Path) -> list[str]:
    probed = _tool("ffprobe", "-v", "error", "-show_chapters", "-of", "json", audio).stdout
    return [chapter["tags"]["title"] for chapter in json.loads(probed)["chapters"]]


def _tool(*command: object) -> subprocess.CompletedProcess[bytes]:
    arguments = [str(part) for part in command]
    return subprocess.run(arguments, stdin=subprocess.DEVNULL, capture_output=True, check=True)


def _last_subtitle_lag(audio: Path, subtitles: Path) -> float:
    """Milliseconds from the last sample above -40 dB to the end of the last cue."""
    clock = re.findall(r"--> (\d+):(\d+):(\S+)", subtitles.read_text(encoding="utf-8"))[-1]
    end = float(np.dot([float(part) for part in clock], [3600, 60, 1]))
    start, rate = max(0, int(end) - 10), 48000
    raw = ["-map", "0:a", "-ar", rate, "-f", "f32le", "-"]
    tail = np.frombuffer(_tool("ffmpeg", "-ss", start, "-i", audio, *raw).stdout, "<f4")
    return 1000 * (end - start - float(np.flatnonzero(np.abs(tail) > 0.01)[-1]) / rate)


def kills(shop: Workshop) -> Iterator[Row]:
    """One story, killed at random points and resumed, beside an unbroken run"""
    source, rng = shop.write("story.txt", shop.story()), random.Random(shop.arguments.seed)
    shop.narrate(source, "-o", "unbroken.wav", "--report", "unbroken.json", cache="unbroken")
    phrases = sum(1 for _ in (shop.folder / "unbroken").rglob("*.take"))
    points = sorted(rng.sample(range(1, phrases + 1), _KILLS))
    command = (source, "-o", "resumed.wav", "--report", "resumed.json")
    killed = 0
    for point in points:
        with shop.start(*command, cache="cache") as process:
            _wait_for(process, shop.folder / "cache", "*.take", point)
            time.sleep(rng.uniform(0, 0.05))
            process.kill()
        killed += process.returncode == -signal.SIGKILL
    yield f"Kills, at phrases {points} of {phrases}", killed, killed == _KILLS
    is_absent = not (shop.folder / "resumed.wav").exists()
    yield "No output after the kills", is_absent, is_absent

    shop.narrate(*command)
    unbroken, resumed = shop.report("unbroken.json"), shop.report("resumed.json")
    yield "Phrases of the last run", resumed["phrases"], resumed["phrases"]["cached"] >= points[-1]
    is_same = unbroken["words"] == resumed["words"]
    yield "Same words, at the same times", is_same, is_same
    first, second = (shop.folder / f"{name}.wav" for name in ("unbroken", "resumed"))
    lengths = [soundfile.info(path).frames for path in (first, second)]
    yield "Samples, unbroken and resumed", lengths, lengths[0] == lengths[1]
    yield "Same bytes", first.read_bytes() == second.read_bytes(), None


def _wait_for(process: subprocess.Popen[str], folder: Path, pattern: str, count: int) -> None:
    while process.poll() is None and sum(1 for _ in folder.rglob(pattern)) < count:
        time.sleep(0.1)


def edit(shop: Workshop) -> Iterator[Row]:
    """One story to WAV, and again with one sentence edited"""
    story, outputs = shop.story(), ("-o", "story.wav", "--report", "story.json")
    first = shop.narrate(shop.write("story.txt", story), *outputs)
    at = story.index(" the ", len(story) // 2)
    second = shop.narrate(shop.write("story.txt", f"{story[:at]} just{story[at:]}"), *outputs)
    report, share = shop.report("story.json"), second.wall_seconds / first.wall_seconds
    yield "Minutes of audio", round(report["seconds"] / 60), None
    yield "First run", first, None
    yield "After the edit", second, None
    yield "Phrases spoken again", report["phrases"]["spoken"], None
    yield "Share of the first run (at most 25%)", f"{share:.0%}", share <= 0.25


def podcasts(shop: Workshop) -> Iterator[Row]:
    """Generated two-host scripts, with sentences of 20 to 1,000 characters, as one catalogue"""
    scripts = _write_scripts(shop, shop.arguments.count or 500)
    run = shop.narrate(*scripts, "-o", "out", "--format", "wav", "--no-cache")
    reports = {name: shop.report(Path("out", name).with_suffix(".json")) for name in scripts}
    lengths = [len(line) for text in scripts.values() for line in _sentences(text)]
    yield "Scripts, sentences", f"{len(scripts)}, {len(lengths)}", None
    yield "Characters a sentence", f"{min(lengths)} to {max(lengths)}", None
    yield "Time taken", run, None
    checks: dict[str, Callable[[str, Any], bool]] = {
        "Reports complete": lambda _, report: report["complete"],
        "Each written word spoken once, in order": _has_every_word,
        "In two voices": lambda _, report: len(set(report["cast"].values())) == 2,
        "Under 3 s and 0.12 s a character": lambda text, at: at["seconds"] < 3 + 0.12 * len(text),
    }
    for label, check in checks.items():
        passed = sum(check(scripts[name], report) for name, report in reports.items())
        yield label, passed, passed == len(scripts)
    if shop.arguments.listen:
        yield from _listen(shop, dict(list(scripts.items())[: shop.arguments.listen]))


def _write_scripts(shop: Workshop, count: int) -> dict[str, str]:
    """Runs of an address's plain words, with commas or with none. Short sentences are commoner."""
    rng = random.Random(shop.arguments.seed)
    address = load_document(shop.material.path(_ADDRESS)).text
    words = re.findall(r"(?<!\S)([a-z]{2,}|a)(?=[\s,.;:])(,?)", address)

    def sentence() -> str:
        length = round(math.exp(rng.uniform(math.log(20), math.log(1000))))
        start, has_commas = rng.randrange(len(words) - 500), rng.random() < 0.5
        run = " ".join(word + comma * has_commas for word, comma in words[start : start + 500])
        end = run.index(" ", 19) if length < 40 else run.rindex(" ", 0, length)
        return run[:end].rstrip(",").capitalize() + rng.choice("..?!")

    texts = (f"HOST: {sentence()}\nGUEST: {sentence()}\n" for _ in range(count))
    return {shop.write(f"{number:03}.txt", text): text for number, text in enumerate(texts)}


def _sentences(script: str) -> list[str]:
    return [line.partition(": ")[2] for line in script.splitlines()]


def _has_every_word(script: str, report: Any) -> bool:
    written = re.findall("[a-z]+", " ".join(_sentences(script)).lower())
    times = [time for word in report["words"] for time in (word["start"], word["end"])]
    return written == [word["word"] for word in report["words"]] and times == sorted(times)


def _listen(shop: Workshop, scripts: dict[str, str]) -> Iterator[Row]:
    from declaim.evaluation.errors import WordErrors, differences, word_errors
    from declaim.evaluation.normaliser import normalise
    from declaim.evaluation.recognition import Wav2Vec2

    recogniser, total, gaps = Wav2Vec2(), WordErrors(), 0
    for name, script in scripts.items():
        path, text = (shop.folder / "out" / name).with_suffix(".wav"), " ".join(_sentences(script))
        heard = recogniser.transcribe(*soundfile.read(path, dtype="float32"))
        total += word_errors(text, heard)
        written, found = normalise(text), normalise(heard)
        gaps += sum(
            abs(len(written[each.written]) - len(found[each.heard])) >= 3
            for each in differences(written, found)
        )
    sample = f"{len(scripts)} scripts of {total.words:,} words"
    yield f"wav2vec2's word error rate on {sample}", f"{total.rate:.1%}", None
    yield "Runs of three or more words lost or added", gaps, not gaps


def cluster(shop: Workshop) -> Iterator[Row]:
    """Scripts on a Dask cluster of two processes, one of which is killed midway"""
    scripts = _write_scripts(shop, shop.arguments.count or 24)
    settings: dict[str, Any] = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        "local_directory": shop.folder,
    }
    with import_module("distributed").LocalCluster(**settings) as dask:
        options = ("--format", "wav", "--no-cache", "--scheduler", dask.scheduler_address)
        with shop.start(*scripts, "-o", "out", *options, cache="cache") as process:
            _wait_for(process, shop.folder / "out", "[0-9]*.json", len(scripts) // 3)
            done = len(list(shop.folder.glob("out/*.json")))
            os.kill(dask.workers[0].pid, signal.SIGKILL)
            finish(process)
    yield "Files done when the worker was killed", done, 0 < done < len(scripts)
    whole = 0
    for name, script in scripts.items():
        path = shop.folder / "out" / name
        report, audio = shop.report(path.with_suffix(".json")), path.with_suffix(".wav")
        has_its_length = abs(soundfile.info(audio).duration - report["seconds"]) < 0.01
        whole += report["complete"] and _has_every_word(script, report) and has_its_length
    yield f"Files complete, of {len(scripts)}", whole, whole == len(scripts)


def main(argv: Sequence[str] | None = None) -> int:
    parts = {
        part.__name__: part for part in (book, languages, cast, kills, edit, podcasts, cluster)
    }
    parser = parser_for(__doc__)
    add = parser.add_argument
    add("parts", nargs="+", choices=parts, metavar="PART", help=", ".join(parts))
    add("--voice", metavar="NAME|FOLDER")
    add("--book", metavar="FILE", help="default: The Adventures of Sherlock Holmes")
    add("--count", type=positive_integer, metavar="N", help="scripts: 500, or 24 on the cluster")
    add("--listen", type=int, default=10, metavar="N", help="scripts to recognise (default: 10)")
    add("--seed", type=int, default=0, metavar="N", help="of the scripts and kills (default: 0)")
    add("--scratch", type=Path, metavar="FOLDER", help="with 5 GB free, for the book")
    arguments = parser.parse_args(argv)
    if arguments.voice and Path(arguments.voice).is_dir():
        arguments.voice = Path(arguments.voice).resolve()

    print_title("Long jobs")
    for part in (parts[name] for name in arguments.parts):
        with tempfile.TemporaryDirectory(dir=arguments.scratch) as folder:
            shop = Workshop(Path(folder).resolve(), Material(arguments.data), arguments)
            rows = [
                (label, value, "" if passes is None else met(passes))
                for label, value, passes in part(shop)
            ]
        print_table(f"{part.__doc__}:", ["Measure", "Result", "Met"], rows)
    return 0


if __name__ == "__main__":
    launch(main)
