"""Tokens to mels with Tacotron 2's duration decoder, whose length is known before it starts."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from declaim.engine.acoustic import ROW_GROUP, Decoded, Rendering, Request, word_frames
from declaim.engine.pace import hurried, squeeze
from declaim.engine.runtime import Graph
from declaim.speech import Floats, Ints
from declaim.text.timing import frame_layout, is_phone, round_up, takes_time, whole_frames
from declaim.text.tokens import Tokens
from declaim.voices import Stored
from declaim.voices.sizes import DECODER_LAYERS, MEL_UNIT, PITCH_UNIT, DurationSizes

_LONGEST_TOKEN_SECONDS = 1.0


class DurationModel:
    checked_by = "durations"
    largest_batch = 32
    drawn_semitones = 3.0
    """The vocoder's excitation does the rest: a higher mel is unlike any in training, and a lower
    one creaks."""

    def __init__(self, stored: Stored, device: str) -> None:
        card = stored.card
        assert isinstance(card.sizes, DurationSizes)
        self._spec, self._sizes, self._alphabet = card.mel, card.sizes, card.alphabet()
        self.encoder, self._attention, self._decoder, self.postnet = (
            Graph(stored, f"{name}.onnx", device)
            for name in ("encoder", "attention", "decoder", "postnet")
        )

    def decode(self, requests: Sequence[Request], semitones: float = 0.0) -> Iterator[Decoded]:
        """`semitones` moves the harmonics that the post-net draws."""
        for tokens, durations, _, mel in self._render(requests, semitones):
            yield Decoded(mel, word_frames(tokens, durations))

    def inspect(self, request: Request) -> list[Rendering]:
        ((tokens, durations, frames, mel),) = self._render([request], 0)
        alignment = np.repeat(np.eye(len(durations), dtype=np.float32), durations, axis=0)
        stop = (np.arange(len(mel)) == len(mel) - 1).astype(np.float32)
        envelope = MEL_UNIT * frames[:, :-1]
        # The speaker's mean spectrum is added within the post-net's graph, so it is estimated.
        return [Rendering(tokens, alignment, stop, envelope + (mel - envelope).mean(axis=0), mel)]

    def _render(
        self, requests: Sequence[Request], semitones: float
    ) -> Iterator[tuple[Tokens, Ints, Floats, Floats]]:
        """Each request's tokens, their durations, the decoder's frames and the mel.

        Only the recurrent steps are batched. Nothing is padded, so nothing can leak.
        """
        texts = [self._alphabet.tokens(request.words, request.resumes) for request in requests]
        speeds = (request.speed for request in requests)
        durations, hints, contexts = zip(*map(self._attend, texts, speeds), strict=True)
        for request, tokens, counts, hint, (frames, detail) in zip(
            requests, texts, durations, hints, self._recur(contexts), strict=True
        ):
            length = int(counts.sum())
            frames, detail = frames[:length], (detail + hint)[:length]
            if request.speed > 1:
                shorter = hurried(counts, is_phone(tokens), request.speed)
                frames, detail = squeeze(frames, counts, shorter), squeeze(detail, counts, shorter)
                counts = shorter
            frames[:, -1] += semitones / 12 * np.log(2) / PITCH_UNIT
            noise = request.rng.standard_normal((1, len(frames), self._sizes.noise), np.float32)
            (mel,) = self.postnet(frames=frames[None], detail=detail[None], noise=noise)
            yield tokens, counts, frames, mel[0]

    def _attend(self, tokens: Tokens, speed: float) -> tuple[Ints, Floats, Floats]:
        """Durations (tokens,), hints (frames, detail) and contexts (steps, decoder)."""
        encodings, predicted, tone = self.encoder(tokens=self._alphabet.ids(tokens)[None])
        longest = _LONGEST_TOKEN_SECONDS / self._spec.frame_seconds
        wanted = np.fmin(predicted[0], longest) * takes_time(tokens) / min(speed, 1)
        durations = whole_frames(wanted, at_least=is_phone(tokens).astype(np.int64))
        stride = self._sizes.frames_per_step
        layout = frame_layout(durations, round_up(int(durations.sum()), stride))
        hints, contexts = self._attention(
            encodings=encodings, tone=tone, owners=layout.owners[None], timing=layout.timing[None]
        )
        return durations, hints[0], contexts[0]

    def _recur(self, contexts: Sequence[Floats]) -> Iterator[tuple[Floats, Floats]]:
        """Each phrase's frames and detail. Longest first, the batch shrinks as phrases end.

        The rows of one step follow those of the last, so ended phrases take no memory.
        """
        sizes, lengths = self._sizes, np.array([len(context) for context in contexts])
        rows = np.argsort(np.argsort(-lengths))
        unfinished = (lengths > np.arange(lengths.max())[:, None]).sum(axis=1)
        edges = np.cumsum([0, *(round_up(count, ROW_GROUP) for count in unfinished.tolist())])
        places = [edges[:length] + row for length, row in zip(lengths, rows, strict=True)]
        inputs = np.zeros((edges[-1], sizes.decoder), np.float32)
        for place, context in zip(places, contexts, strict=True):
            inputs[place] = context
        frames = np.empty((edges[-1], sizes.frames_per_step, self._spec.bands + 1), np.float32)
        detail = np.empty((edges[-1], sizes.frames_per_step, sizes.detail), np.float32)
        hidden = cell = np.zeros((DECODER_LAYERS, edges[1], sizes.decoder), np.float32)
        previous = np.zeros_like(frames[: edges[1], -1])
        for start, stop in pairwise(edges.tolist()):
            live = stop - start
            frames[start:stop], detail[start:stop], hidden, cell = self._decoder(
                context=inputs[start:stop],
                previous=previous[:live],
                hidden=hidden[:, :live],
                cell=cell[:, :live],
            )
            previous = frames[start:stop, -1]
        return ((_unstacked(frames[place]), _unstacked(detail[place])) for place in places)


def _unstacked(steps: Floats) -> Floats:
    """(steps, frames a step, channels) to (frames, channels)."""
    return steps.reshape(-1, steps.shape[-1])
