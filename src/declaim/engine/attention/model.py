"""Tokens to mels with a decoder whose attention is soft: Tacotron 2's, or Transformer TTS's."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from declaim.core.speech import Floats, Ints
from declaim.engine.acoustic import Decoded, Rendering, Request, word_frames
from declaim.engine.attention.audit import audit
from declaim.engine.attention.decoding import Row, decode_rows
from declaim.engine.attention.guard import Attempt, Outcome, guarded
from declaim.engine.duration.prosody import squeeze
from declaim.engine.runtime import Graph
from declaim.text.timing import whole_frames
from declaim.voices import Stored

_REST_SECONDS = 0.07
"""After each piece: a stop token fires as soon as the speech is over, and leaves no tail."""
_LARGEST_VALUE = 20.0


class AttentionModel:
    checked_by = "attention"
    largest_batch = 32

    def __init__(self, stored: Stored, device: str, guard: bool) -> None:
        self._spec, self._alphabet, self._guard = stored.card.mel, stored.card.alphabet(), guard
        self.encoder, self._decoder, self.postnet = (
            Graph(stored, f"{name}.onnx", device) for name in ("encoder", "decoder", "postnet")
        )
        self._step_seconds = int(self._decoder.shapes["previous"][1]) * self._spec.frame_seconds

    def decode(self, requests: Sequence[Request]) -> Iterator[Decoded]:
        for request, outcome in zip(requests, self.outcomes(requests), strict=True):
            yield self._joined(outcome)._replace(semitones=request.pitch)

    def inspect(self, request: Request) -> list[Rendering]:
        (outcome,) = self.outcomes([request], heads=True)
        return [part.rendering for part in outcome.parts]

    def outcomes(self, requests: Sequence[Request], heads: bool = False) -> list[Outcome]:
        if self._guard:
            return guarded(partial(self._attempt, heads=heads), requests)
        # Uncut phrases may be of any length, so a batch would pad each to the longest.
        return [Outcome(self._attempt([request], heads)) for request in requests]

    def _attempt(self, requests: Sequence[Request], heads: bool) -> list[Attempt]:
        rows = []
        for request in requests:
            tokens = self._alphabet.tokens(request.words, request.resumes)
            memory = self.encoder(tokens=self._alphabet.ids(tokens)[None])
            rows.append(Row(tokens, memory, request.rng))
        decode_rows(self._decoder, rows, self._step_seconds, guard=self._guard, heads=heads)
        attempts = []
        for request, row in zip(requests, rows, strict=True):
            made = self._render(row, heads)
            faults = audit(made.alignment, row.tokens, self._step_seconds, row.stopped)
            attempts.append(Attempt(request, made, faults))
        return attempts

    def _render(self, row: Row, heads: bool) -> Rendering:
        count = len(row.tokens.symbols)
        before, after = self.postnet(frames=row.stacked(0).reshape(1, -1, self._spec.bands))
        return Rendering(
            row.tokens,
            _tamed(row.stacked(2)[:, :count]),
            np.asarray(0.5 + 0.5 * np.tanh(row.stacked(1) / 2), np.float32),
            _tamed(before[0]),
            _tamed(after[0]),
            row.stacked(3)[..., :count].swapaxes(0, 1) if heads else None,
        )

    def _joined(self, outcome: Outcome) -> Decoded:
        mels: list[Floats] = []
        spans, faults = [], []
        for request, rendering, found in outcome.parts:
            mel, durations = _timed(rendering, request.speed)
            spans.append(word_frames(rendering.tokens, durations) + sum(map(len, mels)))
            rest = round(_REST_SECONDS / request.speed / self._spec.frame_seconds)
            mels += [mel, np.tile(mel[mel.mean(axis=1).argmin()], (rest, 1))]
            faults += [fault.describe(request.words[fault.word].word) for fault in found]
        described = ("; ".join(faults[:3]) + "; and more" * (len(faults) > 3),) * bool(faults)
        return Decoded(np.concatenate(mels), np.concatenate(spans), described, outcome.retried)


def _tamed(values: Floats) -> Floats:
    """An untrained or lost decoder may make any numbers at all."""
    return np.nan_to_num(values).clip(-_LARGEST_VALUE, _LARGEST_VALUE)


def _timed(rendering: Rendering, speed: float) -> tuple[Floats, Ints]:
    """The mel at `speed`, and each token's frames in it: its share of the attention."""
    shares = rendering.alignment.sum(axis=0) + np.float32(1e-6)
    wanted = shares * (len(rendering.mel) / shares.sum())
    owners = np.array(rendering.tokens.word_indices)
    opens_word = (owners >= 0) & (owners != np.append(-1, owners[:-1]))
    durations = whole_frames(wanted / np.float32(speed), at_least=opens_word.astype(np.int64))
    totals = np.array([len(rendering.mel)]), durations.sum(keepdims=True)
    return squeeze(rendering.mel, *totals), durations
