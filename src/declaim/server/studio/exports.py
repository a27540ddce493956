"""A book as finished files. The entry remembers the last export in each format."""

from typing import Any

from declaim.errors import DeclaimError
from declaim.narration.options import Progress
from declaim.output.encoding import FORMATS, READ_ALONG
from declaim.server import limits
from declaim.server.studio.access import Links
from declaim.server.studio.jobs import Jobs
from declaim.server.studio.library import Entry, Library
from declaim.server.studio.messages import for_page

EXPORT_FORMATS = [suffix[1:] for suffix in (*FORMATS, READ_ALONG)]
_INTERRUPTED = "the export was interrupted before it was done; start it again"


class Exports:
    def __init__(self, library: Library, jobs: Jobs, links: Links) -> None:
        self._library, self._jobs, self._links = library, jobs, links

    def start(self, project_id: str, audio_format: str, subtitle_format: str) -> None:
        library, opened = self._library, self._library.open(project_id)
        limits.check_duration(opened.seconds, limits.DOCUMENT_SECONDS)
        names = [f"export.{audio_format}", f"export.{audio_format}.{subtitle_format}"]
        audio, subtitles = (library.file(project_id, name) for name in names)

        def export(progress: Progress) -> None:
            try:
                # It is read afresh, exactly as the command line would read it.
                project, path = opened.book.project, opened.book.path
                book = library.book_of(project, path, subtitles=subtitles, split_chapters=False)
                report = book.narrate(audio, progress)
            except DeclaimError as error:
                self._note(project_id, audio_format, error=for_page(str(error)))
            else:
                made = {"files": names, "revision": opened.revision, "seconds": report.seconds}
                self._note(
                    project_id, audio_format, error=None, unspoken=len(report.problems), **made
                )

        with self._jobs.lock:
            self._jobs.check_free((project_id, audio_format))
            # This is what stays if the server is killed.
            self._note(project_id, audio_format, error=_INTERRUPTED)
            self._jobs.start((project_id, audio_format), export)

    def cancel(self, project_id: str, audio_format: str) -> None:
        """An earlier export in that format stays."""
        self._jobs.cancel((project_id, audio_format))
        self._note(project_id, audio_format, error=None)

    def cancel_all(self, project_id: str) -> None:
        for audio_format in self._library.entry(project_id)["exports"]:
            self._jobs.cancel((project_id, audio_format))

    def status(self, project_id: str) -> Entry:
        """The project's entry, with its exports as the page lists them."""
        with self._jobs.lock:  # No job ends meanwhile, so one that is gone has noted its result.
            entry = self._library.entry(project_id)
            running = {name: self._jobs.status((project_id, name)) for name in entry["exports"]}
        listed = []
        for name, record in entry["exports"].items():
            paths = (self._library.file(project_id, file) for file in record.get("files", ()))
            files = [self._links.to(path) for path in paths if path.is_file()]
            if files or record["error"]:
                listed.append(record | {"format": name, "files": files, "job": running[name]})
        return entry | {"exports": listed}

    def _note(self, project_id: str, audio_format: str, **fields: Any) -> None:
        with self._library.editing_entry(project_id) as entry:
            entry["exports"].setdefault(audio_format, {}).update(fields)
