"""A project's sources and credits as one Script, with its chapters and pauses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from declaim.core.script import Paragraph, Passage, Remark, Script
from declaim.errors import DocumentError
from declaim.narration.selection import chapter_title, keep_chapters
from declaim.project.editing import moved
from declaim.project.file import EDIT, Chapters, Pauses, Project
from declaim.project.sentences import words_of
from declaim.text.offsets import Lines
from declaim.text.reader import plain_script


def join_sources(project: Project, sources: Sequence[Script]) -> Script:
    """The first source gives the book its title, author, cover and language."""
    parts = list(zip(project.sources, sources, strict=True))
    parts = [*_credits(project.opening, "opening"), *parts, *_credits(project.closing, "closing")]
    if len(parts) == 1:
        return sources[0]
    book = replace(sources[0], text="", chapters=(), omitted=(), problems=())
    for name, part in parts:
        book = _appended(book, part, name)
    return book


def _credits(text: str, name: str) -> Iterator[tuple[str, Script]]:
    if text.strip():
        yield name, replace(plain_script(text), title=f"{name.title()} credits")


def _appended(book: Script, part: Script, name: str) -> Script:
    lines, start = Lines(part.text), len(book.text)

    def placed(paragraph: Paragraph) -> Iterator[Paragraph]:
        place = f"{name}, {paragraph.place or lines.place(paragraph.span[0])}"
        own = [Passage(paragraph.span, language=part.language)] * (part.language != book.language)
        yield replace(paragraph, place=place, passages=(*own, *paragraph.passages))

    part = moved(part.with_paragraphs(placed), lambda span: (span[0] + start, span[1] + start))
    title = part.title if len(part.chapters) == 1 else None
    return replace(
        book,
        text=f"{book.text}{part.text}\n\n",
        chapters=(
            *book.chapters,
            *(replace(x, title=x.title or title or "") for x in part.chapters),
        ),
        characters=tuple({x.name: x for x in (*book.characters, *part.characters)}.values()),
        omitted=(*book.omitted, *(replace(x, place=f"{name}, {x.place}") for x in part.omitted)),
        problems=(*book.problems, *(replace(x, place=f"{name}, {x.place}") for x in part.problems)),
    )


def chapter_names(script: Script) -> list[str]:
    """What a project calls each chapter: its title, with a count if it is repeated, as "I (2)"."""
    titles = [chapter_title(script, index) for index in range(len(script.chapters))]
    totals, seen, names = Counter(titles), Counter[str](), []
    for title in titles:
        seen[title] += 1
        names.append(f"{title} ({seen[title]})" if totals[title] > 1 else title)
    return names


def with_chapters(script: Script, wanted: Chapters, path: Path) -> Script:
    """Chapters renamed and skipped. A title that fits no one chapter becomes a problem."""
    names, found, misfits = chapter_names(script), {}, []
    for name in (*wanted.skip, *wanted.rename):
        alike = [at for at, each in enumerate(names) if words_of(each) == words_of(name)]
        if name in names or len(alike) == 1:
            found[name] = names.index(name) if name in names else alike[0]
        else:
            reason = "no one chapter has this title; see `declaim read --contents`"
            misfits.append(Remark(name, reason, place="chapters", kind=EDIT))
    titles = {found.get(name): title for name, title in wanted.rename.items()}
    chapters = (replace(x, title=titles.get(at, x.title)) for at, x in enumerate(script.chapters))
    skipped = {found.get(name) for name in wanted.skip}
    kept = {at + 1 for at in range(len(names)) if at not in skipped}
    if not kept:
        raise DocumentError(f"{path} skips every chapter; take one out of chapters.skip")
    script = replace(script, chapters=tuple(chapters), problems=(*misfits, *script.problems))
    return keep_chapters(script, kept)


def with_pauses(script: Script, pauses: Pauses) -> Script:
    """Pauses that the document asks for stay, as do the longer ones at a new section or scene."""
    if pauses == Pauses():
        return script
    following = dict(pairwise(script.paragraphs))
    chapter_ends = {chapter.paragraphs[-1] for chapter in script.chapters if chapter.paragraphs}

    def has_words(paragraph: Paragraph) -> bool:
        return any(map(str.isalnum, script.text[slice(*paragraph.span)]))

    def pause_after(each: Paragraph) -> float | None:
        if each.pause_after is not None or not has_words(each) or each not in following:
            return each.pause_after
        if each in chapter_ends:
            return pauses.chapter
        if following[each].heading or not has_words(following[each]):
            return None
        return pauses.heading if each.heading else pauses.paragraph

    return script.with_paragraphs(
        lambda each: [replace(each, pause_after=pause_after(each), sentence_pause=pauses.sentence)]
    )
