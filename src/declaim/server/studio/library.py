"""The folder of projects. Each is `ID.toml`, with a folder `ID` for its source and its entry.

Projects lie at the top so that they can name the voices in `voices/` from the command line too.
"""

import json
import re
import secrets
import shutil
import threading
import time
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import IO, Any

from anyascii import anyascii

from declaim.core.files import atomic_output, output_errors
from declaim.core.speech import Delivery
from declaim.errors import DeclaimError
from declaim.narration.selection import require_words
from declaim.output.formats.base import cover_type
from declaim.project import Book, Project, load_project, save_project
from declaim.project.folder import Folder
from declaim.render.clips import find_clips
from declaim.server.limits import Refusal
from declaim.server.service import Service
from declaim.server.studio.books import GuardedBook, OpenBook

Entry = dict[str, Any]
"""What the library knows of a project besides its file: its length, position and exports."""

ENTRY_FORMAT = 1
_ENTRY = "entry.json"
_ID = re.compile(r"[a-z0-9-]{1,80}")
_OPEN_BOOKS = 4


class Library:
    """Threads may share it."""

    def __init__(self, folder: Path, service: Service, id_bytes: int = 4) -> None:
        """`id_bytes` is how much of a project's ID is random."""
        with output_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
            if not any(folder.iterdir()):  # A folder that has other uses keeps its permissions.
                folder.chmod(0o700)
        self.folder, self._service, self._id_bytes = folder.resolve(), service, id_bytes
        served = (*service.choices.values(), service.options.loading.get("vocoder"))
        self._allowed = [str(each) for each in served if each and Path(each).expanduser().is_dir()]
        self.names = Folder(self.folder / "library.toml", self._allowed)
        self._open: OrderedDict[str, tuple[object, OpenBook]] = OrderedDict()
        self._book_locks: defaultdict[str, threading.RLock] = defaultdict(threading.RLock)
        self._lock = threading.RLock()

    def ids(self) -> list[str]:
        return [path.parent.name for path in self.folder.glob(f"*/{_ENTRY}")]

    def file(self, project_id: str, name: str) -> Path:
        """A file in the folder of a project that exists."""
        if _ID.fullmatch(project_id) and (self.folder / project_id / _ENTRY).is_file():
            return self.names.path(f"{project_id}/{name}")
        raise Refusal(404, "that document is no longer here; add it again", "not_found")

    def add(self, upload: IO[bytes], name: str, label: str, voice: str | None) -> str:
        """Make a project of a document, and return its ID. An error calls it by `label`."""
        stem, suffix = re.split(r"(?=\.\w{1,9}\Z)|\Z", name, maxsplit=1)
        slug = re.findall("[a-z0-9]+", anyascii(stem).lower()[:40])
        project_id = "-".join([*slug, secrets.token_hex(self._id_bytes)])
        home = self.folder / project_id
        safe_stem = re.sub(r"[^\w ,'-]", "_", stem)[:50].strip() or "Text"
        source = home / "source" / f"{safe_stem}{suffix}"
        with output_errors(home):
            home.mkdir(0o700)
            try:
                source.parent.mkdir()
                with source.open("wb") as file:
                    shutil.copyfileobj(upload, file)
                opened = OpenBook(self._new_book(home, source, stem, voice))
                find_clips(opened.script, {})
                require_words(opened.phrases(0), source.name)
                opened.book.path.touch(0o600)
                save_project(opened.book.project, opened.book.path)
                entry: Entry = {"format": ENTRY_FORMAT, "used": time.time(), "position": None}
                entry |= {"cover": _save_cover(opened.script.cover or b"", home), "exports": {}}
                _write(home / _ENTRY, entry | _summary(opened))
            except BaseException as error:
                self._delete(project_id)
                if isinstance(error, DeclaimError):
                    error.args = (str(error).replace(source.name, label),)
                raise
        self._hold(project_id, opened)
        return project_id

    def book_of(self, project: Project, path: Path, **given: Any) -> Book:
        """Nothing is cached, so that deleting a project leaves none of its speech behind."""
        loading = self._service.options.loading
        machine = {name: loading[name] for name in ("threads", "device") if name in loading}
        return GuardedBook(project, path, self._allowed, cache=False, **machine, **given)

    def open(self, project_id: str) -> OpenBook:
        """The book as its files now stand, whoever has changed them."""
        path = self.project_file(project_id)
        with self._book_locks[project_id]:
            stamp, opened = self._open.get(project_id, (None, None))
            if not opened or stamp != _stamp(opened.book):
                opened = OpenBook(self.book_of(load_project(path), path))
                self._hold(project_id, opened)
            return opened

    def change(self, project_id: str, change: Callable[[OpenBook], Book]) -> tuple[Book, Book]:
        """Change the latest revision, so that no tab overwrites another. Returns old and new."""
        path = self.project_file(project_id)
        with self._book_locks[project_id]:
            before = self.open(project_id)
            after = OpenBook(change(before))
            save_project(after.book.project, path)
            self._hold(project_id, after)
            return before.book, after.book

    def project_file(self, project_id: str) -> Path:
        self.file(project_id, _ENTRY)
        return self.names.path(f"{project_id}.toml")

    def entry(self, project_id: str) -> Entry:
        with self._lock, suppress(ValueError, OSError):
            entry = json.loads(self.file(project_id, _ENTRY).read_bytes())
            if isinstance(entry, dict) and entry.get("format") == ENTRY_FORMAT:
                return entry
        raise DeclaimError(f"the entry of {project_id} is damaged, or needs a newer Declaim")

    @contextmanager
    def editing_entry(self, project_id: str) -> Iterator[Entry]:
        with self._lock:
            yield (entry := self.entry(project_id))
            _write(self.file(project_id, _ENTRY), entry)

    def remove(self, project_id: str) -> None:
        self.file(project_id, _ENTRY)
        with self._book_locks[project_id], self._lock:
            self._open.pop(project_id, None)
            self._delete(project_id)
            del self._book_locks[project_id]

    def _delete(self, project_id: str) -> None:
        shutil.rmtree(self.folder / project_id, ignore_errors=True)
        (self.folder / f"{project_id}.toml").unlink(missing_ok=True)

    def _new_book(self, home: Path, source: Path, title: str, voice: str | None) -> Book:
        """`title` is for a document that has none."""
        options = self._server_options(home) | ({"voice": voice} if voice else {})
        project = Project((self.names.name(source),), f"{home.name}.mp3", options=dict(options))
        book = self.book_of(project, home.with_suffix(".toml"))
        if not book.script.title:
            options["title"] = title
        # A project's own default is a bundled voice, and an added one may suit the language.
        first = self._service.choices[self._service.first_speaking(book.script.language)]
        if first in self._allowed and "language" not in options:
            options.setdefault("voice", self.names.voice_name(first))
        return book.with_project(replace(project, options=options))

    def _hold(self, project_id: str, opened: OpenBook) -> None:
        with self.editing_entry(project_id) as entry:
            entry |= _summary(opened)
            self._open[project_id] = _stamp(opened.book), opened
            self._open.move_to_end(project_id)
            if len(self._open) > _OPEN_BOOKS:
                self._open.popitem(last=False)

    def _server_options(self, home: Path) -> dict[str, Any]:
        """The server's voice options. A new project holds them, to sound the same anywhere."""
        served = self._service.options
        usual = asdict(Delivery()) | {"language": None, "guard": True}
        given = asdict(served.delivery) | dict(served.loading)
        options = {name: given[name] for name, x in usual.items() if given.get(name, x) != x}
        for name, choice in {"voice": served.voice, "vocoder": given.get("vocoder")}.items():
            if choice:
                options[name] = self.names.voice_name(str(choice))
        for lexicon in served.inputs:
            options["lexicon"] = self.names.name(
                shutil.copy(lexicon, home / f"lexicon{lexicon.suffix}")
            )
        return options


def _summary(opened: OpenBook) -> Entry:
    return {name: getattr(opened, name) for name in ("title", "author", "seconds", "revision")}


def _save_cover(image: bytes, home: Path) -> str | None:
    if not (media_type := cover_type(image)):
        return None
    path = home / media_type.replace("image/", "cover.")
    path.write_bytes(image)
    return path.name


def _stamp(book: Book) -> object:
    """A value that changes when a book's files do."""
    with suppress(OSError):
        files = (path.stat() for path in (book.path, *book.sources))
        return [(status.st_ino, status.st_size, status.st_mtime_ns) for status in files]
    return object()


def _write(path: Path, entry: Entry) -> None:
    with atomic_output(path) as temporary:
        temporary.write_text(json.dumps(entry), encoding="ascii")
