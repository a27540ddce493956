"""Tokens to mels with Tacotron 2's duration decoder, whose length is known before it starts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from declaim.engine.pace import hurried, squeeze
from declaim.engine.runtime import Graph
from declaim.speech import Floats, Ints
from declaim.text.timing import frame_layout, is_phone, round_up, takes_time, whole_frames
from declaim.text.tokens import SYMBOLS, Tokens
from declaim.voices import Stored
from declaim.voices.card import damaged
from declaim.voices.sizes import DECODER_LAYERS, PITCH_UNIT, Tacotron2Sizes

_LONGEST_TOKEN_SECONDS = 1.0
_ROW_GROUP = 4


class Request(NamedTuple):
    tokens: Tokens
    speed: float
    rng: np.random.Generator


class Decoded(NamedTuple):
    mel: Floats
    """(frames, bands)"""
    durations: Ints
    """(tokens,): the alignment, as each token's frames."""


class DurationModel:
    def __init__(self, stored: Stored, device: str) -> None:
        card = stored.card
        if not isinstance(card.sizes, Tacotron2Sizes) or not set(SYMBOLS) <= set(card.symbols):
            raise damaged(stored.folder, "its architecture or symbols are not a voice's")
        self._spec, self._sizes = card.mel, card.sizes
        self._ids = {symbol: index for index, symbol in enumerate(card.symbols)}
        self._encoder, self._attention, self._decoder, self._postnet = (
            Graph(stored, f"{name}.onnx", device)
            for name in ("encoder", "attention", "decoder", "postnet")
        )

    def decode(self, requests: Sequence[Request], semitones: float = 0.0) -> Iterator[Decoded]:
        """Only the recurrent steps are batched. Nothing is padded, so nothing can leak.

        `semitones` moves the harmonics that the post-net draws.
        """
        durations, hints, contexts = zip(*map(self._attend, requests), strict=True)
        for request, counts, hint, (frames, detail) in zip(
            requests, durations, hints, self._recur(contexts), strict=True
        ):
            length = int(counts.sum())
            frames, detail = frames[:length], (detail + hint)[:length]
            if request.speed > 1:
                shorter = hurried(counts, is_phone(request.tokens), request.speed)
                frames, detail = squeeze(frames, counts, shorter), squeeze(detail, counts, shorter)
                counts = shorter
            frames[:, -1] += semitones / 12 * np.log(2) / PITCH_UNIT
            noise = request.rng.standard_normal((1, len(frames), self._sizes.noise), np.float32)
            (mel,) = self._postnet(frames=frames[None], detail=detail[None], noise=noise)
            yield Decoded(mel[0], counts)

    def _attend(self, request: Request) -> tuple[Ints, Floats, Floats]:
        """Durations (tokens,), hints (frames, detail) and contexts (steps, decoder)."""
        ids = np.array([[self._ids[symbol] for symbol in request.tokens.symbols]], np.int64)
        encodings, predicted, tone = self._encoder(tokens=ids)
        longest = _LONGEST_TOKEN_SECONDS / self._spec.frame_seconds
        wanted = np.fmin(predicted[0], longest) * takes_time(request.tokens) / min(request.speed, 1)
        durations = whole_frames(wanted, at_least=is_phone(request.tokens).astype(np.int64))
        stride = self._sizes.frames_per_step
        layout = frame_layout(durations, round_up(int(durations.sum()), stride))
        hints, contexts = self._attention(
            encodings=encodings, tone=tone, owners=layout.owners[None], timing=layout.timing[None]
        )
        return durations, hints[0], contexts[0]

    def _recur(self, contexts: Sequence[Floats]) -> list[tuple[Floats, Floats]]:
        """Each phrase's frames and detail. Longest first, the batch shrinks as phrases end."""
        order = sorted(range(len(contexts)), key=lambda index: -len(contexts[index]))
        lengths = np.array([len(contexts[index]) for index in order])
        sizes, shape = self._sizes, (lengths[0], _whole_groups(len(order)))
        inputs = np.zeros((*shape, sizes.decoder), np.float32)
        for row, index in enumerate(order):
            inputs[: lengths[row], row] = contexts[index]
        frames = np.empty((*shape, sizes.frames_per_step, self._spec.bands + 1), np.float32)
        detail = np.empty((*shape, sizes.frames_per_step, sizes.detail), np.float32)
        hidden = cell = np.zeros((DECODER_LAYERS, shape[1], sizes.decoder), np.float32)
        previous = np.zeros_like(frames[0, :, -1])
        unfinished = (lengths > np.arange(lengths[0])[:, None]).sum(1)
        for step, live in enumerate(map(_whole_groups, unfinished.tolist())):
            frames[step, :live], detail[step, :live], hidden, cell = self._decoder(
                context=inputs[step, :live],
                previous=previous[:live],
                hidden=hidden[:, :live],
                cell=cell[:, :live],
            )
            previous = frames[step, :, -1]
        return [
            (
                np.concatenate(frames[: lengths[row], row]),
                np.concatenate(detail[: lengths[row], row]),
            )
            for row in np.argsort(order)
        ]


def _whole_groups(rows: int) -> int:
    """Leftover rows take other kernels, whose rounding would make a phrase depend on its batch."""
    return round_up(rows, _ROW_GROUP)
