"""Pictures of what a decoder did."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from declaim.core.files import atomic_output
from declaim.core.speech import Floats
from declaim.engine.acoustic import Rendering
from declaim.engine.attention.audit import diagonal_score
from declaim.voices import Card
from declaim.voices.sizes import TransformerSizes

FORMATS = (".png", ".svg", ".pdf")
_MOST_LABELS = 70
_MEL_RANGE = 11


def draw(rendering: Rendering, card: Card, path: Path) -> None:
    """Attention, both mels and the stop probability over time; beside them, every head."""
    is_transformer = isinstance(card.sizes, TransformerSizes)
    figure = Figure((15 if is_transformer else 8, 9), dpi=90, layout="constrained")
    panels = figure.subfigures(1, 1 + is_transformer, squeeze=False)[0]
    seconds = len(rendering.mel) * card.mel.frame_seconds
    attention, before, after, stop = panels[0].subplots(4, sharex=True, height_ratios=[5, 2, 2, 1])

    draw_attention(attention, rendering.alignment, seconds, f"Attention of {card.name}")
    if len(symbols := rendering.tokens.symbols) <= _MOST_LABELS:
        attention.set_yticks(np.arange(len(symbols)) + 0.5, symbols, fontsize=5, parse_math=False)
    top = rendering.mel.max()
    for axes, mel, when in ((before, rendering.before, "before"), (after, rendering.mel, "after")):
        _image(axes, mel, seconds, "magma", max(top - _MEL_RANGE, rendering.mel.min()), top)
        axes.set(title=f"Mel {when} the post-net", ylabel="Band")
    stop.plot(np.linspace(0, seconds, len(rendering.stop) + 1)[1:], rendering.stop)
    stop.set(title="Stop probability", xlabel="Seconds", ylim=(-0.05, 1.05))
    if isinstance(card.sizes, TransformerSizes) and rendering.heads is not None:
        _draw_heads(panels[1], rendering.heads, card.sizes)
    save(figure, path)


def draw_attention(axes: Axes, alignment: Floats, seconds: float, title: str) -> None:
    _image(axes, alignment, seconds, "Greys", 0, 0.6)
    axes.set_title(title, parse_math=False)
    axes.set_ylabel("Token")


def save(figure: Figure, path: Path) -> None:
    with atomic_output(path) as partial:
        figure.savefig(partial)


def _draw_heads(panel: SubFigure, heads: Floats, sizes: TransformerSizes) -> None:
    grid = panel.subplots(sizes.decoder_layers, sizes.heads, squeeze=False)
    for index, (axes, head) in enumerate(zip(grid.flat, heads, strict=True)):
        layer, number = divmod(index, sizes.heads)
        _image(axes, head, 1, "Greys", 0, 0.6)
        axes.set_title(f"Layer {layer + 1}, head {number + 1}: {diagonal_score(head):.2f}", size=8)
        axes.set(xticks=[], yticks=[])


def _image(
    axes: Axes, values: Floats, seconds: float, colours: str, low: float, high: float
) -> None:
    """`values` is (time, height)."""
    extent = (0, seconds, 0, values.shape[1])
    axes.imshow(
        values.T, colours, aspect="auto", vmin=low, vmax=high, origin="lower", extent=extent
    )
