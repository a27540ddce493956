"""A measured programme in, a file at the wanted loudness out."""

from collections.abc import Callable, Iterable
from pathlib import Path

from declaim.audio.encoding import Encoding, write_audio
from declaim.audio.limiter import limit
from declaim.speech import Floats

DEFAULT_LUFS = -16.0


def master(
    read_blocks: Callable[[], Iterable[Floats]],
    sample_rate: int,
    measured_lufs: float,
    target_lufs: float,
    path: Path,
    options: Encoding,
) -> None:
    """Level, limit and encode. `read_blocks` starts from the beginning each time it is called."""
    gain = 10 ** ((target_lufs - max(measured_lufs, -70)) / 20)
    blocks = limit((block * gain for block in read_blocks()), sample_rate, -1.2)
    write_audio(path, blocks, sample_rate, options)
