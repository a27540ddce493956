"""The step loop of a decoder with soft attention, over a batch of phrases."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from declaim.core.speech import Floats
from declaim.engine.acoustic import ROW_GROUP
from declaim.engine.attention.audit import LONGEST_PAUSE_SECONDS, final_token
from declaim.engine.runtime import Graph
from declaim.text.timing import round_up
from declaim.text.tokens import Tokens
from declaim.voices.sizes import PRENET_DROPOUT, WINDOW_AHEAD, WINDOW_BEHIND

_SECONDS_A_TOKEN = 0.18
_SPARE_SECONDS = 1.2
_MOST_SECONDS = 100
_TOKEN_GROUP = 16
"""Padding to whole vectors keeps sums in one order, whatever the batch's longest phrase."""
_DROPOUT_STEPS = 32


@dataclass(slots=True)
class Row:
    """One phrase in a batch, and what the decoder has made of it."""

    tokens: Tokens
    memory: Sequence[Floats]
    rng: np.random.Generator
    steps: list[list[Floats]] = field(default_factory=list)
    """Each step's frames, stop logit, alignment and, if they are kept, heads."""
    stopped: bool = False

    def stacked(self, part: int) -> Floats:
        return np.stack([step[part] for step in self.steps])


def step_budget(tokens: int, step_seconds: float) -> int:
    """Nearly three times what speech takes, so that only a runaway meets it."""
    return ceil(min(_SPARE_SECONDS + _SECONDS_A_TOKEN * tokens, _MOST_SECONDS) / step_seconds)


def decode_rows(
    decoder: Graph, rows: Sequence[Row], step_seconds: float, *, guard: bool, heads: bool = False
) -> None:
    """Step until every row has stopped or spent its budget.

    With `guard`, attention is held to a window that only moves forward, a stop counts only at the
    end of the text, and a row whose window stands still is given up.
    """
    lengths = np.array([len(row.tokens.symbols) for row in rows])
    budgets = np.array([step_budget(length, step_seconds) for length in lengths])
    ends = np.array([final_token(row.tokens) if guard else 0 for row in rows])
    patience = LONGEST_PAUSE_SECONDS / step_seconds + 1 if guard else np.inf
    width = round_up(int(lengths.max()) + WINDOW_BEHIND + WINDOW_AHEAD, _TOKEN_GROUP)
    window = np.arange(WINDOW_BEHIND + 1 + WINDOW_AHEAD if guard else width)

    members = np.resize(
        np.arange(len(rows)), round_up(len(rows), ROW_GROUP) if guard else len(rows)
    )
    live = np.arange(len(members)) < len(rows)
    feed = _first_feed(decoder, [rows[member] for member in members.tolist()], width)
    feed["lengths"] = lengths[members, None]
    carried = [name for name in decoder.shapes if name.startswith("state_")]
    furthest, moved_at = np.zeros((2, len(members)), np.int64)
    keep = np.zeros((len(members), _DROPOUT_STEPS, *feed.pop("keep").shape[1:]), np.float32)

    for step in range(int(budgets.max())):
        for slot in np.flatnonzero(live).tolist() if step % _DROPOUT_STEPS == 0 else ():
            draws = rows[members[slot]].rng.random(keep.shape[1:], np.float32)
            keep[slot] = (draws >= PRENET_DROPOUT) * np.float32(1 / (1 - PRENET_DROPOUT))
        feed["places"] = window + guard * np.maximum(furthest - WINDOW_BEHIND, 0)[:, None]
        frames, stop, alignment, every_head, *state = decoder(
            **feed, keep=keep[:, step % _DROPOUT_STEPS]
        )
        feed.update(zip(carried, state, strict=True), previous=frames)

        attended = alignment.argmax(axis=1)
        moved_at[attended > furthest] = step
        furthest = np.maximum(furthest, attended)
        stops = (stop > 0) & (furthest >= ends[members])
        for slot in np.flatnonzero(live).tolist():
            row = rows[members[slot]]
            row.steps.append([frames[slot], stop[slot], alignment[slot]])
            row.steps[-1] += [every_head[slot]] if heads else []
            row.stopped = bool(stops[slot])
        live &= ~stops & (step + 1 < budgets[members]) & (step - moved_at < patience)
        if not live.any():
            return
        if (needed := round_up(int(live.sum()), ROW_GROUP)) < len(live):
            kept = np.argsort(~live, kind="stable")[:needed]
            members, live, keep = members[kept], live[kept], keep[kept]
            furthest, moved_at = furthest[kept], moved_at[kept]
            feed = {name: value[kept] for name, value in feed.items()}


def _first_feed(decoder: Graph, rows: Sequence[Row], width: int) -> dict[str, NDArray[Any]]:
    """Zeros for every input, but for each row's memory."""
    varying = {"batch": len(rows), "tokens": width, "past": 0, "window": 0}
    feed = {
        name: np.zeros([varying[size] if isinstance(size, str) else size for size in shape], "f4")
        for name, shape in decoder.shapes.items()
    }
    for slot, row in enumerate(rows):
        for index, part in enumerate(row.memory):
            feed[f"memory_{index}"][slot, ..., : part.shape[-2], :] = part[0]
    return feed
