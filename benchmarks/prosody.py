"""Whether a voice is as lively as its teacher: in pitch, in timing and in asking questions."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness.bench import Bench, add_bench_options, launch, parser_for, speak
from benchmarks.harness.intonation import FRAMES_A_SECOND, voiced_semitones
from benchmarks.harness.markdown import met, print_table, print_title
from benchmarks.harness.systems import SYSTEM_HELP, System
from declaim.evaluation.sentences import read_sentences
from declaim.render.speech import Speech

_TEACHERS = (("clara", "kokoro:af_heart"), ("miles", "kokoro:am_michael"))
_QUESTIONS = Path(__file__).with_name("questions.txt")
_TOLERANCE = 0.2
_ENDING_FRAMES = round(0.15 * FRAMES_A_SECOND)


def spreads(system: System, texts: Sequence[str]) -> dict[str, float]:
    """Pitch is measured within each clip, so that drift between clips does not pass for life."""
    from benchmarks.harness.durations import phone_seconds

    clips = speak(system, texts)
    pitches = [pitch for clip in clips if len(pitch := voiced_semitones(clip))]
    ranges = [np.ptp(np.percentile(pitch, [10, 90])) for pitch in pitches]
    durations = np.concatenate(
        [
            phone_seconds(clip.samples, clip.sample_rate, text)
            for clip, text in zip(clips, texts, strict=True)
        ]
    )
    return {
        "Pitch, standard deviation in semitones": float(np.mean([p.std() for p in pitches])),
        "Pitch, 10th to 90th percentile in semitones": float(np.mean(ranges)),
        "Phoneme duration, standard deviation in ms": float(1000 * durations.std()),
        "Phoneme duration, standard deviation over mean": float(durations.std() / durations.mean()),
    }


def final_pitch(speech: Speech) -> float:
    """The median of the last 150 ms of voiced sound, in semitones; NaN if there is none."""
    ending = voiced_semitones(speech)[-_ENDING_FRAMES:]
    return float(np.median(ending)) if len(ending) else np.nan


def rises(system: System, questions: Sequence[str]) -> NDArray[np.float64]:
    """By how many semitones each question ends above the same words with a full stop."""
    statements = [question.removesuffix("?") + "." for question in questions]
    asked, stated = ([final_pitch(c) for c in speak(system, t)] for t in (questions, statements))
    return np.asarray(np.subtract(asked, stated))


def _print_pair(voice: System, teacher: System, texts: list[str], questions: list[str]) -> None:
    ours, theirs = spreads(voice, texts), spreads(teacher, texts)
    rows: list[list[object]] = []
    for name, value in ours.items():
        change = value / theirs[name] - 1
        verdict = met(abs(change) <= _TOLERANCE)
        rows.append([name, f"{value:.2f}", f"{theirs[name]:.2f}", f"{change:+.0%}", verdict])
    both = rises(voice, questions), rises(teacher, questions)
    higher, clearly = ([int((rise > least).sum()) for rise in both] for least in (0, 1))
    rows += [
        ["Questions that end higher than the statement", *higher, "", met(higher[0] >= higher[1])],
        ["The same, by more than a semitone", *clearly, "", ""],
        ["Median rise in semitones", *(f"{np.nanmedian(rise):+.1f}" for rise in both), "", ""],
    ]
    print_table(
        f"Spreads should be within {_TOLERANCE:.0%} of the teacher's, and rises as frequent:",
        ["", voice.name, teacher.name, "Difference", "Met"],
        rows,
    )


def main(argv: Sequence[str] | None = None) -> int:
    parser = parser_for(__doc__)
    parser.add_argument(
        "--pair",
        nargs=2,
        action="append",
        metavar=("VOICE", "TEACHER"),
        help=f"may be repeated; {SYSTEM_HELP} (default: each bundled voice and its teacher)",
    )
    add_bench_options(parser)
    arguments = parser.parse_args(argv)
    bench = Bench(arguments)
    sentences = bench.material.harvard()
    # A quick run's few sentences would be outweighed by as many paragraphs.
    paragraphs = bench.material.alice()[: len(sentences) // 10]
    questions = [sentence.text for sentence in read_sentences(_QUESTIONS)][: arguments.quick]
    pairs = [[bench.system(name) for name in pair] for pair in arguments.pair or _TEACHERS]

    sizes = (
        f"Spreads are over {len(sentences)} Harvard sentences and {len(paragraphs)} paragraphs of "
        f"Alice, timed by the bundled aligner. There are {len(questions)} yes-or-no questions."
    )
    print_title("Prosody", [sizes, *bench.notes([system for pair in pairs for system in pair])])
    for voice, teacher in pairs:
        _print_pair(voice, teacher, sentences + paragraphs, questions)
    return 0


if __name__ == "__main__":
    launch(main)
