"""Tokens to mels with Tacotron 2's duration decoder, whose length is known before it starts."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from declaim.core.speech import Floats, Ints
from declaim.engine.acoustic import ROW_GROUP, Decoded, Rendering, Request, word_frames
from declaim.engine.duration.pace import hurried, squeeze
from declaim.engine.runtime import Graph
from declaim.text.timing import frame_layout, is_phone, round_up, takes_time, whole_frames
from declaim.text.tokens import Tokens
from declaim.voices import Stored
from declaim.voices.sizes import DECODER_LAYERS, MEL_UNIT, PITCH_UNIT, DurationSizes

_LONGEST_TOKEN_SECONDS = 1.0
_LARGEST_RISE = 3.0
"""The semitones that the post-net draws into the mel. The vocoder's excitation does the rest: a
higher mel is unlike any in training, and a lower one creaks."""


class _Encoded(NamedTuple):
    tokens: Tokens
    durations: Ints
    """(tokens,) frames."""
    encodings: Floats
    """(1, tokens, embedding)"""
    tone: Floats
    """(1, tokens, 2)"""


class DurationModel:
    checked_by = "durations"
    largest_batch = 32

    def __init__(self, stored: Stored, device: str) -> None:
        card = stored.card
        assert isinstance(card.sizes, DurationSizes)
        self._spec, self._sizes, self._alphabet = card.mel, card.sizes, card.alphabet()
        self.encoder, self._attention, self._decoder, self.postnet = (
            Graph(stored, f"{name}.onnx", device)
            for name in ("encoder", "attention", "decoder", "postnet")
        )

    def decode(self, requests: Sequence[Request]) -> Iterator[Decoded]:
        rendered = self._render(requests)
        for request, (tokens, durations, _, mel) in zip(requests, rendered, strict=True):
            yield Decoded(mel, word_frames(tokens, durations), semitones=_rise(request))

    def inspect(self, request: Request) -> list[Rendering]:
        ((tokens, durations, frames, mel),) = self._render([request])
        alignment = np.repeat(np.eye(len(durations), dtype=np.float32), durations, axis=0)
        stop = (np.arange(len(mel)) == len(mel) - 1).astype(np.float32)
        envelope = MEL_UNIT * frames[:, :-1]
        # The speaker's mean spectrum is added within the post-net's graph, so it is estimated.
        return [Rendering(tokens, alignment, stop, envelope + (mel - envelope).mean(axis=0), mel)]

    def _render(self, requests: Sequence[Request]) -> Iterator[tuple[Tokens, Ints, Floats, Floats]]:
        """Each request's tokens, their durations, the decoder's frames and the mel.

        Only the recurrent steps are batched. Nothing is padded, so nothing can leak.
        """
        encoded = [self._encode(request) for request in requests]
        for request, (tokens, counts, *_), (frames, detail) in zip(
            requests, encoded, self._recur(encoded), strict=True
        ):
            if request.speed > 1:
                shorter = hurried(counts, is_phone(tokens), request.speed)
                frames, detail = squeeze(frames, counts, shorter), squeeze(detail, counts, shorter)
                counts = shorter
            frames[:, -1] += _rise(request) / 12 * np.log(2) / PITCH_UNIT
            noise = request.rng.standard_normal((1, len(frames), self._sizes.noise), np.float32)
            (mel,) = self.postnet(frames=frames[None], detail=detail[None], noise=noise)
            yield tokens, counts, frames, mel[0]

    def _encode(self, request: Request) -> _Encoded:
        tokens = self._alphabet.tokens(request.words, request.resumes)
        encodings, predicted, tone = self.encoder(tokens=self._alphabet.ids(tokens)[None])
        longest = _LONGEST_TOKEN_SECONDS / self._spec.frame_seconds
        wanted = np.fmin(predicted[0], longest) * takes_time(tokens) / min(request.speed, 1)
        durations = whole_frames(wanted, at_least=is_phone(tokens).astype(np.int64))
        return _Encoded(tokens, durations, encodings, tone)

    def _attend(self, phrase: _Encoded, steps: int) -> tuple[Floats, Floats]:
        """Hints of detail, (steps, frames a step, detail), and contexts, (steps, decoder)."""
        owners, timing = frame_layout(phrase.durations, steps * self._sizes.frames_per_step)
        hints, contexts = self._attention(
            encodings=phrase.encodings, tone=phrase.tone, owners=owners[None], timing=timing[None]
        )
        return hints.reshape(steps, -1, self._sizes.detail), contexts[0]

    def _recur(self, phrases: Sequence[_Encoded]) -> Iterator[tuple[Floats, Floats]]:
        """Each phrase's frames and detail. Longest first, the batch shrinks as phrases end.

        The rows of one step follow those of the last, so ended phrases take no memory.
        """
        sizes, lengths = self._sizes, [int(phrase.durations.sum()) for phrase in phrases]
        steps = -(-np.array(lengths) // sizes.frames_per_step)
        rows = np.argsort(np.argsort(-steps))
        unfinished = (steps > np.arange(steps.max())[:, None]).sum(axis=1)
        edges = np.cumsum([0, *(round_up(count, ROW_GROUP) for count in unfinished.tolist())])
        places = [edges[:count] + row for count, row in zip(steps, rows, strict=True)]
        contexts = np.zeros((edges[-1], sizes.decoder), np.float32)
        frames = np.empty((edges[-1], sizes.frames_per_step, self._spec.bands + 1), np.float32)
        detail = np.zeros((edges[-1], sizes.frames_per_step, sizes.detail), np.float32)
        for place, phrase in zip(places, phrases, strict=True):
            detail[place], contexts[place] = self._attend(phrase, len(place))
        hidden = cell = np.zeros((DECODER_LAYERS, edges[1], sizes.decoder), np.float32)
        previous = np.zeros_like(frames[: edges[1], -1])
        for start, stop in pairwise(edges.tolist()):
            live = stop - start
            frames[start:stop], more_detail, hidden, cell = self._decoder(
                context=contexts[start:stop],
                previous=previous[:live],
                hidden=hidden[:, :live],
                cell=cell[:, :live],
            )
            detail[start:stop] += more_detail
            previous = frames[start:stop, -1]
        return (
            (_unstacked(frames[place])[:length], _unstacked(detail[place])[:length])
            for place, length in zip(places, lengths, strict=True)
        )


def _rise(request: Request) -> float:
    return min(max(request.pitch, 0), _LARGEST_RISE)


def _unstacked(steps: Floats) -> Floats:
    """(steps, frames a step, channels) to (frames, channels)."""
    return steps.reshape(-1, steps.shape[-1])
