"""A checked dataset as one HTML page, which loads nothing else."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np

from declaim.training.datasets.checking import THIN_BELOW, Checked
from declaim.training.datasets.findings import PROBLEMS
from declaim.training.datasets.sound import NOISY_BELOW_DB

_STYLE = """
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
section { display: grid; grid-template-columns: 1fr 1fr; gap: 0 2rem }
figure { margin: 1rem 0 } figure:last-child { grid-column: span 2 }
.bars { display: flex; align-items: end; gap: 2px; height: 7rem; font-size: .65rem }
.bars div { flex: 1; min-width: 0; text-align: center }
.bars i { display: block; min-height: 1px; background: #3a76c4 }
.bars .bad { color: #d2452f } .bars .bad i { background: #d2452f }
summary { cursor: pointer; margin-top: .5rem } td { padding-right: 1rem }
"""


def headline(checked: Checked) -> str:
    usable, minutes = len(checked.alignments), checked.seconds / 60
    return f"{usable:,} of {checked.listed:,} clips can be used: {minutes:.1f} minutes of speech."


def summary_page(name: str, checked: Checked) -> str:
    sounds = [sound for sound in checked.sounds if sound.tones]
    clarity = _histogram([sound.clarity_db for sound in sounds], range(0, 70, 5))
    thin = [phoneme for phoneme, count in checked.phonemes.items() if count < THIN_BELOW]
    charts = [
        _chart("Clips by length, in seconds", _histogram([s.seconds for s in sounds], range(16))),
        _chart("Clips by dB above the noise", clarity, list(map(str, range(NOISY_BELOW_DB)))),
        _chart("Times that each phoneme is said", checked.phonemes, thin),
    ]
    found = {finding.problem for finding in checked.findings}
    lists = [_listing(problem, checked) for problem in PROBLEMS if problem in found]
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{escape(name)}</title><style>{_STYLE}</style>"
        f"<h1>{escape(name)}</h1><p>{headline(checked)}</p><section>{''.join(charts)}</section>"
        f"<h2>Findings</h2>{''.join(lists) or '<p>None.</p>'}</html>\n"
    )


def _histogram(values: Sequence[float], starts: range) -> dict[str, int]:
    bins = np.clip(np.array(values) // starts.step, 0, len(starts) - 1).astype(int)
    return {str(start): int((bins == index).sum()) for index, start in enumerate(starts)}


def _chart(caption: str, counts: Mapping[str, int], bad: Sequence[str] = ()) -> str:
    tallest = max([1, *counts.values()])
    bars = "".join(
        f'<div class="{"bad" * (label in bad)}" title="{count}">'
        f'<i style="height:{5.5 * count / tallest:.2f}rem"></i>{label}</div>'
        for label, count in counts.items()
    )
    return f'<figure><figcaption>{caption}</figcaption><div class="bars">{bars}</div></figure>'


def _listing(problem: str, checked: Checked) -> str:
    rows = [
        "<td>".join(
            ["<tr>", escape(each.clip or ""), escape(each.detail), "left out" * each.left_out]
        )
        for each in checked.findings
        if each.problem == problem
    ]
    return (
        f"<details{' open' * (len(rows) <= 5)}><summary><b>{problem}: {len(rows)}.</b> "
        f"{PROBLEMS[problem]}</summary><table>{''.join(rows)}</table></details>"
    )
