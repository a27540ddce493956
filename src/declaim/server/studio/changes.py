"""Changes to a project. Each names only what it changes, so those of two tabs add up."""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from declaim.core.script import Kind, Span
from declaim.documents.loading import parse_kinds
from declaim.errors import UsageError
from declaim.narration.casting import check_cast, names_in
from declaim.project import Book, Edit, Project
from declaim.project.file import MAX_PAUSE_SECONDS
from declaim.server.limits import Refusal
from declaim.server.studio.books import OpenBook

Name = Annotated[str, Field(min_length=1, max_length=300)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _Options(_Strict):
    title: Name | None = None
    voice: Name | None = None
    speed: float | None = None
    characters: bool | None = None


class _Fields(_Strict):
    say: str | None = Field(default=None, max_length=4000)
    speaker: Name | None = None
    pause: float | None = Field(default=None, ge=0, le=MAX_PAUSE_SECONDS)
    take: int | None = Field(default=None, ge=0, le=10**6)


class _Sentence(_Strict):
    word: Span
    """A word of the sentence, in the text that has this `text_revision`."""
    text_revision: str
    fields: _Fields = _Fields()
    toggle_stress: bool = False


class Change(_Strict):
    """In `options`, `cast` and `lexicon`, None takes a key out."""

    options: _Options = _Options()
    cast: dict[Name, Name | None] = {}
    lexicon: dict[Name, Name | None] = {}
    keep: dict[Kind, bool] = {}
    add: list[Edit] = []
    drop: list[Edit] = []
    sentence: _Sentence | None = None

    def apply(self, opened: OpenBook) -> Book:
        book, project = opened.book, opened.book.project
        if sentence := self.sentence:
            if sentence.text_revision != opened.text_revision:
                raise _conflict()
            if sentence.toggle_stress:
                return book.toggled_stress(sentence.word)
            return book.edited(sentence.word[0], **sentence.fields.model_dump(exclude_unset=True))
        if any(edit not in project.edits for edit in self.drop):
            raise _conflict()
        options = self.options.model_dump(exclude_unset=True)
        if self.keep:
            kept = dict.fromkeys(_kept(project), True) | self.keep
            options["keep"] = tuple(sorted(kind.value for kind in kept if kept[kind])) or None
        changed = replace(
            project,
            options=_merged(project.options, options),
            cast=_merged(project.cast, self.cast),
            lexicon=_merged(project.lexicon, self.lexicon),
            edits=(*(edit for edit in project.edits if edit not in self.drop), *self.add),
        )
        return _without_absent_cast(book.with_project(changed))


def undoing(before: Project, after: Project) -> dict[str, Any]:
    """The `Change` that takes back one change, and leaves any later ones alone."""
    undo: dict[str, Any] = {
        "keep": {kind: kind in _kept(before) for kind in _kept(before) ^ _kept(after)},
        "add": [asdict(edit) for edit in before.edits if edit not in after.edits],
        "drop": [asdict(edit) for edit in after.edits if edit not in before.edits],
    }
    for table in ("options", "cast", "lexicon"):
        old, new = getattr(before, table), getattr(after, table)
        undo[table] = {key: old.get(key) for key in old | new if old.get(key) != new.get(key)}
    undo["options"].pop("keep", None)
    return undo


def _without_absent_cast(book: Book) -> Book:
    """Someone who no longer speaks leaves the cast, for which a narration would be refused."""
    cast, names = {}, names_in(book.whole)
    for name, voice in book.project.cast.items():
        with suppress(UsageError):
            check_cast([name], names)
            cast[name] = voice
    return (
        book if cast == book.project.cast else book.with_project(replace(book.project, cast=cast))
    )


def _kept(project: Project) -> frozenset[Kind]:
    return parse_kinds(project.options.get("keep", ()))


def _merged(table: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in (table | changes).items() if value is not None}


def _conflict() -> Refusal:
    message = "this was changed in another tab, and the page has caught up; try again"
    return Refusal(409, message, "conflict")
