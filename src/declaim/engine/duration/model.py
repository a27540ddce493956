"""Tokens to mels with Tacotron 2's duration decoder, whose length is known before it starts."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from declaim.core.speech import Floats, Ints
from declaim.engine.acoustic import ROW_GROUP, Decoded, Rendering, Request, word_frames
from declaim.engine.duration.expression import SEMITONE, question_rises
from declaim.engine.duration.prosody import Prosody, by_frame, pitch_shifts, plan_prosody, squeeze
from declaim.engine.runtime import Graph
from declaim.text.timing import frame_layout, round_up
from declaim.text.tokens import Tokens
from declaim.voices import Stored
from declaim.voices.sizes import DECODER_LAYERS, MEL_UNIT, DurationSizes


class _Planned(NamedTuple):
    tokens: Tokens
    encodings: Floats
    """(1, tokens, embedding)"""
    prosody: Prosody


class DurationModel:
    checked_by = "durations"
    largest_batch = 32

    def __init__(self, stored: Stored, device: str) -> None:
        card = self._card = stored.card
        assert isinstance(card.sizes, DurationSizes)
        self._spec, self._sizes, self._alphabet = card.mel, card.sizes, card.alphabet()
        self.encoder, self._attention, self._decoder, self.postnet = (
            Graph(stored, f"{name}.onnx", device)
            for name in ("encoder", "attention", "decoder", "postnet")
        )

    def decode(self, requests: Sequence[Request]) -> Iterator[Decoded]:
        return (decoded for _, _, decoded in self._render(requests))

    def inspect(self, request: Request) -> list[Rendering]:
        (((tokens, _, prosody), frames, (mel, *_)),) = self._render([request])
        alignment = np.eye(len(prosody.vocoded), dtype=np.float32).repeat(prosody.vocoded, axis=0)
        stop = (np.arange(len(mel)) == len(mel) - 1).astype(np.float32)
        envelope = MEL_UNIT * frames[:, :-1]
        # The speaker's mean spectrum is added within the post-net's graph, so it is estimated.
        return [Rendering(tokens, alignment, stop, envelope + (mel - envelope).mean(axis=0), mel)]

    def _render(self, requests: Sequence[Request]) -> Iterator[tuple[_Planned, Floats, Decoded]]:
        """Each request's plan, the decoder's frames and the result.

        Only the recurrent steps are batched. Nothing is padded, so nothing can leak.
        """
        phrases = [self._plan(request) for request in requests]
        for request, phrase, made in zip(requests, phrases, self._recur(phrases), strict=True):
            (tokens, _, prosody), (frames, detail) = phrase, made
            frames[:, -1] = question_rises(
                tokens, request.words, prosody.decoded, frames[:, -1], self._spec.frame_seconds
            )
            if not np.array_equal(prosody.decoded, prosody.vocoded):
                frames, detail = (squeeze(each, prosody.decoded, prosody.vocoded) for each in made)
            spans = word_frames(tokens, prosody.vocoded)
            drawn, semitones = pitch_shifts(request, spans, len(frames))
            frames[:, -1] += drawn * SEMITONE
            noise = request.rng.standard_normal((1, len(frames), self._sizes.noise), np.float32)
            speaker = {} if request.speaker is None else {"speaker": request.speaker[None]}
            (mel,) = self.postnet(frames=frames[None], detail=detail[None], noise=noise, **speaker)
            yield phrase, frames, _decoded(request, phrase, mel[0], semitones)

    def _plan(self, request: Request) -> _Planned:
        tokens = self._alphabet.tokens(request.words, request.resumes)
        inputs: dict[str, Floats | Ints] = {"tokens": self._alphabet.ids(tokens)[None]}
        if request.speaker is not None:
            language = np.array([self._card.language_index(request.language)], np.int64)
            inputs |= {"speaker": request.speaker[None], "language": language}
        encodings, frames, tone = self.encoder(**inputs)
        return _Planned(
            tokens, encodings, plan_prosody(tokens, frames[0], tone[0], request, self._spec)
        )

    def _attend(self, phrase: _Planned, steps: int) -> tuple[Floats, Floats]:
        """Hints of detail, (steps, frames a step, detail), and contexts, (steps, decoder)."""
        owners, timing = frame_layout(phrase.prosody.decoded, steps * self._sizes.frames_per_step)
        hints, contexts = self._attention(
            encodings=phrase.encodings,
            tone=phrase.prosody.tone[None],
            owners=owners[None],
            timing=timing[None],
        )
        return hints.reshape(steps, -1, self._sizes.detail), contexts[0]

    def _recur(self, phrases: Sequence[_Planned]) -> Iterator[tuple[Floats, Floats]]:
        """Each phrase's frames and detail. Longest first, the batch shrinks as phrases end.

        The rows of one step follow those of the last, so ended phrases take no memory.
        """
        sizes, lengths = self._sizes, [int(phrase.prosody.decoded.sum()) for phrase in phrases]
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


def _decoded(request: Request, phrase: _Planned, mel: Floats, semitones: Floats) -> Decoded:
    """A mel with the edits that are left to be made in its samples."""
    prosody = phrase.prosody
    spans, is_timed = word_frames(phrase.tokens, prosody.heard), prosody.vocoded is prosody.heard
    volume_db = by_frame([word.volume_db for word in request.words], spans, prosody.heard.sum())
    edges = np.pad([prosody.vocoded, prosody.heard], ((0, 0), (1, 0))).cumsum(axis=1)
    time_map = None if is_timed else edges
    return Decoded(mel, spans, semitones=semitones, volume_db=volume_db, time_map=time_map)


def _unstacked(steps: Floats) -> Floats:
    """(steps, frames a step, channels) to (frames, channels)."""
    return steps.reshape(-1, steps.shape[-1])
