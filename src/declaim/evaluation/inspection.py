"""What a voice does with a text: its decoder's evidence, and what each stage costs."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from declaim.core.speech import Delivery, Floats
from declaim.engine.acoustic import Rendering
from declaim.engine.attention.audit import diagonal_score
from declaim.errors import UsageError
from declaim.render.voice import Voice
from declaim.text.lexicon import Lexicon
from declaim.text.tokens import Tokens

MAX_CHARACTERS = 2000

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Inspection:
    rendering: Rendering
    """The renderings of all the phrases, joined end to end."""
    seconds: float
    phrases: int
    costs: dict[str, float]
    """Seconds of compute, on one thread."""
    faults: list[str]

    def summary(self) -> dict[str, Any]:
        heads = self.rendering.heads if self.rendering.heads is not None else ()
        return {
            "seconds": round(self.seconds, 3),
            "phrases": self.phrases,
            "tokens": len(self.rendering.tokens.symbols),
            "frames": len(self.rendering.mel),
            "diagonal_score": round(diagonal_score(self.rendering.alignment), 3),
            "head_scores": [round(diagonal_score(head), 3) for head in heads],
            "seconds_per_second": {
                stage: round(cost / self.seconds, 5) for stage, cost in self.costs.items()
            },
            "faults": self.faults,
        }


def inspect(voice: Voice, text: str, delivery: Delivery, lexicon: Lexicon | None) -> Inspection:
    if len(text) > MAX_CHARACTERS:
        raise UsageError(
            f"the text is too long to draw; give at most {MAX_CHARACTERS:,} characters"
        )
    voice.check(delivery)
    list(voice.read(text, lexicon))  # The first reading also loads the rules and the dictionary.
    phrases, reading = _timed(lambda: [each for each in voice.read(text, lexicon) if each.words])
    requests = [voice.request(phrase, delivery) for phrase in phrases]
    model = voice.synthesizer
    graphs = {"encoder": model.acoustic.encoder, "postnet": model.acoustic.postnet}
    before = {name: graph.seconds for name, graph in graphs.items()}
    decoded, decoding = _timed(lambda: list(model.acoustic.decode(requests)))
    ends = {name: graph.seconds - before[name] for name, graph in graphs.items()}
    pairs = list(zip(decoded, requests, strict=True))
    _, vocoding = _timed(lambda: [model.vocoder.vocode(made.mel, ask.rng) for made, ask in pairs])
    costs = {
        "text": reading,
        "encoder": ends["encoder"],
        "decoder": decoding - sum(ends.values()),
        "postnet": ends["postnet"],
        "vocoder": vocoding,
    }
    parts = [part for p in phrases for part in model.acoustic.inspect(voice.request(p, delivery))]
    seconds = sum(len(made.mel) for made in decoded) * model.card.mel.frame_seconds
    faults = [fault for made in decoded for fault in made.faults]
    return Inspection(_in_a_row(parts), seconds, len(parts), costs, faults)


def _timed(work: Callable[[], Result]) -> tuple[Result, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def _in_a_row(parts: Sequence[Rendering]) -> Rendering:
    tokens = Tokens(tuple(s for part in parts for s in part.tokens.symbols), ())
    heads = [part.heads for part in parts if part.heads is not None]
    return Rendering(
        tokens,
        _along_diagonal([part.alignment for part in parts]),
        np.concatenate([part.stop for part in parts]),
        np.concatenate([part.before for part in parts]),
        np.concatenate([part.mel for part in parts]),
        _along_diagonal(heads) if heads else None,
    )


def _along_diagonal(blocks: Sequence[Floats]) -> Floats:
    """Join alignments of shape (..., steps, tokens) into one block-diagonal alignment."""
    corners = np.cumsum([(0, 0), *(block.shape[-2:] for block in blocks)], axis=0)
    whole = np.zeros((*blocks[0].shape[:-2], *corners[-1]), np.float32)
    for block, (step, token) in zip(blocks, corners, strict=False):
        whole[..., step : step + block.shape[-2], token : token + block.shape[-1]] = block
    return whole
