"""AAC in an MP4 container, as audiobooks have it, through the `ffmpeg` program."""

import errno
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, cast

import numpy as np

from declaim.audio.blocks import BLOCK_SIZE, in_background
from declaim.audio.ffmpeg import ffmpeg_command
from declaim.core.speech import Floats
from declaim.errors import OutputError
from declaim.output.formats.base import (
    Encode,
    Encoding,
    Format,
    Lossy,
    cover_type,
    milliseconds,
    storable,
)
from declaim.output.formats.sndfile import QUEUED_BLOCKS
from declaim.output.formats.stretches import cut_at_pauses

_FRAME = 1024
_MOST_NERO_CHAPTERS = 255
_AUDIOBOOK = "2"
_FIRST_BYTES_SECONDS = 0.3
# On speech the fast coder is three times as quick as the usual one, and overshoots less.
_CODEC = "-c:a aac -aac_coder fast -aac_pns 0"


def _bitrates(sample_rate: int) -> range:
    return range(16, 6 * sample_rate // 1000 + 1)  # A frame holds at most 6 bits a sample.


def _default_bitrate(sample_rate: int, channels: int = 1) -> int:
    mono = 96 if sample_rate >= 32000 else 64 if sample_rate >= 16000 else 40
    return mono * (channels + 1) // 2


def _write(path: Path, blocks: Iterable[Floats], sample_rate: int, options: Encoding) -> None:
    is_book = path.suffix.lower() == ".m4b"
    # Among several inputs, ffmpeg polls a pipe, and sleeps for far longer than it works.
    _encode_side_by_side(path.with_name("frames"), blocks, sample_rate, options)
    # Titles reach ffmpeg in a file, never as arguments.
    path.with_name("tags").write_bytes("".join(_metadata(options, is_book)).encode())
    # The encoder's first frame precedes the audio, and the file tells players to skip it.
    inputs = f"-itsoffset {-_FRAME / sample_rate:.6f} -f aac -i frames -f ffmetadata -i tags"
    streams = "-map 0:a -map_metadata 1 -map_chapters 1"
    if options.cover:
        path.with_name("cover").write_bytes(options.cover)
        reader = "png_pipe" if cover_type(options.cover) == "image/png" else "jpeg_pipe"
        inputs += f" -f {reader} -i cover"
        streams += " -map 2:v -c:v copy -disposition:v attached_pic"
    # Some players prefer the Nero list of chapters even where it is cut short.
    flags = "+faststart" + "+disable_chpl" * (len(options.chapters) > _MOST_NERO_CHAPTERS)
    container = f"-f ipod -movflags {flags} -fflags +bitexact"
    arguments = f"{inputs} {streams} -c:a copy {container}".split()
    arguments += ["-brand", "M4B " if is_book else "M4A ", "-y", f"file:{path.name}"]
    with _ffmpeg(arguments, path.parent, feed=False) as pipe:
        pipe.read()


def _encode_side_by_side(
    path: Path, blocks: Iterable[Floats], sample_rate: int, options: Encoding
) -> None:
    """Write ADTS frames. ffmpeg is slow to start, so one process a thread takes turns."""
    bitrate = options.bitrate or _default_bitrate(sample_rate, options.channels)
    source = f"-f f32le -ar {sample_rate} -ac {options.channels} -i pipe:0"
    arguments = f"{source} {_CODEC} -b:a {bitrate}k -flags +bitexact -f adts -y".split()
    encoders, stretches = {}, []
    with ExitStack() as stack:
        for number, pieces in cut_at_pauses(blocks, sample_rate, _FRAME):
            name, size = f"frames-{number % options.threads}", 0
            if name not in encoders:
                pipe = stack.enter_context(_ffmpeg([*arguments, name], path.parent, feed=True))
                encoders[name] = pipe, stack.enter_context(in_background(QUEUED_BLOCKS))
            pipe, submit = encoders[name]
            for piece in pieces:
                submit(partial(_feed, pipe, piece))
                size += len(piece)
            stretches.append((name, size // _FRAME))
    with ExitStack() as stack, path.open("wb") as joined:
        files = {name: stack.enter_context(path.with_name(name).open("rb")) for name in encoders}
        for number, (name, count) in enumerate(stretches, 1):
            is_last = number == len(stretches)
            joined.writelines(islice(_frames(files[name]), None if is_last else count))


def _feed(pipe: IO[bytes], samples: Floats) -> None:
    with suppress(BrokenPipeError):  # The process's own status says why it ended.
        pipe.write(samples.astype("<f4").tobytes())


def _frames(file: IO[bytes]) -> Iterator[bytes]:
    """ADTS frames, whose length is in bits 30 to 42."""
    while header := file.read(6):
        yield header + file.read((int.from_bytes(header) >> 5 & 0x1FFF) - len(header))


@contextmanager
def stream(sample_rate: int) -> Iterator[Encode]:
    """AAC in ADTS frames, since an MP4 file cannot be played before it is whole."""
    source = f"-probesize 32 -analyzeduration 0 -f f32le -ar {sample_rate} -ac 1 -i pipe:0"
    target = f"{_CODEC} -b:a {_default_bitrate(sample_rate)}k -flush_packets 1 -f adts pipe:1"
    command = [*ffmpeg_command("AAC needs", "ask for mp3"), *source.split(), *target.split()]
    made: SimpleQueue[bytes] = SimpleQueue()

    def read() -> None:
        while data := output.read(BLOCK_SIZE):
            made.put(data)

    def encode(samples: Floats, is_last: bool) -> bytes:
        rest = memoryview(samples.astype("<f4").tobytes())
        while rest:
            rest = rest[feed.write(rest) :]
        if is_last:
            feed.close()
            reader.join()
        parts: list[bytes] = []
        with suppress(Empty):
            while True:
                parts.append(made.get(not parts and not is_last, _FIRST_BYTES_SECONDS))
        return b"".join(parts)

    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        feed, output = cast("IO[bytes]", process.stdin), cast("IO[bytes]", process.stdout)
        reader = threading.Thread(target=read, daemon=True)
        reader.start()
        try:
            yield encode
        finally:
            process.kill()
            reader.join()


def _read(path: Path, channels: int) -> Iterator[Floats]:
    arguments = ["-i", f"file:{path.name}", "-map", "0:a", "-f", "f32le", "pipe:1"]
    with _ffmpeg(arguments, path.parent, feed=False) as pipe:
        while data := pipe.read(4 * BLOCK_SIZE):
            samples = np.frombuffer(data, "<f4", len(data) // 4)
            yield samples.reshape(-1, channels) if channels > 1 else samples


def _metadata(options: Encoding, is_book: bool) -> Iterator[str]:
    yield ";FFMETADATA1\n"
    tags = {
        "title": options.title,
        "album": options.title,
        "artist": options.author,
        "comment": options.comment,
        "media_type": _AUDIOBOOK if is_book else None,
    }
    yield from (f"{key}={_escape(text)}\n" for key, text in tags.items() if text)
    for chapter in options.chapters:
        start, end = milliseconds(chapter.start), milliseconds(chapter.end)
        yield f"[CHAPTER]\nTIMEBASE=1/1000\nSTART={start}\nEND={end}\n"
        yield f"title={_escape(chapter.title)}\n"


def _escape(text: str) -> str:
    escaped = re.sub(r"[=;#\\\n\r]", r"\\\g<0>", storable(text))
    # ffmpeg joins the next line to one that ends in a backslash, even an escaped one.
    return escaped + "\0" if escaped.endswith("\\") else escaped


@contextmanager
def _ffmpeg(arguments: list[str], folder: Path, *, feed: bool) -> Iterator[IO[bytes]]:
    """Run ffmpeg in a folder, and yield its input (`feed`) or its output."""
    command = [*ffmpeg_command("M4B and M4A need", "write .mp3"), *arguments]
    ends = (subprocess.PIPE, subprocess.DEVNULL)
    stdin, stdout = ends if feed else reversed(ends)
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=log, cwd=folder)
        pipe = cast("IO[bytes]", process.stdin or process.stdout)
        finished = False
        try:
            with suppress(BrokenPipeError):
                yield pipe
                pipe.close()
                finished = True
            process.wait()
        finally:
            process.kill()
            process.wait()
            with suppress(OSError):
                pipe.close()
        if process.returncode or not finished:
            log.seek(0)
            raise _failure(log.read().decode(errors="replace"), process.returncode, folder)


def _failure(log: str, status: int, folder: Path) -> Exception:
    # The log may have been on the same full disk.
    if os.strerror(errno.ENOSPC) in log or shutil.disk_usage(folder).free == 0:
        return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    cause = re.sub(r"^\[.*?\] ", "", log.strip().split("\n")[0]).strip() or f"status {status}"
    return OutputError(f"ffmpeg failed ({cause}); check it and any cover image, or write .mp3")


M4B = Format(
    "AAC",
    (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000),
    _write,
    Lossy(_bitrates, _read, overshoot_db=1.0, loss_db=0.05),
)
