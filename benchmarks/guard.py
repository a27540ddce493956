"""Skips, repeats and missing stops of soft attention, raw and guarded, on hard text."""

import argparse
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from matplotlib.figure import Figure

from benchmarks.harness.bench import Bench, launch, run_parts
from benchmarks.harness.markdown import print_table
from declaim.core.speech import Delivery
from declaim.engine.attention.model import AttentionModel
from declaim.evaluation.faults import find_faults
from declaim.evaluation.inspection import inspect
from declaim.evaluation.panel import LITERAL
from declaim.evaluation.plots import draw_attention, save
from declaim.render.voice import Voice, load_voice

_LENGTHS = (100, 250, 450, 700, 1000)
_MEASURES = "revenue, gross margin, operating income, free cash flow, net bookings, the backlog"
_PLACES = "in Europe, in the Americas, in hardware, in services, among small businesses"
_CAUSES = (
    "driven by higher prices, partly offset by freight, helped by a weaker dollar, as we "
    "expected, despite a slow start, compared with the prior year, before one-time charges"
)
_AUDITED = ("skip", "repeat", "stall", "early stop", "no stop")
_HEARD = ("skip", "repeat", "run-on")


def earnings_sentence(characters: int) -> str:
    rng, sentence = random.Random(characters), "Turning to the quarter"
    while len(sentence) < characters - 45:
        measure, place, cause = (rng.choice(x.split(", ")) for x in (_MEASURES, _PLACES, _CAUSES))
        change = f"{rng.choice(['rose', 'fell', 'grew'])} {rng.randint(2, 19)}%"
        sentence += f", {rng.choice(['', 'and ', 'while '])}{measure} {place} {change} {cause}"
    return sentence + "."


def table(bench: Bench, arguments: argparse.Namespace) -> None:
    sets = {
        "The hard 50": bench.material.fastspeech(),
        '"the" 20 times': [" ".join(["the"] * 20)],
        "Earnings calls": [earnings_sentence(length) for length in _LENGTHS],
    }
    rows = []
    for names, guard in ((arguments.raw, False), (arguments.guarded, True)):
        for voice in (load_voice(name, guard=guard, threads=arguments.threads) for name in names):
            label = f"{voice.synthesizer.card.attention}, {'guarded' if guard else 'raw'}"
            rows += [[label, name, *_counts(bench, voice, texts)] for name, texts in sets.items()]
    header = [*(f"Audit: {kind}" for kind in _AUDITED), *(f"Heard: {kind}" for kind in _HEARD)]
    caption = "Texts with each fault, by the audit and by wav2vec2:"
    print_table(
        caption, ["Decoding", "Text", *header, "Any", "Exit status 3", "Phrases retried"], rows
    )
    prose = "\n\n".join(bench.material.alice())
    lengths = [
        (name, median(len(piece) for piece in _spoken_pieces(load_voice(name), prose)))
        for name in arguments.guarded
    ]
    print_table("Guarded phrases of *Alice*:", ["Voice", "Median characters"], lengths)


def picture(bench: Bench, arguments: argparse.Namespace) -> None:
    """The last guarded voice on one text, raw and guarded."""
    figure = Figure((10, 3.6), dpi=80, layout="constrained")
    for axes, guard in zip(figure.subplots(1, 2), (False, True), strict=True):
        voice = load_voice(arguments.guarded[-1], guard=guard)
        found = inspect(voice, arguments.text, Delivery(), None)
        title = f"{'Guarded' if guard else 'Raw'}: {'faulty' if found.faults else 'no fault'}"
        draw_attention(axes, found.rendering.alignment, found.seconds, title)
        axes.set_xlabel("Seconds")
        print(title, *found.faults)
    save(figure, arguments.picture)


def _counts(bench: Bench, voice: Voice, texts: Sequence[str]) -> list[int]:
    assert isinstance(voice.synthesizer.acoustic, AttentionModel)
    clips, counts, retried = [voice.say(text) for text in texts], Counter[str](), 0
    for text, clip, heard in zip(
        texts, clips, bench.judges.transcripts(LITERAL, clips), strict=True
    ):
        requests = [voice.request(each, Delivery()) for each in voice.read(text) if each.words]
        outcomes = voice.synthesizer.acoustic.outcomes(requests)
        retried += sum(outcome.retried for outcome in outcomes)
        kinds = {f.kind for outcome in outcomes for part in outcome.parts for f in part.faults}
        faults = find_faults(" ".join(word.word for word in clip.words), heard)
        if faults and voice.synthesizer.max_phones == voice.synthesizer.card.max_phones:
            print(f"{voice.name}: {'; '.join(map(str, faults))}\n")
        found = {*kinds, *(f"heard {fault.kind}" for fault in faults)}
        counts.update([*found, *["any"] * bool(found), *["status"] * bool(clip.problems)])
    names = [*_AUDITED, *(f"heard {kind}" for kind in _HEARD), "any", "status"]
    return [*(counts[name] for name in names), retried]


def _spoken_pieces(voice: Voice, text: str) -> list[str]:
    """What the decoder was given in one go, after any splits."""
    assert isinstance(voice.synthesizer.acoustic, AttentionModel)
    requests = [voice.request(each, Delivery()) for each in voice.read(text) if each.words]
    parts = (
        part for outcome in voice.synthesizer.acoustic.outcomes(requests) for part in outcome.parts
    )
    return [" ".join(word.word for word in part.request.words) for part in parts]


def _add_options(parser: argparse.ArgumentParser) -> None:
    add, voices = parser.add_argument, ["tacotron2", "transformer"]
    add("--raw", nargs="*", default=voices, metavar="VOICE")
    add("--guarded", nargs="*", default=voices, metavar="VOICE")
    add("--text", default=earnings_sentence(450), help="of the picture")
    add("--picture", type=Path, default=Path("guard.png"), metavar="F.png")


if __name__ == "__main__":
    launch(lambda: run_parts("The guard", __doc__, [table, picture], _add_options))
