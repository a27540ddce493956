"""Every voice for listening, blends of them, and voices beside their teachers.

Judging is what takes the time, so sentences are joined to fill Whisper's 30-second window, and
Distill-MOS scores crops that cover a paragraph once. Verdicts are cached, so a run resumes.
"""

import argparse
import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
import soundfile

from benchmarks.harness.bench import Bench, launch, run_parts, speak
from benchmarks.harness.judges import Judges
from benchmarks.harness.markdown import met, print_table
from benchmarks.harness.systems import KOKORO
from declaim.cli.options import positive_integer
from declaim.evaluation.judging import is_english
from declaim.render.speech import Speech
from declaim.render.voice import load_voice
from declaim.training.datasets.clips import read_dataset
from declaim.voices import list_voices
from recipes.speakers import SPEAKERS

_COMPARED = ["clara", *(name for name, its in SPEAKERS.items() if not is_english(its.language))]
_HARVARD_SENTENCES = 40
_WINDOW_CHARACTERS = 320
"""Even a slow voice says these within Whisper's window."""
_GAP_SECONDS = 0.35
_CROP_SECONDS = 7.67
_EXCERPT_SENTENCES = 16


@dataclass(frozen=True, slots=True)
class _Reading:
    """The test sentences of a language, as one voice or teacher said them."""

    name: str
    language: str
    sentences: Sequence[str]
    clips: Sequence[Speech]

    def word_error_rate(self, judges: Judges) -> float:
        return joined_word_error_rate(judges, self.sentences, self.clips, self.language)

    def excerpt(self) -> list[Speech]:
        """The first sentences as one clip, for production quality and likeness."""
        return [_joined(self.clips[:_EXCERPT_SENTENCES])]


def each(bench: Bench, arguments: argparse.Namespace) -> None:
    figures, vectors = {}, {}
    for name in _chosen(arguments):
        reading, mos = _student(bench, name), _paragraph_mos(bench, name, arguments.paragraphs)
        figures[name] = reading.language, mos, reading.word_error_rate(bench.judges)
        vectors[name] = bench.judges.speaker_vector(reading.excerpt())
    rows = []
    for name, (language, mos, errors) in figures.items():
        others = [
            (float(vectors[name] @ its), other) for other, its in vectors.items() if other != name
        ]
        likeness, nearest = max(others, default=(0, ""))
        is_met = met(mos >= 4.3 and errors <= 0.05 and likeness <= 0.92)
        cells = f"{mos:.2f}", f"{errors:.1%}", nearest, f"{likeness:.2f}"
        rows.append([name, language, *cells, is_met if is_english(language) else ""])
    print_table(
        "English voices aim at a Distill-MOS of 4.3, 5% of word errors and a likeness of 0.92:",
        ["Voice", "Language", "Distill-MOS", "Word errors", "Most like", "Likeness", "Met"],
        rows,
    )


