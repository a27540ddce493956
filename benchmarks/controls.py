"""Whether speed and pitch do what they say, and what they cost in clarity and sound."""

from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from benchmarks.harness.bench import BUNDLED, Bench, add_bench_options, launch, parser_for
from benchmarks.harness.intonation import semitones
from benchmarks.harness.judges import Judges
from benchmarks.harness.markdown import met, print_table, print_title
from declaim.cli.options import positive_integer
from declaim.evaluation.errors import WordErrors, word_errors
from declaim.evaluation.panel import RECOGNISERS, TITLES
from declaim.render.speech import Speech

if TYPE_CHECKING:
    from declaim.render.voice import Voice

_SPEEDS = (0.5, 1.5, 2.0)
_CLEAR_SPEED = 1.5
_PITCHES = (-3, 3)

Row = tuple[str, str, str, bool]
"""What is measured, the result, the limit, and whether it is met."""


def length_rows(voice: "Voice", name: str, texts: Sequence[str]) -> list[Row]:
    def seconds(speed: float) -> float:
        return sum(voice.say(text, speed=speed).seconds for text in texts)

    plain = seconds(1)
    misses = {speed: seconds(speed) * speed / plain - 1 for speed in _SPEEDS}
    return [
        (f"Speed {speed:g}: length of {name}, off by", f"{miss:+.1%}", "5%", abs(miss) <= 0.05)
        for speed, miss in misses.items()
    ]


def clarity_rows(voice: "Voice", judges: Judges, texts: Sequence[str]) -> list[Row]:
    takes = [[voice.say(text, speed=speed) for text in texts] for speed in (1, _CLEAR_SPEED)]
    rows = []
    for judge in RECOGNISERS:
        plain, fast = (
            sum(map(word_errors, texts, judges.transcripts(judge, clips)), WordErrors()).rate
            for clips in takes
        )
        label = f"Speed {_CLEAR_SPEED:g}: word error rate by {TITLES[judge]}"
        rows.append((label, f"{plain:.1%} to {fast:.1%}", "3 points more", fast - plain <= 0.03))
    return rows


def pitch_rows(voice: "Voice", judges: Judges, texts: Sequence[str]) -> list[Row]:
    plain = [voice.say(text) for text in texts]
    before = fmean(judges.scores("distillmos", plain))
    rows = []
    for pitch in _PITCHES:
        moved = [voice.say(text, pitch=pitch) for text in texts]
        shift = pitch_shift(plain, moved)
        changed = sum(len(a.samples) != len(b.samples) for a, b in zip(plain, moved, strict=True))
        after = fmean(judges.scores("distillmos", moved))
        label, scores = f"Pitch {pitch:+}", f"{before:.2f} to {after:.2f}"
        rows += [
            (f"{label}: semitones moved", f"{shift:+.2f}", "0.5 off", abs(shift - pitch) <= 0.5),
            (f"{label}: clips of another length", str(changed), "0", not changed),
            (f"{label}: predicted MOS by Distill-MOS", scores, "0.3 less", before - after <= 0.3),
        ]
    return rows


def pitch_shift(plain: Sequence[Speech], moved: Sequence[Speech]) -> float:
    """The median difference in semitones, over the frames that are voiced in both."""
    steps = [
        after - before
        for one, other in zip(plain, moved, strict=True)
        for before, after in zip(semitones(one), semitones(other), strict=False)
    ]
    return float(np.nanmedian(steps))


def main(argv: Sequence[str] | None = None) -> int:
    from declaim.render.voice import load_voice

    parser = parser_for(__doc__)
    parser.add_argument("--voices", nargs="+", default=BUNDLED, metavar="NAME|FOLDER")
    parser.add_argument(
        "--sentences", type=positive_integer, default=100, metavar="N", help="default: 100"
    )
    add_bench_options(parser)
    arguments = parser.parse_args(argv)
    bench = Bench(arguments)
    sentences = bench.material.harvard()[: arguments.sentences]
    paragraphs = bench.material.alice()[:5]
    voices = {name: load_voice(name, threads=arguments.threads) for name in arguments.voices}

    sizes = f"On {len(sentences)} Harvard sentences and {len(paragraphs)} paragraphs of Alice."
    print_title("Speed and pitch controls", [sizes, *bench.notes([])])
    for name, voice in voices.items():
        rows = [
            *length_rows(voice, "sentences", sentences),
            *length_rows(voice, "paragraphs", paragraphs),
            *clarity_rows(voice, bench.judges, sentences),
            *pitch_rows(voice, bench.judges, sentences),
        ]
        header = ["", "Result", "At most", "Met"]
        print_table(f"`{name}`:", header, ([*row[:3], met(row[3])] for row in rows))
    return 0


if __name__ == "__main__":
    launch(main)
