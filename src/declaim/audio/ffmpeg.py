"""The `ffmpeg` program, which does AAC."""

import shutil
from pathlib import Path

from declaim.errors import MissingExtraError


def ffmpeg_command(need: str, alternative: str) -> list[str]:
    """How a command starts. The two phrases go into the message if it is not installed."""
    program = shutil.which("ffmpeg")
    if not program:
        raise MissingExtraError(
            f"{need} the ffmpeg program; install it (apt install ffmpeg, "
            f"brew install ffmpeg or winget install ffmpeg), or {alternative}"
        )
    return [str(Path(program).absolute()), "-nostdin", "-v", "error", "-xerror"]
