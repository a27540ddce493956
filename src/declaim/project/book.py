"""A project with its sources read: the Script and the voices that it stands for."""

from collections.abc import Iterable, Iterator
from copy import copy, deepcopy
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self

from declaim.core.script import Chapter, Paragraph, Remark, Script, Span
from declaim.errors import LexiconError, OutputError, UsageError
from declaim.narration.casting import check_cast, names_in, speakers_in
from declaim.narration.earlier_outputs import check_replaceable
from declaim.narration.jobs import Job, check_distinct
from declaim.narration.narrator import Narrator
from declaim.narration.options import Options, Progress, StrPath, no_progress
from declaim.output.report import Report
from declaim.project.assembly import chapter_names, join_sources, with_chapters, with_pauses
from declaim.project.editing import Rewording, apply_edits, check_fits, emphasis_for, emphasis_on
from declaim.project.file import EDIT, OUTPUT_OPTIONS, Edit, Project
from declaim.project.folder import Folder
from declaim.project.options import options_of
from declaim.project.sentences import Misfit, Sentence, Sentences
from declaim.render.clips import check_clips, clips_in
from declaim.render.voice import Voice
from declaim.text.lexicon import Lexicon, as_lexicon


class Book:
    """It never changes: `edited` and `with_project` return another, so undoing is keeping one.

    `path` is the project's file, which need not exist. `given` are options of `declaim.narrate`,
    which override the project's. They are the user's own, so they may name any file.
    """

    script: Script
    """What is spoken. Its `problems` begin with the edits that no longer fit."""
    whole: Script
    """The same text and edits, with no chapter skipped."""
    chapter_names: list[str]
    """What `Project.chapters` calls each chapter."""
    lexicon: Lexicon
    options: Options
    sources: list[Path]
    narrator: Narrator

    def __init__(
        self, project: Project, path: Path, allow_folder: Iterable[StrPath] = (), **given: Any
    ) -> None:
        self.path, self._given, self._folder = path, given, Folder(path, allow_folder)
        self._read_with: object = None
        self._build(project)

    def with_project(self, project: Project) -> Self:
        """The book of a changed project. Its sources are read again only if that could matter."""
        book = copy(self)
        book._build(project)
        return book

    def sentence_at(self, offset: int) -> tuple[Span, Edit]:
        """The sentence at an offset of `script.text`: its span there, and its edit so far."""
        sentence = self._sentence_at(offset)
        return self._rewording.span(sentence.span), self._edits.get(sentence, Edit(sentence.text))

    def edited(self, offset: int, **changes: Any) -> Self:
        """The book with fields of that sentence's edit changed, as in `edited(120, take=2)`."""
        sentence = self._sentence_at(offset)
        edit = replace(self.sentence_at(offset)[1], **changes)
        edit = self._sentences.anchored(edit, sentence)
        try:
            check_fits(edit, sentence)
        except Misfit as misfit:
            raise UsageError(str(misfit)) from None
        others = [each for each, found in self._found if found != sentence]
        acts = edit.emphasis or edit.take or (edit.say, edit.speaker, edit.pause) != (None,) * 3
        return self.with_project(replace(self.project, edits=(*others, *[edit] * bool(acts))))

    def is_stressed(self, word: Span) -> bool:
        """Whether an edit stresses the word at a span of `script.text`."""
        span, edit = self.sentence_at(word[0])
        return bool(emphasis_on(self.script.text, span, edit.emphasis, word))

    def toggled_stress(self, word: Span) -> Self:
        """The book with a word stressed, or no longer stressed if it was."""
        text, (span, edit) = self.script.text, self.sentence_at(word[0])
        if on_word := emphasis_on(text, span, edit.emphasis, word):
            emphasis = tuple(each for each in edit.emphasis if each not in on_word)
        else:
            emphasis = (*edit.emphasis, emphasis_for(text, span, word))
        return self.edited(word[0], emphasis=emphasis)

    def placed_edits(self) -> list[tuple[Edit, Span | None]]:
        """Each edit, with its sentence's span in `script.text`, or None if it fits no sentence."""
        return [(edit, self._rewording.span(at.span) if at else None) for edit, at in self._found]

    def anchored(self) -> Project:
        """The project, with each edit that fits tied to its sentence as that now stands."""
        edits = (self._sentences.anchored(edit, at) if at else edit for edit, at in self._found)
        return replace(self.project, edits=tuple(edits))

    def voices(self) -> dict[str | None, Voice]:
        """Each speaker's voice, and the narrator's under None. No edit changes another's voice."""
        added = (Paragraph((0, 0), name) for name in speakers_in(self.whole))
        chapters = (*self._source.chapters, Chapter("", tuple(added)))
        with_added = self.narrator.cast(replace(self._source, chapters=chapters))
        return with_added | self.narrator.cast(self._source)

    def narrate(self, output: StrPath | None = None, progress: Progress = no_progress) -> Report:
        """Into `output`, or else into the project's own."""
        if self.options.scheduler:
            raise UsageError("a project is narrated on one machine; leave out --scheduler")
        job = self.job(output)
        return self.narrator.narrate_script(self.script, job, progress, voices=self.voices())

    def job(self, output: StrPath | None = None) -> Job:
        """The files that `narrate` would write, once all is checked that can be before the work."""
        audio = output or (self.project.output and self._folder.path(self.project.output))
        if not audio:
            raise UsageError(f'{self.path} names no output; add -o FILE, or output = "book.mp3"')
        job = Job.of(self.sources[0], audio, self.options)
        self._check_outputs(job, is_audio_given=bool(output))
        job.check(self.options, self.narrator.encoding)
        check_cast(self.options.cast, names_in(self.whole))
        check_clips(self.options.clips, clips_in(self.whole))
        return job

    def _build(self, project: Project) -> None:
        self.project = project
        self.sources = [self._folder.path(name) for name in project.sources]
        values = options_of(project, self._folder, self._given)
        self._lexicon_file = values.get("lexicon")
        self.lexicon = self._merged_lexicon(as_lexicon(deepcopy(self._lexicon_file)) or Lexicon())
        self.options = options = Options.of(**values | {"lexicon": self.lexicon})
        self.narrator = Narrator(options)
        read_with = (
            (project.sources, project.opening, project.closing),
            (options.language, options.keep, options.read_as, options.characters),
            (set(options.cast), set(options.clips)),
        )
        if read_with != self._read_with:
            self._source = join_sources(project, list(map(self._read, self.sources)))
            self.chapter_names = chapter_names(self._source)
            self._sentences, self._read_with = Sentences(self._source, options.language), read_with

        misfits = list(self._place_edits())
        self._rewording = Rewording(self._source.text, self._edits)
        self.whole = apply_edits(self._source, self._edits, self._rewording)
        script = with_pauses(with_chapters(self.whole, project.chapters, self.path), project.pauses)
        self.script = replace(script, problems=(*misfits, *script.problems))

    def _read(self, source: Path) -> Script:
        return self.narrator.read(source)

    def _merged_lexicon(self, lexicon: Lexicon) -> Lexicon:
        for written, said in self.project.lexicon.items():
            try:
                lexicon.add(written, said, overrides=True)
            except LexiconError as error:
                raise LexiconError(f"{self.path}, lexicon.{written}: {error}") from None
        return lexicon

    def _place_edits(self) -> Iterator[Remark]:
        """Find each edit's sentence, and yield those that fit none. Edits of one sentence merge."""
        self._found: list[tuple[Edit, Sentence | None]] = []
        self._edits: dict[Sentence, Edit] = {}
        for number, edit in enumerate(self.project.edits, 1):
            try:
                sentence = self._sentences.find(edit)
                check_fits(edit, sentence)
                set_here = {key: x for key, x in asdict(edit).items() if x not in (None, ())}
                merged = replace(self._edits.get(sentence, edit), **set_here)
                check_fits(merged, sentence)
            except Misfit as misfit:
                self._found.append((edit, None))
                yield Remark(edit.sentence, str(misfit), place=f"edits[{number}]", kind=EDIT)
            else:
                self._found.append((edit, sentence))
                self._edits[sentence] = merged

    def _sentence_at(self, offset: int) -> Sentence:
        if sentence := self._sentences.at(self._rewording.original(offset)):
            return sentence
        raise UsageError(f"no sentence is spoken at offset {offset}; choose a word")

    def _check_outputs(self, job: Job, *, is_audio_given: bool) -> None:
        """What the project names may replace only an earlier output of the same kind."""
        count, jobs = len(self.script.chapters), [job]
        if self.options.split_chapters:
            jobs = [job.for_chapter(number + 1, count) for number in range(count)]
            jobs[0] = replace(jobs[0], report=job.report)
        lexicon = [Path(x) for x in [self._lexicon_file] if x and not isinstance(x, Lexicon)]
        inputs = [self.path, *self.sources, *lexicon, *self.options.inputs]
        check_distinct([path for each in jobs for path in each.outputs], inputs)
        own = [name for name in OUTPUT_OPTIONS if name not in self._given]
        for name in own + ["audio"] * (not is_audio_given):
            for path in filter(None, (getattr(each, name) for each in jobs)):
                suffix = path.suffix.lower() if name in ("audio", "subtitles") else ".json"
                linked = self._folder.path(path).resolve()
                if not path.suffix.lower() == linked.suffix.lower() == suffix:
                    raise OutputError(f"{self.path}: {path} is no {suffix} file; name one")
                check_replaceable([path])
