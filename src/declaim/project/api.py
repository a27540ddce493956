"""`declaim.narrate`, for a document or a project, and how its arguments become a project."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from declaim.core.inputs import STANDARD_INPUT
from declaim.core.script import Script
from declaim.errors import UsageError
from declaim.narration import api
from declaim.narration.options import Progress, StrPath, no_progress
from declaim.narration.selection import select_chapters
from declaim.output.report import Report
from declaim.project import file
from declaim.project.book import Book
from declaim.project.folder import Folder
from declaim.project.options import with_options


def narrate(
    source: StrPath | Sequence[StrPath] | Script,
    output: StrPath | None = None,
    *,
    save_project: StrPath | None = None,
    allow_folder: StrPath | Iterable[StrPath] = (),
    progress: Progress = no_progress,
    **options: Any,
) -> Report:
    """Narrate a document, a Script or a project into a file, whose extension picks the format.

    `options` are those of the command. A user's mistake raises a DeclaimError, and leaves
    existing files as they were. Words that could not be spoken are in the report's `problems`.
    With `save_project`, several sources make one book.
    """
    if isinstance(source, Script):
        if output is None or save_project is not None:
            raise UsageError("a Script cannot be a project; name an output, and no save_project")
        return api.narrate(source, output, progress=progress, **options)
    sources, allowed = _paths(source), _paths(allow_folder)
    if len(sources) == 1 and file.is_project(sources[0]) and not options.get("read_as"):
        home, project = sources[0], file.load_project(sources[0])
    elif output is None:
        raise UsageError("name the audio file to write, as in --output book.mp3")
    elif save_project is not None:
        home, allowed = Path(save_project), allowed + sources
        project = _begun(home, sources)
    elif len(sources) == 1:
        return api.narrate(sources[0], output, progress=progress, **options)
    else:
        raise UsageError("several documents make one book only in a project; add --save-project")
    book = Book(project, home, allowed, **options)
    if save_project is not None:
        book.job(output)
        _save(book, Path(save_project), output, options)
        is_bare = project == file.Project(project.sources[:1]) and home != sources[0]
        if book.options.scheduler and is_bare and output:
            return api.narrate(sources[0], output, progress=progress, **options)
    return book.narrate(output, progress)


def _paths(given: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | PathLike) else list(map(Path, given))


def _begun(path: Path, sources: list[Path]) -> file.Project:
    """A project of these sources. One that is already there keeps its edits and all the rest."""
    if not file.is_project(path):
        raise UsageError(f"a project's name ends in .toml; try {path.with_name(path.stem)}.toml")
    if STANDARD_INPUT in sources:
        raise UsageError("a project cannot read standard input again; save the text as a file")
    earlier = file.load_project(path) if path.exists() else file.Project()
    return replace(earlier, sources=tuple(map(Folder(path).name, sources)))


def _save(book: Book, path: Path, output: StrPath | None, given: dict[str, Any]) -> None:
    """Save the book's project with what the user has given on top of it."""
    is_new = file.is_project(path) and not path.exists()
    is_beside = path.parent.resolve() == book.path.parent.resolve()
    if path.resolve() != book.path.resolve() and not (is_new and is_beside):
        raise UsageError(f"save {book.path} under its own name, or a new .toml name in its folder")
    folder = Folder(path)
    project = with_options(book.anchored(), folder, given)
    if output:
        project = replace(project, output=folder.name(output))
    if given.get("chapters"):
        # Titles still mean the same chapters when credits or a source are added; numbers do not.
        chosen = select_chapters(book.script, given["chapters"]).chapters
        named = zip(book.chapter_names, chosen, strict=True)
        skip = tuple(name for name, chapter in named if not chapter.paragraphs)
        project = replace(project, chapters=replace(project.chapters, skip=skip))
    file.save_project(project, path)
    names = [*project.sources, project.output, *project.clips.values(), *project.cast.values()]
    if any(str(name).startswith("../") for name in (*names, *project.options.values())):
        message = "%s names files outside its folder, so it will need --allow-folder"
        logging.getLogger("declaim").warning(message, path)