def blends(bench: Bench, arguments: argparse.Namespace) -> None:
    """By default the docs' example, and four pairs from the two ends of the English voices."""
    english = [name for name in _chosen(arguments) if is_english(load_voice(name).language)]
    pairs = [f"{english[at]}+{english[-1 - at]}" for at in range(min(4, len(english) // 2))]
    rows = []
    for blend in arguments.blends or ["clara(2)+miles(1)", *pairs]:
        names = [blend, *re.sub(r"\(.*?\)", "", blend).split("+")]
        mos, *parents = (_paragraph_mos(bench, name, arguments.paragraphs) for name in names)
        rows.append(
            [blend, f"{mos:.2f}", f"{fmean(parents):.2f}", met(mos >= fmean(parents) - 0.1)]
        )
    header = ["Blend", "Its own", "Its parents' mean", "No more than 0.1 below"]
    print_table("Distill-MOS on paragraphs:", header, rows)


def teachers(bench: Bench, arguments: argparse.Namespace) -> None:
    judges, rows = bench.judges, []
    for name in arguments.voices or _COMPARED:
        student, teacher = _student(bench, name), _teacher(bench, name)
        ours, theirs = (judges.speaker_vector(one.excerpt()) for one in (student, teacher))
        rows += [
            [
                reading.name,
                reading.language,
                f"{reading.word_error_rate(judges):.1%}",
                f"{judges.predicted_mos(reading.clips):.2f}",
                f"{judges.production_quality(reading.excerpt()):.2f}",
                f"{ours @ theirs:.2f}" if reading is student else "",
            ]
            for reading in (student, teacher)
        ]
    print_table(
        "Each voice above its teacher. A person's recordings are of other sentences:",
        ["Speaker", "Language", "Word errors", "Distill-MOS", "Production quality", "Likeness"],
        rows,
    )


def record(bench: Bench, arguments: argparse.Namespace) -> None:
    """Only puts the teachers' speech in the cache, which can be copied to another machine."""
    for name in arguments.voices or _COMPARED:
        teacher = _teacher(bench, name)
        print(f"{teacher.name}: {len(teacher.clips)} clips", flush=True)


def joined_word_error_rate(
    judges: Judges, sentences: Sequence[str], clips: Sequence[Speech], language: str = "en"
) -> float:
    """By Whisper, which takes as long over one sentence as over a full window."""
    groups = windows(sentences)
    texts = [" ".join(sentences[group]) for group in groups]
    joined = [_joined(clips[group]) for group in groups]
    return judges.word_error_rate("whisper", texts, joined, language)


def windows(sentences: Sequence[str]) -> list[slice]:
    """Runs of sentences for Whisper to hear as one, which are the same for every voice."""
    runs: list[slice] = []
    for at in range(len(sentences)):
        if runs and sum(map(len, sentences[runs[-1].start : at + 1])) <= _WINDOW_CHARACTERS:
            runs[-1] = slice(runs[-1].start, at + 1)
        else:
            runs.append(slice(at, at + 1))
    return runs


def crops(clip: Speech) -> list[Speech]:
    """The fewest of Distill-MOS's crops that cover the clip. Its own way takes one a second."""
    length, total = int(_CROP_SECONDS * clip.sample_rate), len(clip.samples)
    starts = np.linspace(0, max(0, total - length), -(-total // length)).astype(int)
    return [Speech(clip.samples[at : at + length], clip.sample_rate) for at in starts]


def _joined(clips: Sequence[Speech]) -> Speech:
    rate = clips[0].sample_rate
    gap = np.zeros(round(_GAP_SECONDS * rate), np.float32)
    return Speech(
        np.concatenate([part for clip in clips for part in (gap, clip.samples)][1:]), rate
    )


def _chosen(arguments: argparse.Namespace) -> list[str]:
    return arguments.voices or [card.name for card in list_voices() if card.attention == "duration"]


def _sentences(bench: Bench, language: str) -> list[str]:
    if is_english(language):
        return bench.material.harvard()[:_HARVARD_SENTENCES]
    return bench.material.language_test(language)


def _student(bench: Bench, name: str) -> _Reading:
    system, language = bench.system(name), load_voice(name).language
    sentences = _sentences(bench, language)
    return _Reading(name, language, sentences, speak(system, sentences))


def _teacher(bench: Bench, student: str) -> _Reading:
    """A voice that is not bundled is set beside the first teacher of its language."""
    language = load_voice(student).language
    source = SPEAKERS.get(student) or next(x for x in SPEAKERS.values() if x.language == language)
    name, sentences = source.teacher, _sentences(bench, language)
    if source.hours:
        clips = speak(bench.system(KOKORO + name, language), sentences)
        return _Reading(name, language, sentences, clips)
    # A person never recorded the test sentences, so as many of their own stand in.
    every = [clip for clip in read_dataset(bench.material.path(f"data/{name}")) if clip.audio]
    chosen = every[:: len(every) // len(sentences)][: len(sentences)]
    clips = [Speech(*soundfile.read(clip.audio, dtype="float32")) for clip in chosen]
    return _Reading(name, language, [clip.text for clip in chosen], clips)


def _paragraph_mos(bench: Bench, name: str, count: int) -> float:
    """Outside English, a paragraph is three test sentences."""
    system, language = bench.system(name), load_voice(name).language
    if is_english(language):
        texts = bench.material.alice()
    else:
        sentences = _sentences(bench, language)
        texts = [" ".join(sentences[at : at + 3]) for at in range(0, len(sentences), 3)]
    clips = speak(system, texts[:: max(1, len(texts) // count)][:count])
    return fmean(bench.judges.predicted_mos(crops(clip)) for clip in clips)


def _add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--voices", nargs="+", metavar="VOICE", help="default: all that the part is about")
    add("--blends", nargs="+", metavar="BLEND", help="such as 'clara(2)+miles(1)'")
    add("--paragraphs", type=positive_integer, default=6, metavar="N", help="default: %(default)s")


def main(argv: Sequence[str] | None = None) -> int:
    return run_parts("Voices", __doc__, [each, blends, teachers, record], _add_options, argv)


if __name__ == "__main__":
    launch(main)
