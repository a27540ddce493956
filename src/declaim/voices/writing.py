"""A voice folder that appears whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from declaim.core.files import check_writable
from declaim.errors import OutputError
from declaim.voices.card import CARD_FILE, GRIFFIN_LIM, NOTICE_FILE, VOCODER_FOLDER, read_card
from declaim.voices.finding import Stored


def check_replaceable(folder: Path) -> None:
    """Refuse a place that cannot be written, or that holds anything but an earlier voice."""
    if folder.exists() and not _holds_only_a_voice(folder):
        raise OutputError(f"{folder} holds something other than a voice; name a new folder")
    check_writable(folder.with_name(CARD_FILE))


@contextmanager
def atomic_folder(target: Path) -> Iterator[Path]:
    """Yield a folder to make, which replaces `target` only if the block ends well."""
    with tempfile.TemporaryDirectory(prefix=".declaim-", dir=target.parent) as scratch:
        folder = Path(scratch) / "new"
        yield folder
        if target.exists():
            target.replace(Path(scratch) / "old")
        folder.replace(target)


def adopt_vocoder(vocoder: Stored, folder: Path) -> str:
    """Give the voice in `folder` this vocoder, and return what its card should call it."""
    if vocoder.card.architecture == GRIFFIN_LIM:
        return vocoder.card.name
    shutil.copytree(vocoder.folder, folder / VOCODER_FOLDER)
    return VOCODER_FOLDER


def _holds_only_a_voice(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    known = set()
    if (folder / CARD_FILE).exists():
        known = {CARD_FILE, NOTICE_FILE, VOCODER_FOLDER, *read_card(folder).files}
    return all(path.name in known or path.name.startswith(".") for path in folder.iterdir())
