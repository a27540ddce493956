"""The files that a project names. It may come from a stranger, so they stay within its folder."""

import os
from collections.abc import Iterable
from pathlib import Path

from declaim.errors import DocumentError
from declaim.narration.options import StrPath, parse_cast_entry
from declaim.voices import list_voices
from declaim.voices.speakers import is_blend


class Folder:
    """Turns a project's names into checked paths, and the user's paths into such names."""

    def __init__(self, project: Path, allowed: Iterable[StrPath] = ()) -> None:
        self._project = project
        self._home = project.parent.resolve()
        named = [Path(os.path.expanduser(each)) for each in allowed]  # noqa: PTH111
        self._roots = [self._home, *map(_absolute, named), *map(_real, named)]

    def path(self, name: StrPath) -> Path:
        """What a name in the project means, if both it and what it links to are allowed."""
        if "://" in str(name) or "\0" in str(name):
            raise DocumentError(f"{self._project}: {name!r} is not a file; name one in its folder")
        path = _absolute(self._home / os.path.expanduser(name))  # noqa: PTH111
        # The name comes first, since even looking up a network path would contact its host.
        for place in (each(path) for each in (_absolute, _real)):
            if not any(map(place.is_relative_to, self._roots)):
                raise DocumentError(
                    f"{self._project}: {name} is outside the project's folder; move it there, "
                    f"or if you trust the project, add --allow-folder {place.parent}"
                )
        if os.path.exists(path) and not (path.is_file() or path.is_dir()):  # noqa: PTH110
            raise DocumentError(f"{self._project}: {name} is a device or a pipe; name a file")
        return path

    def voice(self, name: str) -> str:
        """A bundled voice or a blend as it is, and a voice folder as its checked path."""
        if _is_bundled(name):
            return name
        folder = self.path(name)
        for file in (*folder.glob("*"), *folder.glob("*/*")):  # Its own files and its vocoder's.
            self.path(file)
        return f"{folder}{os.sep}"  # So that no part of its name passes for a cast entry's setting.

    def cast_entry(self, entry: str) -> str:
        voice, delivery = _parted(entry)
        return self.voice(voice) + delivery

    def cast_name(self, entry: StrPath) -> str:
        voice, delivery = _parted(entry) if isinstance(entry, str) else (entry, "")
        return self.voice_name(voice) + delivery

    def name(self, path: StrPath) -> str:
        """How the project writes a path that starts from the working folder."""
        given = Path(os.path.expanduser(path))  # noqa: PTH111
        full = _absolute(given.parent.resolve() / given.name)
        is_near = full.anchor == self._home.anchor
        return (Path(os.path.relpath(full, self._home)) if is_near else full).as_posix()

    def voice_name(self, voice: StrPath) -> str:
        if isinstance(voice, str) and _is_bundled(voice):
            return voice
        return f"./{name}" if "/" not in (name := self.name(voice)) else name


def _parted(entry: str) -> tuple[str, str]:
    """A cast entry's voice, and the speed and pitch that follow it."""
    voice = str(parse_cast_entry(entry)[0])
    return voice, entry[len(voice) :]


def _is_bundled(name: str) -> bool:
    names = {"default", *(card.name for card in list_voices())}
    is_known = name.lower() in names or name.lower().removesuffix("-vocoder") in names
    return is_known or (is_blend(name) and not os.path.isdir(name))  # noqa: PTH112


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
