"""A project's sources and credits as one Script, with its chapters and pauses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from declaim.core.script import Chapter, Paragraph, Passage, Script
from declaim.narration.selection import chapter_title
from declaim.project.editing import moved
from declaim.project.file import Pauses, Project
from declaim.text.paragraph import Lines
from declaim.text.reader import plain_script


def join_sources(project: Project, sources: Sequence[Script]) -> Script:
    """The first source gives the book its title, author, cover and language."""
    parts = list(zip(project.sources, sources, strict=True))
    if project.opening.strip():
        parts.insert(
            0, ("opening", replace(plain_script(project.opening), title="Opening credits"))
        )
    if project.closing.strip():
        parts.append(("closing", replace(plain_script(project.closing), title="Closing credits")))
    if len(parts) == 1:
        return sources[0]
    book = replace(sources[0], text="", chapters=(), omitted=(), problems=())
    for name, part in parts:
        book = _appended(book, part, name)
    return book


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


def with_pauses(script: Script, pauses: Pauses) -> Script:
    """Pauses that the document asks for stay as they are."""
    last = [chapter for chapter in script.chapters if chapter.paragraphs][-1]

    def paced(chapter: Chapter) -> Chapter:
        paragraphs = list(chapter.paragraphs)
        for at, (each, following) in enumerate(
            zip(paragraphs, [*paragraphs[1:], None], strict=False)
        ):
            seconds = pauses.heading if each.heading else pauses.paragraph
            if following is None:
                seconds = None if chapter is last else pauses.chapter
            elif following.heading or not any(
                map(str.isalnum, script.text[slice(*following.span)])
            ):
                seconds = None  # A new section or scene keeps its longer pause.
            if each.pause_after is not None or not any(
                map(str.isalnum, script.text[slice(*each.span)])
            ):
                seconds = each.pause_after
            paragraphs[at] = replace(each, pause_after=seconds, sentence_pause=pauses.sentence)
        return replace(chapter, paragraphs=tuple(paragraphs))

    return (
        script
        if pauses == Pauses()
        else replace(script, chapters=tuple(map(paced, script.chapters)))
    )
