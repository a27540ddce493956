"""Between the options of `declaim.narrate` and a project's tables, whose files are only names."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

from declaim.errors import UsageError
from declaim.narration.options import StrPath
from declaim.project.file import FILE_OPTIONS, RUN_OPTIONS, VOICE_OPTIONS, Project
from declaim.project.folder import Folder


def options_of(project: Project, folder: Folder, given: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are `given`, and else the project's, with each name checked and made a path."""
    options = dict(given)
    for name, value in _without(project.options, given).items():
        if name in VOICE_OPTIONS:
            value = folder.voice(value)
        elif name in FILE_OPTIONS:
            value = folder.path(value)
        options[name] = value
    cast, clips = given.get("cast", {}), given.get("clips", {})
    options["cast"] = _mapped(_without(project.cast, cast), folder.cast_entry) | cast
    options["clips"] = _mapped(_without(project.clips, clips), folder.path) | clips
    return options


def with_options(project: Project, folder: Folder, given: Mapping[str, Any]) -> Project:
    """The project with these options written into it, except for the chapters and the machine's."""
    options = dict(project.options)
    for name, value in given.items():
        if value is None or name in (*RUN_OPTIONS, "cast", "clips", "chapters"):
            continue
        if name in VOICE_OPTIONS:
            value = folder.voice_name(_nameable(value))
        elif name in FILE_OPTIONS:
            value = folder.name(_nameable(value))
        elif name == "keep":
            value = (value,) if isinstance(value, str) else tuple(value)
        options[name] = value
    cast = _mapped(given.get("cast", {}), lambda voice: folder.cast_name(_nameable(voice)))
    clips = _mapped(given.get("clips", {}), folder.name)
    cast, clips = _without(project.cast, cast) | cast, _without(project.clips, clips) | clips
    return replace(project, options=options, cast=cast, clips=clips)


def _without(table: Mapping[str, Any], others: Mapping[str, Any]) -> dict[str, Any]:
    """The entries whose names are not among the others', in any letter case."""
    taken = {name.casefold() for name in others}
    return {name: value for name, value in table.items() if name.casefold() not in taken}


def _mapped(table: Mapping[str, Any], change: Callable[[Any], Any]) -> dict[str, Any]:
    return {name: change(value) for name, value in table.items()}


def _nameable(value: Any) -> StrPath:
    if not isinstance(value, str | PathLike):
        raise UsageError("a project cannot hold a loaded voice or lexicon; give its name or path")
    return value
